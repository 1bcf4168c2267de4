#include "analysis/core/tracks/lane_layout.h"
#include "analysis/core/tracks/matches.h"
#include "analysis/core/tracks/range_summary.h"
#include "tests/support/random.h"
#include "tests/support/traces.h"

#include <map>

namespace assay::test {

namespace {

constexpr std::size_t kNames = 5;

/// One track of random slices, some nested, some straddling, some of no length.
std::shared_ptr<Tracks> randomTracks(Random& random, std::size_t count, Nanoseconds longestNs)
{
    const auto slices = std::make_shared<Slices>();
    const auto tracks = std::make_shared<Tracks>();
    for (std::size_t name = 0; name < kNames; ++name) {
        slices->strings.add(std::to_string(name));
    }
    tracks->extent = Interval::nothing();
    while (slices->size() < count) {
        slices->startNs.push(random.between(-5000, 20'000));
        slices->durationNs.push(random.between(0, random.oneIn(30) ? longestNs : 6));
        slices->name.push(idAt<StringId>(random.below(kNames)));
        slices->track.push(TrackId{});
        tracks->extent.include(slices->span(idAt<SliceId>(slices->size() - 1)));
    }
    tracks->slices = slices;
    tracks->parents = {count, SliceId::None};
    tracks->tracks.push_back({.lanes = layOutLanes(*slices, sortByTrack(*slices, 1).front(), &tracks->parents)});
    return tracks;
}

Interval randomRange(Random& random)
{
    const Nanoseconds fromNs = random.between(-6000, 20'000);
    return {fromNs, fromNs + random.between(1, random.among<Nanoseconds>({20, 2000, 30'000}))};
}

Nanoseconds bucketOf(Nanoseconds timeNs, Nanoseconds bucketNs)
{
    return static_cast<Nanoseconds>(std::floor(static_cast<double>(timeNs) / static_cast<double>(bucketNs)));
}

/// Looks at every slice of the lane.
std::vector<Block> plainBlocks(const Slices& slices, const Lane& lane, Interval view, Nanoseconds bucketNs)
{
    std::vector<Block> blocks;
    std::optional<Nanoseconds> openBucket;
    std::optional<Nanoseconds> lastBucket;
    for (const SliceId slice : lane.members()) {
        const Interval span = slices.span(slice);
        const Nanoseconds bucket = bucketOf(span.startNs, bucketNs);
        if (bucket < bucketOf(view.startNs, bucketNs) ? span.endNs <= view.startNs
                                                      : span.startNs > view.endNs && bucket != lastBucket) {
            continue;
        }
        const bool isSmall = span.length() < bucketNs;
        if (isSmall && bucket == openBucket) {
            Block& block = blocks.back();
            block.span.endNs = span.endNs;
            block.longest = span.length() > slices.durationNs[block.longest] ? slice : block.longest;
            ++block.count;
        } else {
            blocks.push_back({span, slice});
        }
        openBucket = isSmall ? std::optional(bucket) : std::nullopt;
        lastBucket = bucket;
    }
    return blocks;
}

} // namespace

TEST_CASE("Lanes hold every slice once, without overlap, below the slice that contains it", "[core]")
{
    forSeeds(30, [](Random& random) {
        const std::size_t count = random.below(3000);
        const auto tracks = randomTracks(random, count, random.among<Nanoseconds>({50, 2000, 1'000'000}));
        const Slices& slices = *tracks->slices;
        std::vector<int> seen(count);
        bool isSound = true;
        for (const Lane& lane : tracks->tracks.front().lanes) {
            Nanoseconds reachedNs = kEarliest;
            for (const SliceId slice : lane.members()) {
                const SliceId parent = tracks->parents[slice];
                ++seen[indexOf(slice)];
                isSound = isSound && slices.startNs[slice] >= std::exchange(reachedNs, slices.endNs(slice)) &&
                          tracks->locate(slice) &&
                          (parent == SliceId::None ||
                           slices.span(slice).clippedTo(slices.span(parent)) == slices.span(slice));
            }
        }
        REQUIRE(isSound);
        REQUIRE(seen == std::vector(count, 1));
    });
}

TEST_CASE("The drawing index agrees with looking at every slice", "[core]")
{
    forSeeds(40, [](Random& random) {
        const auto tracks = randomTracks(random, random.among<std::size_t>({1, 40, 6000}), 300);
        const Slices& slices = *tracks->slices;
        const Lane& lane = tracks->tracks.front().lanes.front();
        for (int query = 0; query < 12; ++query) {
            const Interval view = randomRange(random);
            const Nanoseconds bucketNs = Nanoseconds{1} << random.below(15);
            std::vector<Block> blocks;
            lane.collectBlocks(view, bucketNs, blocks);
            REQUIRE((blocks == plainBlocks(slices, lane, view, bucketNs)));

            const auto shared = [&](SliceId slice) {
                const Interval part = slice == SliceId::None ? Interval::nothing() : slices.span(slice).clippedTo(view);
                return part.isNothing() ? -1 : part.length();
            };
            REQUIRE(shared(lane.mostOverlapping(view)) == shared(std::ranges::max(lane.members(), {}, shared)));
        }
    });
}

TEST_CASE("A counter's steps agree with looking at every sample", "[core]")
{
    forSeeds(40, [](Random& random) {
        std::vector<CounterSample> samples(1 + random.below(3000));
        for (CounterSample& sample : samples) {
            sample = {random.between(-5000, 20'000), static_cast<double>(random.between(-50, 50))};
        }
        const Counter counter(samples);
        std::ranges::stable_sort(samples, {}, &CounterSample::timeNs);
        const Interval view = randomRange(random);
        const Nanoseconds bucketNs = Nanoseconds{1} << random.below(14);

        std::vector<CounterStep> expected;
        for (const auto& [timeNs, value] : samples) {
            if (timeNs < view.startNs) {
                expected = {{timeNs, value, value, value}};
            } else if (!expected.empty() && expected.back().timeNs >= view.startNs &&
                       bucketOf(expected.back().timeNs, bucketNs) == bucketOf(timeNs, bucketNs)) {
                CounterStep& step = expected.back();
                step = {step.timeNs, std::min(step.least, value), std::max(step.greatest, value), value};
            } else if (timeNs <= view.endNs) {
                expected.push_back({timeNs, value, value, value});
            }
        }
        REQUIRE((counter.steps(view, bucketNs) == expected));
    });
}

TEST_CASE("A range summary agrees with adding up every slice", "[core]")
{
    forSeeds(30, [](Random& random) {
        const auto tracks = randomTracks(random, 2000, 400);
        const Interval range = randomRange(random);
        std::map<std::string, std::pair<std::int64_t, Nanoseconds>> expected;
        for (std::size_t row = 0; row < tracks->slices->size(); ++row) {
            const Interval span = tracks->slices->span(idAt<SliceId>(row));
            if (span.startNs < range.endNs && (span.endNs > range.startNs || span.startNs >= range.startNs)) {
                auto& [count, totalNs] = expected[std::string(tracks->slices->nameOf(idAt<SliceId>(row)))];
                ++count;
                totalNs += std::min(span.endNs, range.endNs) - std::max(span.startNs, range.startNs);
            }
        }
        const Table table = summarizeRange(tracks, {range, {TrackId{}}}).value();
        decltype(expected) found;
        for (std::size_t row = 0; row < table.rowCount; ++row) {
            found[columnOf(table, "Name")[row]] = {std::get<std::int64_t>(table.columns[1].cell(row)),
                                                   std::get<std::int64_t>(table.columns[2].cell(row))};
        }
        REQUIRE((found == expected));
    });
}

TEST_CASE("Self time leaves out the direct children, within the range", "[core]")
{
    const trace::AnalysisPtr analysis =
        TraceText().op("outer", 10, 100).op("inner", 20, 40).op("leaf", 30, 5).analyse();
    const Table table = summarizeRange(analysis->tracks, {{25'000, 80'000}, {TrackId{}}}).value();
    CHECK(columnOf(table, "Name") == Texts{"outer", "inner", "leaf"});
    CHECK(columnOf(table, "Total (µs)") == Texts{"55", "35", "5"});
    CHECK(columnOf(table, "Self (µs)") == Texts{"20", "30", "5"});
}

TEST_CASE("Stepping through matches visits them in time order and wraps round", "[core]")
{
    forSeeds(10, [](Random& random) {
        const auto tracks = randomTracks(random, 300, 50);
        Column<std::uint8_t, SliceId> flags;
        std::vector<SliceId> expected;
        while (flags.size() < tracks->slices->size()) {
            flags.push(flags.empty() || random.oneIn(6) ? 1 : 0);
            if (flags.back() != 0) {
                expected.push_back(idAt<SliceId>(flags.size() - 1));
            }
        }
        std::ranges::stable_sort(expected, {}, [&](SliceId slice) { return tracks->slices->startNs[slice]; });
        const Matches matches(tracks, std::move(flags));
        REQUIRE(matches.count() == expected.size());

        MatchCursor cursor = matches.next(SliceId::None, kEarliest);
        for (std::size_t step = 0; step <= expected.size(); ++step) {
            REQUIRE(cursor.slice == expected[step % expected.size()]);
            REQUIRE(cursor.rank == (step % expected.size()) + 1);
            const MatchCursor next = matches.next(cursor.slice, 0);
            REQUIRE(matches.previous(next.slice, 0).rank == cursor.rank);
            cursor = next;
        }
    });
}

} // namespace assay::test
