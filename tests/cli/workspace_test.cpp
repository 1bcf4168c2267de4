#include "analysis/core/text.h"
#include "analysis/core/workspace.h"
#include "tests/cli/run.h"

#include <fmt/format.h>

namespace assay::test {

namespace fs = std::filesystem;

TEST_CASE("A workspace of all areas exports one report, which a change in any part voids", "[cli][workspace]")
{
    Scratch scratch;
    fs::copy(sourceFile("resources/example"), scratch / "example", fs::copy_options::recursive);
    const Run exported = run(kCli, {"export", scratch / "example", "-o", scratch / "all.md"});
    INFO(exported.err);
    REQUIRE(exported.status == 0);
    const std::string report = contentOf(scratch / "all.md");
    const std::vector<Capture> parts = readWorkspace(scratch / "example").value().captures;
    for (std::size_t part = 1; part <= parts.size(); ++part) {
        CHECK(contains(report, fmt::format("## Part {}\n\n# ", part)));
    }
    CHECK(contains(report, "](#part-2-detailed-analysis-compute-p1)"));
    CHECK(contains(report, R"(<a id="part-2-detailed-analysis-compute-p1">)"));
    CHECK(run(kCli, {"check", scratch / "all.md"}).status == 0);
    scratch.write("example/ppu/acu/attempt-1/binary.txt", "rebuilt");
    CHECK(run(kCli, {"check", scratch / "all.md"}).status == 1);
    CHECK(run(kCli, {"check", scratch / "example"}).status == 1);
}

TEST_CASE("A part that cannot be read is an error of the workspace's report", "[cli][workspace]")
{
    Scratch scratch;
    scratch.write("assay.json", R"({"format": 1, "captures": [{"path": "gone.json"}, {"path": "."}]})");
    CHECK(run(kCli, {"export", scratch / "assay.json", "-o", scratch / "all.md"}).status == 1);
    REQUIRE(run(kWindow, {"--export", scratch / "all.md", "--draft", scratch / "assay.json"}).status == 0);
    CHECK(contains(contentOf(scratch / "all.md"), "nothing is known of it"));
}

} // namespace assay::test
