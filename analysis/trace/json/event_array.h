// Reads a stretch of the array of events: valid runs at full speed, a faulty event through the repairer, and after an
// unreadable one it looks for the next. Whatever needs text that has not arrived yet is left unread, so the result
// does not depend on where the input was cut into blocks.
#pragma once

#include "analysis/trace/json/event_parser.h"

namespace assay::trace {

enum class ArrayState : std::uint8_t {
    Opened,
    AfterItem,
    AfterComma,
    Lost, ///< after an unreadable element
    Closed,
    ClosedAfterComma,
};

/// Where the last event of `text` seems to start: the `{` of `},{"`, white space allowed. It can be fooled by an
/// array of objects among the arguments, so it is only ever a guess that is checked. 0 if there is none.
[[nodiscard]] std::size_t lastEventStart(std::string_view text);

class EventArrayReader {
public:
    /// What was learnt from an earlier file is kept.
    void startFile() { m_events.startFile(); }
    /// Starts afresh on `text`. `isLast` says that no text will follow.
    void read(std::string_view text, ArrayState state, bool isLast);

    /// What lies beyond this is after the array, or needs more text.
    [[nodiscard]] std::size_t consumed() const { return m_at; }
    [[nodiscard]] ArrayState state() const { return m_state; }
    [[nodiscard]] bool anyHasPhase() const { return m_events.anyHasPhase(); }

    /// Adds the events and repairs of a text that started at `byteOffset` of the input.
    void addTo(TraceBuilder& builder, std::uint64_t byteOffset);

private:
    struct FoundRepair {
        Repair repair;
        std::optional<std::size_t> event; ///< within this text
    };

    struct Resumption {
        std::size_t at;
        bool isFound; ///< otherwise the text before `at` holds no event
    };

    /// Each step returns false if it cannot go on in this text.
    bool step();
    bool readValidRun();
    bool readFaultyEvent();
    bool resume();
    [[nodiscard]] Resumption findResumption(std::size_t from);
    void loseTrack();

    EventParser m_events;
    JsonRepairer m_repairer;
    std::vector<FoundRepair> m_repairs;
    std::string_view m_text;
    std::size_t m_at = 0;
    std::size_t m_runBytes = 0;
    ArrayState m_state = ArrayState::Opened;
    bool m_isLast = false;
};

} // namespace assay::trace
