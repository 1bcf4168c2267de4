// Named intervals, held as columns. Whatever is drawn in a timeline is a row here.
#pragma once

#include "analysis/core/column.h"
#include "analysis/core/interval.h"
#include "analysis/core/string_pool.h"

namespace assay {

struct Slices {
    Column<Nanoseconds, SliceId> startNs;
    Column<Nanoseconds, SliceId> durationNs;
    Column<StringId, SliceId> name;
    Column<TrackId, SliceId> track; ///< None for a row that is not drawn
    StringList strings;

    [[nodiscard]] std::size_t size() const { return startNs.size(); }
    [[nodiscard]] Nanoseconds endNs(SliceId id) const { return startNs[id] + durationNs[id]; }
    [[nodiscard]] Interval span(SliceId id) const { return {startNs[id], endNs(id)}; }
    [[nodiscard]] std::string_view nameOf(SliceId id) const { return strings[name[id]]; }

    /// The order of nesting: by start, then the longer first, then by row.
    [[nodiscard]] bool comesBefore(SliceId a, SliceId b) const
    {
        if (startNs[a] != startNs[b]) {
            return startNs[a] < startNs[b];
        }
        return durationNs[a] != durationNs[b] ? durationNs[a] > durationNs[b] : a < b;
    }

    static void storedFields(auto& self, auto& archive)
    {
        archive(self.startNs, self.durationNs, self.name, self.track, self.strings);
    }
};

/// An arrow, such as from a launch to its kernel.
struct Flow {
    SliceId from = SliceId::None;
    SliceId to = SliceId::None;

    friend bool operator==(Flow, Flow) = default;
};

} // namespace assay
