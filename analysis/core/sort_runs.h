// A stable, parallel merge sort for data that is mostly in order already, as a capture's events are.
// Ordered stretches cost one pass and a merge touches only the part in which its halves interleave.
#pragma once

#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <functional>
#include <iterator>

namespace assay {

template <std::random_access_iterator Iterator, typename Less>
void sortRuns(Iterator first, Iterator last, const Less& less)
{
    constexpr std::ptrdiff_t kParallelFrom = 1 << 15;

    const Iterator runEnd = std::is_sorted_until(first, last, less);
    if (runEnd == last) {
        return;
    }
    // Never cut inside the leading run: it need not be looked at again.
    const Iterator middle = std::max(runEnd, first + ((last - first) / 2));
    const auto sortLeft = [&] {
        if (runEnd != middle) {
            sortRuns(first, middle, less);
        }
    };
    const auto sortRight = [&] { sortRuns(middle, last, less); };
    if (last - first >= kParallelFrom) {
        tbb::parallel_invoke(sortLeft, sortRight);
    } else {
        sortLeft();
        sortRight();
    }
    std::inplace_merge(std::upper_bound(first, middle, *middle, less), middle,
                       std::lower_bound(middle, last, *(middle - 1), less), less);
}

/// Sorts by ascending `keyOf(item)`.
template <std::ranges::random_access_range Range, typename KeyOf>
void sortRunsBy(Range&& range, const KeyOf& keyOf)
{
    sortRuns(std::ranges::begin(range), std::ranges::end(range),
             [&](const auto& a, const auto& b) { return std::invoke(keyOf, a) < std::invoke(keyOf, b); });
}

} // namespace assay
