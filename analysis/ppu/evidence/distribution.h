// Count, extremes, median and mean, as the documents give them.
#pragma once

#include "analysis/core/documents/field.h"
#include "analysis/core/stats.h"

namespace assay::ppu {

enum class Mean : std::uint8_t { Omitted, Given };

/// Of whole nanoseconds: the extremes are integers, and so is the median of an odd count.
[[nodiscard]] Json durationsJson(const Stats& stats, Mean mean = Mean::Given);

template <typename Range, typename ValueOf>
[[nodiscard]] Stats statsOver(const Range& items, const ValueOf& valueOf)
{
    std::vector<double> values;
    values.reserve(std::size(items));
    for (const auto& item : items) {
        values.push_back(static_cast<double>(std::invoke(valueOf, item)));
    }
    return statsOf(values);
}

} // namespace assay::ppu
