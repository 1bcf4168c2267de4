// What ran in a range of time on some tracks, by name.
#pragma once

#include "analysis/core/table.h"
#include "analysis/core/tracks/tracks.h"

namespace assay {

struct TrackRange {
    Interval time;
    std::vector<TrackId> tracks;

    friend bool operator==(const TrackRange&, const TrackRange&) = default;
};

/// Count, total, self, mean, min and max per name, the largest total first. A slice counts with the part of it that
/// lies in the range, and a row leads to its longest one. One parallel pass over the columns.
[[nodiscard]] Result<Table> summarizeRange(const std::shared_ptr<const Tracks>& tracks, const TrackRange& range,
                                           const Progress& progress = {});

} // namespace assay
