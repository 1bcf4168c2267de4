// Count, sum and extremes of a set of durations.
#pragma once

#include "analysis/core/interval.h"

namespace assay {

struct DurationStats {
    std::int64_t count = 0;
    Nanoseconds totalNs = 0;
    Nanoseconds minNs = kLatest;
    Nanoseconds maxNs = kEarliest;

    void add(Nanoseconds durationNs) { add({1, durationNs, durationNs, durationNs}); }

    void add(const DurationStats& other)
    {
        count += other.count;
        totalNs = saturatingAdd(totalNs, other.totalNs);
        minNs = std::min(minNs, other.minNs);
        maxNs = std::max(maxNs, other.maxNs);
    }

    [[nodiscard]] double meanNs() const { return static_cast<double>(totalNs) / static_cast<double>(count); }
};

} // namespace assay
