#include "analysis/core/text.h"
#include "analysis/ppu/probes/measurement.h"
#include "tests/support/catch.h"
#include "tests/support/ppu.h"

#include <nlohmann/json.hpp>

namespace assay::test {

using namespace ppu;

namespace {

class Harness : public PpuStudy {
public:
    /// A command that prints a sample with these changes.
    [[nodiscard]] std::string printing(const Json& changes, std::string_view more = {}) const
    {
        Json sample = Json::parse(contentOf(file("timeline/attempt-2/probes.a-b.json")))["runs"][0]["sample"];
        sample.update({{"workload_identity", "$(size)"}, {"latency_ms", 2}});
        sample.update(changes);
        return Json{"echo", "a log line\n" + std::string(kSampleMark) + sample.dump() + std::string(more)}.dump();
    }

    [[nodiscard]] Result<StepResult> measure(const std::string& second, StepValues values = {},
                                             const Progress& progress = {}) const
    {
        values.insert({{"baseline-command", {printing(Json::object())}},
                       {"instrumented-command", {second}},
                       {"workload-identity", {"$(size)"}},
                       {"warmup", {"10"}},
                       {"iterations", {"100"}},
                       {"max-relative-change", {"0.25"}},
                       {"output", {file("out.json")}}});
        return stepNamed("measure").run(values, progress);
    }
};

} // namespace

TEST_CASE("A measurement runs its schedule with no shell, and a change equal to its bound passes", "[ppu]")
{
    const Harness harness;
    REQUIRE(harness.measure(harness.printing({{"latency_ms", 2.5}})));
    const auto measurement = Examiner().valid<Measurement>(harness.file("out.json"));
    std::string order;
    for (const Run& run : measurement->runs) {
        order += wordOf(run.arm, kArmLetters);
    }
    CHECK(order == "ABBABAAB");
    CHECK(measurement->relativeOverhead() == 0.25);
}

TEST_CASE("A faulty measurement names its rule and writes nothing", "[ppu]")
{
    const Harness harness;
    const std::string sound = harness.printing(Json::object());
    CHECK(harness.measure(R"(["false"])").error().rule == "PT-RUN");
    CHECK(harness.measure(R"(["true"])").error().rule == "PT-RUN");
    CHECK(harness.measure(R"(["no-such-program"])").error().rule == "PT-RUN");
    CHECK(harness.measure(harness.printing(Json::object(), "\n" + std::string(kSampleMark))).error().rule == "PT-RUN");
    CHECK(
        contains(harness.measure(R"(["sleep", "100"])", {{"timeout", {"0.05"}}, {"schedule", {"BA"}}}).error().message,
                 "timed out"));
    CHECK(harness.measure(harness.printing({{"correctness", "failed"}})).error().rule == "PT-SAMPLE");
    CHECK(harness.measure(harness.printing({{"allocation_identity", "another"}})).error().rule == "PT-DRIFT");
    CHECK(harness.measure(sound, {{"warmup", {"3"}}}).error().rule == "PT-DRIFT");
    CHECK(harness.measure(harness.printing({{"latency_ms", 1}})).error().rule == "PT-BOUND");
    CHECK(harness.measure(sound, {{"max-relative-change", {}}}).error().rule == "PT-BOUND");
    CHECK(harness.measure(sound, {{"schedule", {"AAAA"}}}).error().rule == "PT-SCHEDULE");
    CHECK(harness.measure("./bench --probes").error().rule == "EV-FIELD");

    std::stop_source stop;
    const Progress stopping(stop.get_token(), [&](std::string_view, std::optional<double>) { stop.request_stop(); });
    CHECK(harness.measure(R"(["sleep", "100"])", {{"schedule", {"BA"}}}, stopping).error().rule == kCancelled);
    CHECK_FALSE(std::filesystem::exists(harness.file("out.json")));
}

} // namespace assay::test
