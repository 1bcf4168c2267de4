#include "analysis/core/coverage.h"
#include "analysis/core/sort_runs.h"
#include "tests/support/random.h"

namespace assay::test {

TEST_CASE("Coverage agrees with counting covered nanoseconds one by one", "[core]")
{
    constexpr Nanoseconds kSpan = 200;
    forSeeds(300, [](Random& random) {
        std::vector<Interval> intervals(random.below(25));
        std::vector<bool> isCovered(2 * kSpan);
        for (Interval& interval : intervals) {
            interval.startNs = random.between(0, kSpan);
            interval.endNs = interval.startNs + random.between(0, random.oneIn(5) ? 60 : 6);
            std::fill(isCovered.begin() + interval.startNs, isCovered.begin() + interval.endNs, true);
        }
        std::ranges::sort(intervals, {}, &Interval::startNs);
        Coverage coverage;
        std::ranges::for_each(intervals, [&](Interval interval) { coverage.add(interval); });
        REQUIRE(coverage.totalNs() == std::ranges::count(isCovered, true));

        const Nanoseconds fromNs = random.between(0, kSpan);
        const Interval range{fromNs, fromNs + random.between(0, kSpan)};
        std::vector<Interval> gaps;
        for (Nanoseconds at = range.startNs; at < range.endNs; ++at) {
            if (isCovered[static_cast<std::size_t>(at)]) {
                continue;
            }
            if (gaps.empty() || gaps.back().endNs != at) {
                gaps.push_back({at, at});
            }
            ++gaps.back().endNs;
        }
        REQUIRE(coverage.within(range) ==
                std::count(isCovered.begin() + range.startNs, isCovered.begin() + range.endNs, true));
        REQUIRE(coverage.gaps(range) == gaps);
    });
}

TEST_CASE("sortRuns agrees with std::stable_sort", "[core]")
{
    using Item = std::pair<std::int64_t, std::size_t>;
    forSeeds(60, [](Random& random) {
        const std::size_t size = random.oneIn(20) ? 70'000 : random.below(400);
        const auto runLength = random.among<std::size_t>({1, 5, 100, 5000});
        std::vector<Item> items;
        for (std::int64_t key = 0; items.size() < size;) {
            key = random.oneIn(runLength) ? random.between(0, 300) : key + random.between(0, 2);
            items.emplace_back(key, items.size());
        }
        std::vector<Item> expected = items;
        std::ranges::stable_sort(expected, {}, &Item::first);
        sortRunsBy(items, &Item::first);
        REQUIRE((items == expected));
    });
}

} // namespace assay::test
