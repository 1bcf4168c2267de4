// The texts of format 1 are spelled out here. They must stay readable in every later release.
#include "analysis/core/documents/draft_file.h"
#include "analysis/core/io/files.h"
#include "analysis/core/report/seal.h"
#include "analysis/core/string_pool.h"
#include "analysis/core/view_state.h"
#include "analysis/core/workspace.h"
#include "tests/support/catch.h"
#include "tests/support/scratch.h"

#include <fmt/format.h>

namespace assay::test {

TEST_CASE("A workspace of format 1 opens, and notices a changed capture", "[core]")
{
    Scratch scratch;
    // The hash is the "abc" example of FIPS 180-2.
    scratch.write("work/assay.json", "\xef\xbb\xbf"
                                     R"({"format": 1, "title": "Run 42", "captures": [
        {"path": "ranks\\0.json", "title": "Rank 0",
         "sha256": "BA7816BF8F01CFEA414140DE5DAE2223B00361A396177A9CB410FF61F20015AD"}, {"path": "1.json"}]})");
    const std::filesystem::path capture = scratch.write("work/ranks/0.json", "abc");

    const Workspace workspace = readWorkspace(scratch / "work").value();
    CHECK(workspace.title == "Run 42");
    REQUIRE(workspace.captures.size() == 2);
    CHECK(workspace.captures[0].path == capture);
    CHECK(workspace.captures[0].title == "Rank 0");
    CHECK(verifyCapture(workspace.captures[0]));
    scratch.write("work/ranks/0.json", "abd");
    CHECK(verifyCapture(workspace.captures[0]).error().rule == "capture_changed");
}

TEST_CASE("A workspace that cannot be read says why", "[core]")
{
    Scratch scratch;
    const auto errorOf = [&](const std::string& text) {
        return readWorkspace(scratch.write("assay.json", text)).error();
    };
    CHECK(errorOf("{\n\"format\": 1,\n oops}").place.line == 3);
    CHECK(errorOf(R"({"format": 2})").rule == "newer_format");
    CHECK(errorOf(R"({"format": 1, "captures": [{"path": 7}]})").message == R"("captures[0].path" must be text.)");
    CHECK(errorOf(std::string(100'000, '[')).rule == "too_large");
    CHECK(readWorkspace(scratch.write("empty/file", "").parent_path()).error().rule == "not_a_workspace");
}

TEST_CASE("The example's captures are the ones that it recorded", "[core]")
{
    const Workspace example = readWorkspace(sourceFile("resources/example")).value();
    CHECK(std::ranges::all_of(example.captures,
                              [](const Capture& capture) { return verifyCapture(capture).has_value(); }));
}

TEST_CASE("A workspace of format 1 may have roles and marks", "[core]")
{
    Scratch scratch;
    const auto file = scratch.write("assay.json", R"({"format": 1, "captures": [{"path": "a.json", "role": "trace1",
        "marks": [{"start_ns": 1, "end_ns": 2, "note": "stall"}]}]})");
    const Capture capture = readWorkspace(file)->captures.at(0);
    CHECK((capture.role == "trace1" && capture.marks == std::vector<Mark>{{{1, 2}, "stall"}}));
}

TEST_CASE("A draft of format 1 comes back", "[core]")
{
    Scratch scratch;
    const std::filesystem::path document = std::filesystem::canonical(scratch.write("a.md", "old"));
    scratch.write(fmt::format("data/assay/drafts/a.md.{:016x}.1798761600000.42.json", hashText(document.string())),
                  R"({"format": 1, "document": "a.md", "text": "new", "base": "old"})");
    const Draft draft = DraftFile(document).recover().value().value_or(Draft());
    CHECK((draft.base == "old" && draft.text == "new"));
}

TEST_CASE("A seal of format 1 is verified", "[core]")
{
    Scratch scratch;
    scratch.write("work/a.json", "abc");
    // Its hash is from Python's hashlib.
    const auto file = scratch.write(
        "report.md", "# Report\n\n<!-- assay-seal sha256="
                     "c48c9a0c066a60e3c75c3b2ca94bb7cfc0d3eb6a8daeea403b2e5bcb5c8b9613 "
                     R"({"format":1,"assay":"0.1.0","draft":false,"root":"work","checks":["A"],"evidence":{"a.json":)"
                     R"("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"}})"
                     "\n-->\n");
    const Verification verified = verifyExport(file).value();
    CHECK((verified.isUnchanged && verified.unchangedArtifacts == 1));
}

TEST_CASE("A seal whose hash has a line break is no seal", "[core]")
{
    Scratch scratch;
    const auto file = scratch.write("report.md", "assay-seal sha256=0\n" + std::string(62, '0') + " {}\n");
    CHECK(verifyExport(file).error().rule == "no_seal");
}

TEST_CASE("A view state of format 1 opens whole", "[core]")
{
    Scratch scratch;
    const auto file = scratch.write("view.json", R"({"format": 1, "pinned": ["0/stream/7"], "collapsed": ["100"],
        "marks": [{"start_ns": 1712345678901234567, "end_ns": 1712345678901234569, "note": "核"}],
        "view": {"start_ns": -5, "end_ns": 500}})");
    CHECK(readViewState(file) ==
          ViewState{Interval{-5, 500}, {"0/stream/7"}, {"100"}, {{{1712345678901234567, 1712345678901234569}, "核"}}});
}

TEST_CASE("A capture's view state stays under the same name", "[core]")
{
    Scratch scratch;
    const std::filesystem::path capture = std::filesystem::canonical(scratch.write("a é.json", "[]"));
    CHECK(hashText("") == 0x2D06800538D394C2); // XXH3, by its own test vectors
    CHECK(viewStateFileOf(scratch / "./a é.json") ==
          scratch / fmt::format("data/assay/views/a___.json.{:016x}.json", hashText(capture.string())));
    CHECK(!viewStateFileOf("/dev/null"));
}

TEST_CASE("Saving a view keeps the marks of another window, and any file it cannot read", "[core]")
{
    Scratch scratch;
    const Mark old{{1, 2}, "old"};
    const Mark mine{{3, 4}, "mine"};
    const Mark theirs{{5, 6}, "theirs"};
    const auto file = scratch / "views/view.json";
    REQUIRE(saveViewState(file, {}, {.marks = {old}}));
    REQUIRE(saveViewState(file, {.marks = {old}}, {.marks = {old, theirs}}));
    REQUIRE(saveViewState(file, {.marks = {old}}, {.marks = {mine}}));
    CHECK(readViewState(file)->marks == std::vector{mine, theirs});

    scratch.write("views/view.json", R"({"format": 99})");
    CHECK(!saveViewState(file, {}, {.marks = {mine}}));
    CHECK(contentOf(file) == R"({"format": 99})");
}

TEST_CASE("An export never replaces a capture, under any of its names", "[core]")
{
    Scratch scratch;
    const auto capture = scratch.write("trace.json", "[]");
    std::filesystem::create_symlink(capture, scratch / "link.csv");
    CHECK(saveExport(scratch / "link.csv", "x", {capture}).error().rule == "read_only");
    CHECK(contentOf(capture) == "[]");
}

} // namespace assay::test
