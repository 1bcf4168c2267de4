#include "analysis/core/text.h"
#include "analysis/spill/run/runner.h"
#include "app/cli/spill/commands.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <csignal>
#include <thread>

namespace assay::spill {

namespace {

struct RunArguments {
    std::string study;
    std::string output;
    std::string consent;
    bool isDryRun = false;
};

/// Turns Ctrl+C into a cancellation. A step is in a process group of its own, which the terminal does not signal.
class Interruption {
public:
    Interruption()
        : m_watcher([this](const std::stop_token& done) {
            while (!done.stop_requested() && !signalled()) {
                std::this_thread::sleep_for(std::chrono::milliseconds(20));
            }
            m_stop.request_stop();
        })
    {
        for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
            std::signal(signal, [](int) { signalled() = true; });
        }
    }

    [[nodiscard]] Progress progress() const { return Progress(m_stop.get_token()); }

private:
    static std::atomic<bool>& signalled()
    {
        static constinit std::atomic<bool> flag = false;
        return flag;
    }

    std::stop_source m_stop;
    std::jthread m_watcher;
};

Json toJson(const RunPlan& plan)
{
    Json json{{"digest", plan.digest},
              {"folder", plan.study.folder().string()},
              {"output", plan.out.string()},
              {"probes", Json::array()},
              {"variants", Json::array()}};
    std::ranges::transform(plan.probes, std::back_inserter(json["probes"]), &Probe::argv);
    for (const PlannedVariant& variant : plan.variants) {
        Json steps = Json::object();
        for (const PlannedStep& step : variant.steps) {
            steps[wordOf(step.step)] = step.attempts;
        }
        json["variants"].push_back({{"id", variant.id}, {"env", variant.variables}, {"steps", steps}});
    }
    return json;
}

void tell(const StepEvent& event)
{
    if (event.state == StepState::Running) {
        fmt::print(stderr, "{}: {}\n", event.variant, event.detail);
    }
}

ExitStatus runStudy(const RunArguments& arguments, Output& output)
{
    const Result<RunPlan> plan = readStudy(arguments.study).and_then([&](Study study) {
        const std::filesystem::path out =
            arguments.output.empty() ? suggestedOutput(study) : std::filesystem::path(arguments.output);
        return planRun(std::move(study), out);
    });
    if (!plan) {
        return output.reject(plan.error());
    }
    if (arguments.isDryRun) {
        return output.finish(
            {}, toJson(*plan),
            fmt::format("{}\nNothing was run. To run exactly this, replace --dry-run with\n  --consent {}\n",
                        plan->text, plan->digest));
    }
    const Interruption interruption;
    Result<RunOutcome> outcome = runPlan(*plan, arguments.consent, interruption.progress(), tell);
    if (!outcome) {
        return output.reject(outcome.error().rule != kCancelled
                                 ? outcome.error()
                                 : failure(kCancelled, plan->resultFile(),
                                           "Cancelled. The variants that had finished are in this study.")
                                       .value());
    }
    if (outcome->failedCount > 0 && outcome->failedCount == plan->variants.size()) {
        outcome->remarks.push_back({"failed", Severity::Error, "Every variant failed.", plan->study.file});
    }
    Json fields{{"study", plan->resultFile().string()}, {"failed", outcome->failedCount}, {"steps", Json::array()}};
    for (const StepEvent& event : outcome->steps) {
        fields["steps"].push_back({{"variant", event.variant},
                                   {"step", wordOf(event.step)},
                                   {"state", wordOf(event.state)},
                                   {"detail", event.detail}});
    }
    return output.finish(outcome->remarks, fields,
                         fmt::format("Ran {}, of which {} failed.\nNext: assay-cli spill analyze {}\n",
                                     countOf(plan->variants.size(), "variant"), outcome->failedCount,
                                     printable(plan->resultFile().native())));
}

} // namespace

Command runCommand()
{
    return makeCommand("run", "Compile, time and profile each variant of a study", runStudy, [](RunArguments& to) {
        return std::vector<Option>{{"STUDY", "A study with a `run` block, or its folder", &to.study},
                                   {"-o,--output",
                                    "A new or empty folder for the results; by default `results` beside the study",
                                    &to.output, "DIR"},
                                   {"--dry-run", "Print every command, and the digest of that plan", &to.isDryRun},
                                   {.names = "--consent",
                                    .help = "Run the plan that has this digest",
                                    .target = &to.consent,
                                    .valueName = "SHA256",
                                    .excludes = {"--dry-run"}}};
    });
}

} // namespace assay::spill
