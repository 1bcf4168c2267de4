// Matching collectives across ranks, with clocks that disagree and files that are missing or damaged.
#include "analysis/core/table_writer.h"
#include "analysis/core/text.h"
#include "analysis/trace/ranks/joint_timeline.h"
#include "analysis/trace/ranks/overview.h"
#include "analysis/trace/ranks/sheets.h"
#include "tests/support/random.h"
#include "tests/support/scratch.h"
#include "tests/support/traces.h"

#include <fmt/format.h>

namespace assay::test {

using namespace trace;
using namespace trace::ranks;
namespace fs = std::filesystem;

namespace {

constexpr int kCollectives = 5;

/// All-reduce i ends at 1000 i + 1900 µs everywhere. The late rank joins 50 µs before that, after 300 µs in `slow`;
/// rank r otherwise joins 400 + r µs before.
struct RankText {
    int rank = 0;
    int worldSize = 4;
    int lateRank = 2;
    int clockAheadUs = 0;
    int skipped = -1;
    std::string group = "0";

    [[nodiscard]] std::string json() const
    {
        TraceText text;
        for (int index = 0; index < kCollectives; ++index) {
            const int end = (1000 * index) + 1900 + clockAheadUs;
            const int length = rank == lateRank ? 50 : 400 + rank;
            if (rank == lateRank) {
                text.kernel("slow", end - 350, 300, 0);
            }
            text.raw(
                index == skipped
                    ? R"({"ph":"X" "lost"})"
                    : fmt::format(
                          R"({{"ph":"X","cat":"kernel","name":"nccl","pid":0,"tid":9,"ts":{},"dur":{},"args":{{)"
                          R"("correlation":0,"Collective name":"allreduce","Process Group Name":"{}","Group size":{},)"
                          R"("dtype":"Float","In msg nelems":{},"Out msg nelems":1}}}})",
                          end - length, length, group, worldSize, 25'000 * (index + 1)));
        }
        return fmt::format(R"({{"distributedInfo":{{"rank":{},"world_size":{}}},{})", rank, worldSize,
                           text.json().substr(1));
    }
};

struct Job : Scratch {
    Job()
    {
        fs::create_directory(folder);
        for (int rank = 0; rank < 4; ++rank) {
            put(rank, RankText{rank}.json());
        }
    }

    void put(int rank, std::string_view content) { write(fmt::format("ranks/r{}.json", rank), content); }
    [[nodiscard]] Study study() const { return studyRanks({&folder, 1}, {}, {}).value(); }

    fs::path folder = *this / "ranks";
};

Texts columnIn(const Study& study, std::string_view sheet, std::string_view column)
{
    const std::vector<RankSheet> sheets = sheetsOf(study);
    return columnOf(
        std::ranges::find(sheets, sheet, [](const RankSheet& each) { return std::string_view(each.sheet.name); })
            ->sheet.table,
        column);
}

std::int64_t stragglerOf(const Study& study)
{
    return study.cluster->ranks[study.cluster->straggler.value()].number;
}

/// Rank 3 joins 403 µs before the end and the late rank 50.
void checkRankThreeIsInStep(const Study& study)
{
    CHECK(columnIn(study, "nccl_implicit_sync", "rank_3_wait_time") == Texts(kCollectives, "353"));
    CHECK(stragglerOf(study) == 2);
}

} // namespace

TEST_CASE("Ranks give latency, skew, bandwidth, and the straggler with what it did", "[ranks]")
{
    const Study study = Job().study();
    CHECK(study.problems.empty());
    checkRankThreeIsInStep(study);
    CHECK(columnIn(study, "nccl_implicit_sync", "comm_latency") == Texts(kCollectives, "50"));
    CHECK(columnIn(study, "nccl_implicit_sync", "algo bw (GB/s)") == Texts{"2", "4", "6", "8", "10"});
    CHECK(columnIn(study, "nccl_implicit_sync", "bus bw (GB/s)") == Texts{"3", "6", "9", "12", "15"});
    CHECK(columnIn(study, "straggler_summary", "rank") == Texts{"2", "0", "1", "3"});
    CHECK(columnIn(study, "straggler_activity", "name") == Texts{"slow", "", ""});
    CHECK(columnIn(study, "straggler_activity", "time_us") == Texts{"1500", "212", "53"});
    CHECK(verdictOf(study).headline == "Rank 2 is the straggler: it kept the others waiting for 1.765 ms.");
    CHECK(!study.cluster->alignment.clocksDisagree);
}

TEST_CASE("Offsets of clocks are found, the sheets keep recorded times, and the straggler stays the same", "[ranks]")
{
    forSeeds(10, [](Random& random) {
        Job job;
        Texts offsets{"0"};
        for (int rank = 1; rank < 4; ++rank) {
            const auto aheadUs = static_cast<int>(rank == 3 ? 5000 : random.between(-900, 900));
            job.put(rank, RankText{.rank = rank, .clockAheadUs = aheadUs}.json());
            offsets.push_back(std::to_string(aheadUs));
        }
        const Study study = job.study();
        CHECK(columnIn(study, "rank_breakdown", "clock_offset_us") == offsets);
        CHECK(columnIn(study, "straggler_summary", "total_wait_time_us").back() == "0");
        CHECK(columnIn(study, "nccl_implicit_sync", "rank_3_wait_time") == Texts(kCollectives, "0"));
        CHECK(columnIn(study, "nccl_implicit_sync", "rank_3_corrected_wait_time") == Texts(kCollectives, "353"));
        CHECK(stragglerOf(study) == 2);
        CHECK(columnIn(study, "straggler_activity", "time_us") == Texts{"1500", "212", "53"});
    });
}

TEST_CASE("A missing, duplicate or damaged rank is named, and the others stay matched", "[ranks]")
{
    Job job;
    const std::string whole = RankText{1}.json();
    std::string rules;
    SECTION("missing")
    {
        fs::remove(job.folder / "r1.json");
        rules = "missing_rank";
    }
    SECTION("unreadable")
    {
        job.put(1, "garbage");
        rules = "missing_rank,unreadable_rank";
    }
    SECTION("twice")
    {
        job.write("ranks/r1 copy.json", whole);
        rules = "duplicate_rank";
    }
    SECTION("cut")
    {
        job.put(1, whole.substr(0, whole.size() / 3));
        rules = "truncated";
    }
    SECTION("with a collective lost in the middle")
    {
        job.put(1, RankText{.rank = 1, .skipped = 1}.json());
        rules = "bad_event,unmatched_rank";
    }
    SECTION("of another run")
    {
        std::string other = whole;
        job.put(1, other.replace(other.find("50000"), 5, "77777"));
        rules = "rank_mismatch";
    }
    const Study study = job.study();
    CHECK(rulesOf(study.problems) == rules);
    CHECK(std::ranges::all_of(study.problems, [](const Diagnostic& problem) {
        return contains(problem.file, "r1") || contains(problem.message, "Rank 1 ");
    }));
    checkRankThreeIsInStep(study);
}

TEST_CASE("Without ranks in the files, their positions count, an unreadable one's too", "[ranks]")
{
    Job job;
    for (const int rank : {0, 2, 3}) {
        std::string json = RankText{rank}.json();
        job.put(rank == 3 ? 10 : rank, json.replace(json.find("\"rank\""), 6, "\"none\""));
    }
    fs::remove(job.folder / "r3.json");
    job.put(1, "");
    job.write("ranks/notes.txt", "The job of Tuesday.");
    const Study study = job.study();
    CHECK(rulesOf(study.problems) == "missing_rank,not_a_rank,rank_from_position,unreadable_rank");
    checkRankThreeIsInStep(study);
}

TEST_CASE("Groups that share no rank are aligned apart, and one rank alone names no straggler", "[ranks]")
{
    Job job;
    job.put(0, RankText{.rank = 0, .clockAheadUs = 700, .group = "other"}.json());
    job.put(1, RankText{.rank = 1, .clockAheadUs = 900, .group = "other"}.json());
    const Study study = job.study();
    CHECK(columnIn(study, "rank_breakdown", "clock_offset_us") == Texts{"0", "200", "0", "0"});
    CHECK(contains(describeClocks(*study.cluster), "2 sets"));

    const fs::path one = job.folder / "r3.json";
    CHECK(!studyRanks({&one, 1}, {}, {}).value().cluster->straggler);
}

TEST_CASE("Summaries that were packed for another process give the same sheets", "[ranks]")
{
    Job job;
    job.put(1, RankText{.rank = 1, .skipped = 1}.json());
    job.put(4, "garbage");
    const auto viaBytes = [](std::span<const fs::path> files, const std::optional<Cache>&, const Progress&) {
        Summaries summaries{summariseFiles(files, {}).value().files};
        std::ranges::for_each(summaries.files, [](FileSummary& file) { file = unpack(pack(file)); });
        return summaries;
    };
    const auto textOf = [](const RankSheet& each) { return toCsv(each.sheet.table); };
    CHECK(std::ranges::equal(sheetsOf(job.study()),
                             sheetsOf(studyRanks({&job.folder, 1}, {}, {}, {}, viaBytes).value()), {}, textOf, textOf));
}

TEST_CASE("On the joint timeline, a collective ends at the same time on ranks whose clocks differ", "[ranks]")
{
    Job job;
    job.put(3, RankText{.rank = 3, .clockAheadUs = 5000}.json());
    const ClusterPtr cluster = job.study().cluster;
    const JointTimeline joint(
        cluster, {{0, reopen(cluster->ranks[0], {}, {}).value()}, {3, reopen(cluster->ranks[3], {}, {}).value()}});
    const SliceId first = joint.sliceOf(0, EventId{1});
    const SliceId second = joint.sliceOf(3, EventId{1});
    CHECK(joint.tracks()->slices->endNs(first) == joint.tracks()->slices->endNs(second));
    CHECK(joint.tracks()->locate(second));
    CHECK(joint.inspect(first).details.sections[1].details.back().link == second);
    CHECK(joint.search("nccl", {}).value().count() == std::size_t{2} * kCollectives);

    job.put(0, RankText{.skipped = 2}.json());
    CHECK(reopen(cluster->ranks[0], {}, {}).error().rule == "changed");
}

} // namespace assay::test
