// trace table, report and diff, as docs/cli.md promises them.
#include "analysis/core/text.h"
#include "tests/cli/run.h"
#include "tests/support/scratch.h"

#include <nlohmann/json.hpp>

namespace assay::test {

namespace {

std::string twoSteps(double secondDuration)
{
    return TraceText()
        .onH100()
        .host("user_annotation", "ProfilerStep#1", 5, 20)
        .call("aten::mm", 10, "=HYPERLINK(1)", 10, mmArgs(100, 100, 100))
        .host("user_annotation", "ProfilerStep#2", 25, 20)
        .call("aten::mm", 30, "gemm", secondDuration, mmArgs(100, 100, 100))
        .json();
}

} // namespace

TEST_CASE("trace table follows a step and a platform, and says which", "[cli]")
{
    Scratch scratch;
    const std::string trace = scratch.write("t.json", twoSteps(4));
    const auto json = nlohmann::json::parse(
        run(kCli, {"trace", "table", trace, "gemm", "--step", "2", "--platform", "a100", "--json"}).out);
    CHECK(json["scope"] == "ProfilerStep#2");
    CHECK(json["platforms"][0]["name"] == "A100");
    CHECK(json["platforms"][0]["chosen_by"] == "user");
    CHECK(json["rows"][0]["TFLOPS/s_mean"] == 0.5);
    CHECK(json["rows"][0]["param: bias"] == false);

    CHECK(run(kCli, {"trace", "table", trace, "operators", "--step", "3"}).status == 1);
    CHECK(run(kCli, {"trace", "table", trace, "operators", "--platform", "nothing"}).status == 1);
    CHECK(run(kCli, {"trace", "table", trace, "diff_stats"}).status == 2);
    CHECK(contains(run(kCli, {"trace", "table", trace, "memory"}).err, "profile_memory=True"));
}

TEST_CASE("trace report writes every sheet, keeps text as text, and leaves no sheet of an earlier run", "[cli]")
{
    Scratch scratch;
    const std::filesystem::path folder = scratch / "out";
    REQUIRE(run(kCli, {"trace", "report", scratch.write("t.json", twoSteps(4)), "-o", folder}).status == 0);
    CHECK(contains(contentOf(folder / "perf_report_csvs/kernel_summary.csv"), ",'=HYPERLINK(1),"));
    const std::string cells =
        run("python3",
            {"-c", "import sys, zipfile; z = zipfile.ZipFile(sys.argv[1]); print([z.read(n) for n in z.namelist()])",
             folder / "perf_report.xlsx"})
            .out;
    CHECK(contains(cells, "<t>=HYPERLINK(1)</t>"));
    CHECK(contains(cells, R"(name="unified_perf_summary")"));
    CHECK(!contains(cells, "<f>"));

    scratch.write("out/perf_report_csvs/notes.csv", "mine");
    REQUIRE(
        run(kCli, {"trace", "report", scratch.write("u.json", TraceText().kernel("k", 1, 1, 0).json()), "-o", folder})
            .status == 0);
    CHECK(!std::filesystem::exists(folder / "perf_report_csvs/GEMM.csv"));
    CHECK(contentOf(folder / "perf_report_csvs/notes.csv") == "mine");
}

TEST_CASE("trace diff closes its gate on a regression", "[cli]")
{
    Scratch scratch;
    const std::string base = scratch.write("base.json", twoSteps(10));
    const std::string slow = scratch.write("slow.json", twoSteps(12));
    const Run closed = run(kCli, {"trace", "diff", base, slow, "--fail-above", "5%", "--json"});
    CHECK(closed.status == 3);
    CHECK(nlohmann::json::parse(closed.out)["busy"]["change_percent"] == 10);
    CHECK(nlohmann::json::parse(closed.out)["gate"]["passed"] == false);
    CHECK(run(kCli, {"trace", "diff", base, slow}).status == 0);
    CHECK(run(kCli, {"trace", "diff", slow, base, "--fail-above", "0"}).status == 0);
    CHECK(run(kCli, {"trace", "diff", base, slow, "--fail-above", "5", "--step", "1"}).status == 0);
    CHECK(run(kCli, {"trace", "diff", base, slow, "--fail-above", "much"}).status == 2);
    CHECK(run(kCli, {"trace", "diff", base, scratch / "missing.json", "--fail-above", "5"}).status == 1);
}

} // namespace assay::test
