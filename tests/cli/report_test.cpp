#include "analysis/core/text.h"
#include "tests/cli/run.h"
#include "tests/support/hardship.h"
#include "tests/support/scratch.h"

#include <QThread>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::test {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view kOwnWords = "Ask the kernel team for a split of K.";

/// Two products of 2 × 4096³ FLOP, which an H100 could do in 139 µs each.
std::string traceOf(double kernelUs)
{
    return TraceText()
        .onH100()
        .host("user_annotation", "ProfilerStep#1", 0, 900)
        .host("user_annotation", "ProfilerStep#2", 1000, 900)
        .call("aten::mm", 10, "<img src=x>gemm", kernelUs, mmArgs(4096, 4096, 4096))
        .call("aten::mm", 1010, "<img src=x>gemm", kernelUs, mmArgs(4096, 4096, 4096))
        .json();
}

struct Reporting : Scratch {
    Reporting() { REQUIRE(report().status == 0); }

    [[nodiscard]] Run report(const Texts& options = {}) const
    {
        Texts arguments{"trace", "report", trace, "-o", folder};
        arguments.insert(arguments.end(), options.begin(), options.end());
        return run(kCli, arguments);
    }

    void edit(std::string_view file, std::string_view old, std::string_view replacement)
    {
        std::string text = contentOf(folder / file);
        const std::size_t at = text.rfind(old);
        REQUIRE(at != std::string::npos);
        write((folder / file).string(), text.replace(at, old.size(), replacement));
    }

    void addOwnWords() { edit(gemm, "**Resolution:** ", fmt::format("**Resolution:** {} ", kOwnWords)); }

    fs::path trace = write("trace.json", traceOf(400));
    fs::path folder = *this / "report";
    std::string gemm = "category_findings/gemm_findings.md";
};

} // namespace

TEST_CASE("A report is checked, refused with an error, and exported as a draft", "[cli]")
{
    Reporting scratch;
    CHECK(run(kCli, {"check", scratch.folder}).status == 0);
    scratch.edit(scratch.gemm, "| 0.8 |", "| 0.9 |");
    const Run checked = run(kCli, {"check", scratch.folder / scratch.gemm, "--json"});
    CHECK(checked.status == 1);
    const nlohmann::json problem = nlohmann::json::parse(checked.out)["diagnostics"].at(0);
    CHECK(problem["rule"] == "T08");
    CHECK((problem["line"] > 1 && problem.contains("fix")));

    CHECK(run(kCli, {"export", scratch.folder, "-o", scratch / "out.html"}).status == 1);
    CHECK(run(kWindow, {"--export", scratch / "out.pdf", scratch.folder}).status == 1);
    CHECK((!fs::exists(scratch / "out.html") && !fs::exists(scratch / "out.pdf")));

    REQUIRE(run(kWindow, {"--export", scratch / "out.pdf", "--draft", scratch.folder}).status == 0);
    const Run printed = run("pdftotext", {scratch / "out.pdf", "-"});
    CHECK(printed.err.empty());
    const std::vector<std::string_view> pages = split(printed.out, '\f');
    CHECK(pages.size() > 1);
    CHECK(std::ranges::all_of(pages, [](std::string_view page) { return contains(page, "DRAFT"); }));
}

TEST_CASE("Every exported format can be verified, until its evidence changes", "[cli]")
{
    Reporting scratch;
    scratch.addOwnWords();
    const fs::path file = scratch / GENERATE("out.html", "out.md", "out.xlsx", "out.pdf");
    REQUIRE((file.extension() == ".pdf" ? run(kWindow, {"--export", file, scratch.folder})
                                        : run(kCli, {"export", scratch.folder, "-o", file}))
                .status == 0);
    if (const std::string content = contentOf(file); file.extension() == ".html") {
        CHECK(contains(content, kOwnWords));
        CHECK(contains(content, "<img src=\"data:image/png;base64,"));
        CHECK(contains(content, "&lt;img src=x&gt;gemm"));
        CHECK(!contains(content, "<img src=x"));
    } else if (file.extension() == ".xlsx") {
        CHECK(run("python3", {"-m", "zipfile", "--test", file}).out == "Done testing\n");
    }
    CHECK(nlohmann::json::parse(run(kCli, {"check", file, "--json"}).out)["outcome"] == "ok");

    scratch.write("trace.json", traceOf(401));
    const Run changed = run(kCli, {"check", file});
    CHECK((changed.status == 1 && contains(changed.err, "trace.json: error")));
}

TEST_CASE("A trace is exported in one step, with tables where there is no program to draw", "[cli]")
{
    Scratch scratch;
    fs::copy_file(kCli, scratch / "assay-cli");
    const Run exported = run((scratch / "assay-cli").c_str(),
                             {"export", scratch.write("trace.json", traceOf(400)), "-o", scratch / "out.md"});
    CHECK((exported.status == 0 && contains(exported.err, "[no_pictures]")));
    CHECK(contains(contentOf(scratch / "out.md"), "| Category | Low end"));
    CHECK(contains(run(kCli, {"check", scratch / "out.md"}).out, "1 was found unchanged"));
}

TEST_CASE("A second analysis updates the numbers and keeps the words", "[cli]")
{
    Reporting scratch;
    scratch.addOwnWords();
    scratch.write("trace.json", traceOf(300));
    CHECK(contains(run(kCli, {"check", scratch.folder}).err, "[capture_changed]"));
    REQUIRE(scratch.report({"--step", "2"}).status == 0);
    const std::string text = contentOf(scratch.folder / "analysis.md");
    CHECK((contains(text, kOwnWords) && contains(text, "| 0.3 |") && contains(text, "ProfilerStep#2")));
    CHECK(run(kCli, {"check", scratch.folder}).err.empty());
}

TEST_CASE("A moved trace is relinked", "[cli]")
{
    Reporting scratch;
    fs::rename(scratch.trace, scratch / "moved.json");
    CHECK(contains(run(kCli, {"check", scratch.folder}).err, "[capture_missing]"));
    CHECK(run(kCli, {"relink", scratch.folder, scratch.write("other.json", traceOf(1))}).status == 1);
    CHECK(run(kCli, {"relink", scratch.folder, scratch / "moved.json"}).status == 0);
    CHECK(run(kCli, {"check", scratch.folder}).err.empty());
}

TEST_CASE("A report can be made from sheets alone", "[cli]")
{
    Reporting scratch;
    fs::create_directory(scratch / "sheets");
    fs::rename(scratch.folder / "perf_report_csvs", scratch / "sheets/perf_report_csvs");
    REQUIRE(run(kCli, {"trace", "report", scratch / "sheets", "-o", scratch / "out", "--platform", "H100"}).status ==
            0);
    CHECK(contains(contentOf(scratch / "out/analysis.md"), "34.73% of 989.4 TFLOPS"));
}

TEST_CASE("Killing an analysis at any moment, or a full disk, loses no edit", "[cli]")
{
    Reporting scratch;
    scratch.addOwnWords();
    for (unsigned round = 0; round < 30; ++round) {
        scratch.write("trace.json", traceOf(300 + round));
        QProcess process;
        process.start(kCli, {"trace", "report", scratch.trace.c_str(), "-o", scratch.folder.c_str()});
        REQUIRE(process.waitForStarted());
        QThread::usleep(2000UL * round);
        process.kill();
        REQUIRE(process.waitForFinished());
        REQUIRE(contains(contentOf(scratch.folder / scratch.gemm), kOwnWords));
    }
    scratch.write("trace.json", traceOf(350));
    const Run whenFull = (FullDisk(), scratch.report());
    CHECK(whenFull.status == 1);
    CHECK(scratch.report().status == 0);
    const std::string text = contentOf(scratch.folder / "analysis.md");
    CHECK((contains(text, kOwnWords) && contains(text, "| 0.7 |")));
}

} // namespace assay::test
