#include "analysis/core/text.h"
#include "tests/cli/run.h"
#include "tests/support/ppu.h"

#include <nlohmann/json.hpp>

namespace assay::test {

TEST_CASE("A PPU step writes its files, and a rejected one names its rule and writes none", "[ppu][cli]")
{
    const PpuStudy study;
    const std::string own = study.file("timeline/attempt-1/fine.timeline");
    const auto decode = [&](const std::string& prefix) {
        return run(kCli, {"ppu", "decode", "--raw", own + ".bin", "--manifest", own + ".manifest.json",
                          "--event-dictionary", own + ".events.json", "--output-prefix", prefix, "--json"});
    };
    const Run decoded = decode(study.file("again/t"));
    REQUIRE(decoded.status == 0);
    CHECK(Json::parse(decoded.out)["evidence_id"] == Json::parse(contentOf(own + ".receipt.json"))["evidence_id"]);
    CHECK(run(kCli, {"check", study.file("again/t.receipt.json")}).status == 0);

    study.replace("timeline/attempt-1/fine.timeline.bin", "PPUTL1", "PPUTL2");
    const Run refused = decode(study.file("never/t"));
    CHECK(refused.status == 1);
    CHECK(contains(refused.err, "fine.timeline.bin: error: "));
    CHECK(Json::parse(refused.out)["diagnostics"][0]["rule"] == "TL-MAGIC");
    CHECK_FALSE(std::filesystem::exists(study.file("never")));
    CHECK(contains(run(kCli, {"check", study.root()}).err, "[EV-HASH]"));
    CHECK(run(kCli, {"ppu", "decode", "--raw", own + ".bin"}).status == 2);
}

TEST_CASE("Files that a receipt binds may be named too, and must then be those", "[ppu][cli]")
{
    const PpuStudy study;
    const std::string first = study.file("timeline/attempt-1/fine.timeline");
    const std::string second = study.file("timeline/attempt-2/fine.timeline");
    const auto close = [&](const std::string& canonical) {
        return run(kCli, {"ppu", "critical-path", "--plan", study.file("reports/chunk.plan.json"), "--capture",
                          canonical + ".canonical.json", first + ".receipt.json", "--capture", second + ".receipt.json",
                          "-o", study.file("reports/again.json")});
    };
    CHECK(contains(close(second).err, "[EV-PATH]"));
    CHECK(contains(close(first).out, "[owner-local]"));
    CHECK(contentOf(study.file("reports/again.json")) == contentOf(study.file("reports/chunk.report.json")));
}

TEST_CASE("A PPU conclusion goes from a route to a journal, to memory, and to the reuse check", "[ppu][cli]")
{
    const PpuStudy study;
    const Run route = run(
        kCli, {"ppu", "route", "--ready", "--question", "why", "--decision", "edit", "--scope", "in_kernel", "--json"});
    CHECK(Json::parse(route.out)["rule"] == "RT-COARSE");

    const std::string journal = study.file("second.json");
    REQUIRE(run(kCli, {"ppu", "journal", "add", "--journal", journal, "--evidence", study.file("reports/compare.json"),
                       "--question", " 第三级? ", "--finding", "Yes.", "--decision-impact", "Keep it.",
                       "--invalidation-condition", "k shrinks", "--control-pipeline-identity", "three stages"})
                .status == 0);
    REQUIRE(run(kCli, {"ppu", "journal", "store", "--journal", journal, "--memory-version", "2"}).status == 0);
    const Json row =
        Json::parse(contentOf(study.file("memory/v2.json")))["profile_evidence"]["accepted_ppu_diagnostics"][0];
    CHECK(row["question"] == "第三级?");
    CHECK(row["launch_topology"] == "grid [64, 1, 1], block [256, 1, 1]");
    const Run reuse = run(kCli, {"ppu", "journal", "reuse", study.file("memory/v2.json"), "--met", "k shrinks",
                                 "--kernel", study.file("acu/attempt-2/kernel.txt"), "--json"});
    CHECK(Json::parse(reuse.out)["rows"][0]["state"] == "stale");
    CHECK(Json::parse(reuse.out)["rows"][0]["kernel"] == "current");
}

TEST_CASE("A PPU report labels every statement, and is void once its evidence changes", "[ppu][cli]")
{
    const PpuStudy study;
    study.replace("journal.json", "Do not work on bandwidth.", "<script>alert(1)</script>");
    REQUIRE(run(kCli, {"export", study.root(), "-o", study / "report.md"}).status == 0);
    const std::string report = contentOf(study / "report.md");
    std::size_t statementCount = 0;
    for (const std::string_view line :
         split(std::string_view(report).substr(0, report.find("## Evidence and checks")), '\n')) {
        if (line.find_first_not_of(' ') != std::string_view::npos && trimmed(line).starts_with("- ")) {
            CHECK((trimmed(line).starts_with("- **device-global") || trimmed(line).starts_with("- **owner-local")));
            ++statementCount;
        }
    }
    CHECK(statementCount > 30);
    CHECK_FALSE(contains(report, " <script>"));
    CHECK(run(kCli, {"check", study / "report.md"}).status == 0);
    study.put("timeline/attempt-1/probed.txt", "edited");
    CHECK(run(kCli, {"check", study / "report.md"}).status == 1);
    CHECK(run(kCli, {"export", study.root(), "-o", study / "again.html"}).status == 1);
}

} // namespace assay::test
