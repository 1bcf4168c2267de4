// Cutting time into buckets of about a pixel, so that drawing costs pixels rather than slices.
#pragma once

#include "analysis/core/interval.h"

#include <ranges>

namespace assay {

/// The end of the bucket that holds `timeNs`. Buckets lie on a fixed grid, so panning does not change what they hold.
[[nodiscard]] constexpr Nanoseconds bucketEnd(Nanoseconds timeNs, Nanoseconds bucketNs)
{
    const Nanoseconds intoBucketNs = timeNs % bucketNs;
    return saturatingAdd(timeNs, intoBucketNs < 0 ? -intoBucketNs : bucketNs - intoBucketNs);
}

/// The first position in [from, size) at which `isBefore` is false. It costs the logarithm of the distance.
[[nodiscard]] std::size_t gallop(std::size_t from, std::size_t size, const auto& isBefore)
{
    std::size_t step = 1;
    for (; from + step <= size && isBefore(from + step - 1); step *= 2) {
        from += step;
    }
    const auto candidates = std::views::iota(from, std::min(from + step - 1, size));
    return from + static_cast<std::size_t>(std::ranges::partition_point(candidates, isBefore) - candidates.begin());
}

} // namespace assay
