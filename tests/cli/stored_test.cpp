// What a release wrote, frozen as tests/data/stored_VERSION.tar.zst. These archives never change: a new format gets a
// new one, and the old ones must go on opening.
#include "analysis/core/text.h"
#include "analysis/core/workspace.h"
#include "analysis/spill/bundle/archive.h"
#include "tests/cli/run.h"

namespace assay::test {

TEST_CASE("All that release 0.2.0 stored opens whole", "[cli][stored]")
{
    const Scratch scratch;
    REQUIRE(spill::unpackInto(sourceFile("tests/data/stored_0.2.0.tar.zst"), scratch / "", {}));
    const auto outputOf = [&](const Texts& command) {
        const Run ran = run(kCli, command);
        INFO(ran.err);
        CHECK(ran.status == 0);
        return ran.out;
    };
    const std::filesystem::path work = scratch / "work";
    CHECK(readWorkspace(work).value().captures.at(0).marks == std::vector<Mark>{{{1, 2}, "stall"}});
    for (const char* file : {"", "report.html", "report.md", "report.xlsx", "ppu/memory/v1.json",
                             "llk/first/review.wormhole.json", "plan/column_scale.yaml"}) {
        outputOf({"check", work / file});
    }
    outputOf({"plan", "gate", work / "plan/Cumsum_dist_op_plan.md"});

    // The user's gaps name the one call that the built-in registry lacks, and the user's registry has it.
    CHECK(contains(outputOf({"llk", "drift", work / "llk/second/review.wormhole.json"}), "known gap U1"));
    outputOf({"llk", "audit", work / "llk/second/facts.wormhole.jsonl", "--arch", "wormhole", "-o", work / "new.json"});
    CHECK(!contains(outputOf({"llk", "drift", work / "new.json"}), "t6_semaphore_drain"));

    // Analysing again needs the stored drafts to tell this edit from their own words.
    outputOf({"trace", "report", work / "step.json.gz", "-o", work / "report"});
    outputOf({"export", work, "-o", scratch / "all.md"});
    const std::string report = contentOf(scratch / "all.md");
    for (const char* written : {"Ask the kernel owner", "onfirmed by maintainer", "Occupancy alone says nothing"}) {
        CHECK(contains(report, written));
    }
}

} // namespace assay::test
