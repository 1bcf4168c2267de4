#include "analysis/core/text.h"
#include "analysis/trace/sheets/op_sheets.h"
#include "tests/support/catch.h"
#include "tests/support/scratch.h"
#include "tests/support/traces.h"

#include <fmt/format.h>

namespace assay::test {

using namespace trace;

namespace {

std::string platformOf(std::string_view name, int smCount, double gibibytes, int major = 9, int minor = 0)
{
    const AnalysisPtr analysis =
        analyseText(fmt::format(R"({{"deviceProperties":[{{"id":0,"name":"{}","numSms":{},"totalGlobalMem":{:.0f},)"
                                R"("computeMajor":{},"computeMinor":{}}}],"traceEvents":[]}})",
                                name, smCount, gibibytes * (1 << 30), major, minor));
    const PlatformPtr platform = choosePlatforms(*analysis, knownPlatforms().value()).at(0).platform;
    return platform ? platform->name : "unknown";
}

} // namespace

TEST_CASE("A trace gets the peaks of its own GPU or none", "[platforms]")
{
    const Scratch scratch;
    CHECK(platformOf("NVIDIA H100 80GB HBM3", 132, 79.2) == "H100");
    CHECK(platformOf("NVIDIA H100 NVL", 132, 93.1) == "H100-NVL");
    CHECK(platformOf("NVIDIA H100 80GB HBM3 MIG 3g.40gb", 60, 39.4) == "unknown");
    CHECK(platformOf("NVIDIA GH200 480GB", 132, 141) == "unknown");
    CHECK(platformOf("NVIDIA A100-SXM4-40GB", 108, 39.4) == "A100-40GB");
    CHECK(platformOf("NVIDIA A100 80GB PCIe", 108, 79.2) == "A100-80GB-PCIe");
    CHECK(platformOf("", 304, 192, 9, 4) == "MI300X");
    CHECK(platformOf("AMD Radeon Graphics", 304, 256, 9, 4) == "MI325X");
    CHECK(platformOf("", 132, 80) == "unknown");

    const std::vector<PlatformPtr> known = knownPlatforms().value();
    for (const PlatformPtr& platform : known) {
        const std::string name = fmt::format("{}", fmt::join(platform->match.words, " "));
        CHECK(platformOf(name, static_cast<int>(platform->match.smCount), platform->memoryGb) == platform->name);
        CHECK(platform->source.size() > 20);
    }
}

TEST_CASE("The roofline is the longer of computing and moving, and a link has none", "[platforms]")
{
    Scratch scratch;
    std::filesystem::create_directories(platformsFolder());
    scratch.write(
        "config/assay/platforms/mine.JSON",
        R"({"name": "h100", "mem_bw_gbps": "1000", )"
        R"("max_achievable_tflops": {"Matrix_BF16": 2, "matrix_tf32": 1, "vector_fp32": 1, "matrix_fp8": null}})");
    const std::string floats = R"("Input Dims":[[100,100],[100,100]],"Input type":["float","float"])";
    const OpScopePtr source = TraceText()
                                  .onH100()
                                  .call("aten::mm", 10, "k", 5, mmArgs(100, 100, 100))
                                  .call("aten::mm", 20, "gemm_tf32", 4, floats)
                                  .call("aten::add", 30, "k", 3, floats)
                                  .call("aten::copy_", 40, "MEMORY_COPY_HOST_TO_DEVICE", 2, floats)
                                  .call("aten::mm", 50, "plain", 1, floats, 2)
                                  .raw(R"({"ph":"M","name":"thread_name","pid":100,"tid":2,"args":{"name":"other"}})")
                                  .operators();
    CHECK(describe(source->platforms) == "h100 (user-supplied peaks, from the trace)");
    const Table unified = unifiedPerfSummary(source);
    // 2 MFLOP at 2 and at 1 TFLOP/s; 120 kB at 1 TB/s.
    CHECK(columnOf(unified, "Roofline Time (µs)_first") == Texts{"1", "2", "0.12", "", ""});
    CHECK(columnOf(unified, "Roofline Bound") == Texts{"COMPUTE_BOUND", "COMPUTE_BOUND", "MEMORY_BOUND", "", ""});
    CHECK(columnOf(unified, "Pct Roofline_mean") == Texts{"20", "50", "4", "", ""});
}

TEST_CASE("A platform file that cannot be used says why", "[platforms]")
{
    Scratch scratch;
    const auto problemWith = [&](std::string_view text) {
        return readPlatform(scratch.write("p.json", text)).error().message;
    };
    CHECK(problemWith(R"({"name":"x","mem_bw_gbps":"3,350","max_achievable_tflops":{}})")
              .starts_with(R"("mem_bw_gbps" must be a number)"));
    CHECK(problemWith(R"({"name":"x","mem_bw_gbps":1,"max_achievable_tflops":{"bf16":1}})")
              .starts_with(R"("max_achievable_tflops.bf16" is no kind of peak)"));
    CHECK(contains(problemWith(R"({"name":"x","mem_bw_gbps":1})"), "max_achievable_tflops"));
    CHECK(contains(findPlatform(knownPlatforms().value(), "H1000").error().message, "H100, "));
}

} // namespace assay::test
