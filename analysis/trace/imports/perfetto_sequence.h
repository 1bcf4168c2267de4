// What a Perfetto writer says once and then relies on: interned texts, defaults and clocks.
#pragma once

#include "analysis/trace/imports/event_batch.h"
#include "analysis/trace/imports/id_map.h"
#include "analysis/trace/imports/protobuf.h"

#include <map>

namespace assay::trace::perfetto {

inline constexpr std::uint64_t kBootClock = 6;

struct Clock {
    std::uint64_t offsetNs = 0; ///< added to reach boot time; it wraps
    std::uint64_t unitNs = 1;
    std::uint64_t last = 0; ///< in its own units
    bool isIncremental = false;
};

using Clocks = std::map<std::uint64_t, Clock>;

/// The packets of one writer.
class Sequence {
public:
    /// `shared` holds the clocks of the whole trace.
    Sequence(EventBatch& batch, Clocks& shared)
        : m_batch(batch)
        , m_shared(shared)
    {
    }

    void clearState() { m_state = {}; }
    void intern(std::string_view internedData);
    void setDefaults(std::string_view defaults);
    void synchronise(std::string_view snapshot);

    /// In boot time, and advances an incremental clock. Nothing if the clock is the sequence's own and unknown.
    [[nodiscard]] std::optional<Nanoseconds> timeOf(std::uint64_t timestamp, std::optional<std::uint64_t> clock);
    [[nodiscard]] std::uint64_t defaultTrack() const { return m_state.track; }
    [[nodiscard]] Text category(std::uint64_t iid) const { return m_state.categories.valueOr(iid, Text::None); }
    [[nodiscard]] Text eventName(std::uint64_t iid) const { return m_state.eventNames.valueOr(iid, Text::None); }
    [[nodiscard]] Text annotationName(std::uint64_t iid) const
    {
        const Text* name = m_state.annotationNames.find(iid);
        return name != nullptr ? *name : m_batch.literal("");
    }
    /// A DebugAnnotation.
    [[nodiscard]] ImportedArgument argumentOf(std::string_view annotation, int depth = 0) const;

private:
    struct State {
        IdMap<Text> categories;
        IdMap<Text> eventNames;
        IdMap<Text> annotationNames;
        IdMap<Text> annotationTexts;
        std::uint64_t clock = kBootClock;
        std::uint64_t track = 0;
    };

    [[nodiscard]] Clocks& clocksOf(std::uint64_t clock);
    void readValue(const ProtoField& field, ImportedArgument& argument) const;
    [[nodiscard]] Text containerOf(std::string_view annotation, int depth) const;

    EventBatch& m_batch;
    Clocks& m_shared;
    Clocks m_own;
    State m_state;
};

} // namespace assay::trace::perfetto
