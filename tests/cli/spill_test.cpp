#include "analysis/core/text.h"
#include "tests/cli/run.h"
#include "tests/support/spill.h"

#include <nlohmann/json.hpp>

namespace assay::test {

TEST_CASE("spill read lists kernels and gates a build", "[cli][spill]")
{
    Scratch scratch;
    const std::string clean = scratch.write("clean.log", ptxasEntry("_Z4scanPf", 64));
    const std::string spilling =
        scratch.write("spilling.log", "[ 50%] Building CUDA object\n" + ptxasEntry("_Z4scanPf", 64, 12));

    const nlohmann::json kernel =
        nlohmann::json::parse(run(kCli, {"spill", "read", spilling, "--json"}).out)["kernels"][0];
    CHECK(kernel["kernel"] == "scan(float*)");
    CHECK(kernel["spill_bytes"] == 24);
    CHECK(kernel["occupancy_pct"] == 50);
    CHECK(kernel["limiters"] == "registers");
    CHECK(kernel["spill_requests"].is_null());

    CHECK(run(kCli, {"spill", "read", clean, "--fail-on-spill"}).status == 0);
    CHECK(run(kCli, {"spill", "read", "-", "--fail-on-spill"}, contentOf(spilling)).status == 3);
    CHECK(run(kCli, {"spill", "read", spilling, "--baseline", clean}).status == 3);
    CHECK(run(kCli, {"spill", "read", spilling, "--baseline", spilling, "--fail-on-spill"}).status == 0);
    CHECK(run(kCli, {"spill", "read", spilling, "--compare", clean}).status == 0);
    CHECK(run(kCli, {"spill", "read", scratch.write("empty.log", ""), "--fail-on-spill"}).status == 1);
}

TEST_CASE("spill occupancy names the limiter and the way out", "[cli][spill]")
{
    const Run answer = run(kCli, {"spill", "occupancy", "--arch", "sm_90a", "--regs", "72", "--block", "256"});
    CHECK(answer.out.starts_with(
        "37.5% occupancy. An SM of sm_90 holds 3 blocks, limited by registers. At 64 registers it would reach 50%."));
    CHECK(contains(run(kCli, {"spill", "occupancy", "--arch", "sm_61", "--regs", "8", "--block", "32"}).err,
                   "[unknown_arch]"));
    CHECK(run(kCli, {"spill", "occupancy", "--arch", "sm_90", "--regs", "8", "--block", "0"}).status == 2);
}

TEST_CASE("A study is run with consent, analysed, bundled, checked and exported", "[cli][spill]")
{
    Scratch scratch;
    StubPrograms stubs(scratch);
    stubs.add("compile",
              fmt::format(R"([ $1 = 32 ] && printf "{}" || printf "{}")", ptxasEntry("k", 32, 8), ptxasEntry("k", 64)));
    const std::string study =
        writeCapStudy(scratch, R"(, "run": {"steps": {"compile": ["compile", "{maxrregcount}"]}})");
    const std::string results = scratch / "study/results";

    CHECK(contains(run(kCli, {"spill", "run", study}).err, "[RUN01]"));
    const std::string digest =
        nlohmann::json::parse(run(kCli, {"spill", "run", study, "--dry-run", "--json"}).out)["digest"];
    CHECK_FALSE(std::filesystem::exists(results));
    REQUIRE(run(kCli, {"spill", "run", study, "--consent", digest}).status == 0);

    CHECK(contains(run(kCli, {"spill", "analyze", results, "-o", scratch / "tables"}).out,
                   "Spills begin at maxrregcount = 32."));
    CHECK(contains(contentOf(scratch / "tables/variants.csv"), "cap32,static,cuda,32,16,"));
    REQUIRE(run(kCli, {"spill", "bundle", results, "-o", scratch / "b.tar.zst"}).status == 0);
    CHECK(run(kCli, {"check", scratch / "b.tar.zst"}).status == 0);
    REQUIRE(run(kCli, {"export", results, "-o", scratch / "report.html"}).status == 0);
    CHECK(contains(contentOf(scratch / "report.html"), "data:image/png"));
    CHECK(run(kCli, {"check", scratch / "report.html"}).status == 0);
}

TEST_CASE("A capsule grows from the command line, and is checked against its previous version", "[cli][spill]")
{
    Scratch scratch;
    const std::string file = scratch / "capsule.yaml";
    REQUIRE(run(kCli, {"spill", "capsule", "new", file}).status == 0);
    const std::string empty = scratch.write("empty.yaml", contentOf(file));
    CHECK(run(kCli, {"spill", "capsule", "add", file, "claim", "claim=A cap of 64 spills"}).out == "Added C001.\n");
    CHECK(run(kCli, {"check", file, "--previous", empty}).status == 0);
    CHECK(contains(run(kCli, {"check", empty, "--previous", file}).err, "[CAP20]"));
}

} // namespace assay::test
