// The two programs, run as scripts run them. What is checked here is promised in docs/cli.md.
#include "tests/cli/run.h"
#include "tests/support/scratch.h"

#include <QImage>

#include <nlohmann/json.hpp>

namespace assay::test {

namespace {

std::string smallTrace()
{
    return TraceText()
        .host("user_annotation", "step", 10, 5)
        .launch(11, 1)
        .launch(16, 2)
        .kernel("a", 20, 6, 1)
        .kernel("b", 28, 2, 2)
        .json();
}

} // namespace

TEST_CASE("trace summary reads a pipe and prints one JSON object", "[cli]")
{
    const Scratch scratch;
    const std::string trace = smallTrace();
    const Run cut = run(kCli, {"trace", "summary", "-", "--json"}, trace.substr(0, trace.size() - 10));
    const auto json = nlohmann::json::parse(cut.out);
    CHECK(cut.status == 0);
    CHECK(json["outcome"] == "warning");
    CHECK(json["diagnostics"][0]["rule"] == "truncated");
    CHECK(json["diagnostics"][0]["severity"] == "warning");
    CHECK(json["events"] == 4);
    CHECK(json["kernel_count"] == 1);
    CHECK(json["kernel_time_ns"] == 6000);
    CHECK(json["gpu_busy_ns"] == 6000);
    CHECK(json["totals_are_lower_bounds"] == true);
    CHECK(cut.err.starts_with("<stdin>: warning: "));

    const Run whole = run(kCli, {"trace", "summary", "-"}, trace);
    CHECK(whole.out.starts_with("GPU 0 computed for 80.0% of its 10.00 µs window.\n"));
    CHECK(whole.err.empty());
}

TEST_CASE("trace table prints a sheet, for the whole trace or a part", "[cli]")
{
    Scratch scratch;
    const std::string trace = scratch.write("trace.json", smallTrace());
    CHECK(run(kCli, {"trace", "table", trace, "gpu_timeline", "--micro-idle", "2.001"}).out ==
          "type,time ms,percent\ncomputation_time,0.008,80\nexposed_comm_time,0,0\nexposed_memcpy_time,0,0\n"
          "busy_time,0.008,80\nmicro_idle_time,0.002,20\nmacro_idle_time,0,0\ntotal_time,0.01,100\n"
          "total_comm_time,0,0\ntotal_memcpy_time,0,0\n");
    CHECK(run(kCli, {"trace", "table", trace, "kernel_summary", "--annotation", "step"})
              .out.ends_with("(%)\nruntime,a,7,6,1,6,6,6,100,100\n"));

    const Run saved =
        run(kCli, {"trace", "table", trace, "kernel_summary", "--from", "16", "--json", "-o", scratch / "out.csv"});
    CHECK(nlohmann::json::parse(saved.out)["rows"][0]["Kernel duration (µs)_sum"] == 2);
    CHECK(contentOf(scratch / "out.csv").ends_with("(%)\nruntime,b,7,2,1,2,2,2,100,50\n"));
}

TEST_CASE("The exit status tells bad input from bad usage, and a capture is never written", "[cli]")
{
    Scratch scratch;
    const std::string trace = scratch.write("trace.json", smallTrace());
    const Run missing = run(kCli, {"trace", "summary", scratch / "missing.json", "--json"});
    CHECK(missing.status == 1);
    CHECK(nlohmann::json::parse(missing.out)["outcome"] == "rejected");
    CHECK(missing.err.ends_with("missing.json: error: Cannot open the file: No such file or directory. [io]\n"));
    CHECK(run(kCli, {"trace", "table", trace, "gpu_timeline", "--from", "500"}).status == 1);
    CHECK(run(kCli, {"trace", "table", trace, "no_such_sheet"}).status == 2);
    CHECK(run(kCli, {"trace", "table", trace, "kernel_summary", "--per-stream"}).status == 2);
    CHECK(run(kCli, {}).status == 2);
    CHECK(run(kCli, {"trace", "table", trace, "gpu_timeline", "-o", trace}).status == 1);
    CHECK(run(kWindow, {"--screenshot", trace, trace}).status == 1);
    CHECK(contentOf(trace) == smallTrace());
}

TEST_CASE("The cache is used by default, and left alone with --no-cache", "[cli]")
{
    Scratch scratch;
    const std::string trace = scratch.write("trace.json", smallTrace() + std::string(std::size_t{5} << 20, ' '));
    const auto isFromCache = [&](Texts arguments) {
        arguments.insert(arguments.begin(), {"trace", "summary", trace, "--json"});
        return nlohmann::json::parse(run(kCli, arguments).out)["from_cache"].get<bool>();
    };
    CHECK(!isFromCache({"--no-cache"}));
    CHECK(!isFromCache({}));
    CHECK(isFromCache({}));
    CHECK(!isFromCache({"--no-cache"}));
}

TEST_CASE("A screenshot needs no display", "[cli]")
{
    Scratch scratch;
    const std::string trace = scratch.write("trace.json", smallTrace());
    const std::string picture = scratch / "window.png";
    CHECK(run(kWindow, {"--screenshot", picture, "--page", "timeline", "--size", "1280x720", trace}).status == 0);
    CHECK(QImage(QString::fromStdString(picture)).size() == QSize(1280, 720));
    CHECK(run(kWindow, {"--screenshot", picture, "--page", "no such page", trace}).status == 2);
    CHECK(run(kWindow, {"--screenshot", picture, scratch.write("empty.json", "")}).status == 1);
    CHECK(run(kWindow, {trace}).err.starts_with("assay: error: There is no display."));
}

} // namespace assay::test
