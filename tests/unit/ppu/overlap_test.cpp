#include "analysis/ppu/critical_path/closure.h"
#include "analysis/ppu/joint/overlap.h"
#include "tests/support/random.h"

#include <set>

namespace assay::test {

using namespace ppu;

namespace {

std::vector<Interval> sortedRanges(Random& random, Interval within, std::int64_t shortest)
{
    std::vector<Interval> ranges(1 + random.below(6));
    for (Interval& range : ranges) {
        range.startNs = random.between(within.startNs, within.endNs - 1);
        range.endNs = std::min(within.endNs, range.startNs + random.between(shortest, 12));
    }
    std::ranges::sort(ranges, {}, &Interval::startNs);
    return ranges;
}

/// The edges are whole, so half steps reach every case that an offset can make.
Overlap byTryingEveryOffset(Interval range, Interval window, std::int64_t mostNs)
{
    std::int64_t meetings = 0;
    for (std::int64_t halves = 0; halves <= 2 * mostNs; ++halves) {
        meetings +=
            (2 * range.startNs) + halves < 2 * window.endNs && 2 * window.startNs < (2 * range.endNs) + halves ? 1 : 0;
    }
    if (meetings == (2 * mostNs) + 1) {
        return Overlap::Guaranteed;
    }
    return meetings > 0 ? Overlap::Possible : Overlap::None;
}

} // namespace

TEST_CASE("Guaranteed and possible overlap agree with trying every offset", "[ppu]")
{
    std::set<Overlap> seen;
    forSeeds(400, [&](Random& random) {
        const std::int64_t mostNs = random.between(0, 10);
        SiteRanges site("wait");
        for (const Interval range : sortedRanges(random, {0, 50}, 0)) {
            site.add(range);
        }
        for (const Interval window : sortedRanges(random, {0, 70}, 1)) {
            Overlap most = Overlap::None;
            for (const Interval range : site.ranges()) {
                most = std::max(most, byTryingEveryOffset(range, window, mostNs));
            }
            CHECK(site.overlapWith(window, 0, static_cast<double>(mostNs)) == most);
            seen.insert(most);
        }
    });
    CHECK(seen.size() == 3);
}

TEST_CASE("The union of components is the time that any of them covers", "[ppu]")
{
    forSeeds(200, [](Random& random) {
        const auto capture = std::make_shared<Receipt>();
        Timeline& timeline = capture->timeline;
        timeline = {"kernel", {{}}, {{.id = SiteId{0}, .name = "parent"}, {.id = SiteId{1}, .name = "part"}}};
        std::vector<std::pair<std::size_t, Nanoseconds>> expected;
        for (const Interval parent : {Interval{0, 40}, Interval{40, 75}}) {
            timeline.events.push_back({parent});
            std::set<Nanoseconds> covered;
            Nanoseconds sumNs = 0;
            for (const Interval part : sortedRanges(random, parent, 0)) {
                timeline.events.push_back({.time = part, .site = SiteId{1}});
                for (Nanoseconds at = part.startNs; at < part.endNs; ++at, ++sumNs) {
                    covered.insert(at);
                }
            }
            expected.emplace_back(covered.size(), sumNs);
        }
        const auto path = closeOver({{SiteId{0}, "parent"}, {{SiteId{1}, "part"}}}, {}, {capture});
        std::vector<std::pair<std::size_t, Nanoseconds>> found;
        found.reserve(path->instances.size());
        for (const Instance& instance : path->instances) {
            found.emplace_back(instance.unionNs, instance.sumNs);
        }
        CHECK(found == expected);
    });
}

} // namespace assay::test
