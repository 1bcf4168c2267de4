#include "analysis/spill/run/machine.h"

#include "analysis/core/io/process.h"
#include "analysis/core/text.h"
#include "analysis/spill/read/lines.h"
#include "analysis/spill/read/tools.h"
#include "analysis/spill/temporary_folder.h"

#include <fmt/format.h>
#include <re2/re2.h>

namespace assay::spill {

namespace fs = std::filesystem;

namespace {

using Subject = Probe::Subject;

void addProbe(std::vector<Probe>& probes, Subject subject, const std::optional<fs::path>& program, Argv arguments)
{
    if (program) {
        arguments.insert(arguments.begin(), *program);
        probes.push_back({subject, std::move(arguments)});
    }
}

std::vector<Probe> gpuProbe()
{
    std::vector<Probe> probes;
    addProbe(probes, Subject::Gpu, findProgram("nvidia-smi"),
             {"--query-gpu=name,compute_cap,driver_version", "--format=csv,noheader"});
    return probes;
}

/// The program of a step whose name starts so, since that is the one whose version counts.
std::optional<fs::path> programOfSteps(std::span<const PlannedStep> steps, std::string_view prefix)
{
    const auto found = std::ranges::find_if(steps, [&](const PlannedStep& step) {
        return step.hasProgram() && fs::path(step.attempts[0][0]).filename().native().starts_with(prefix);
    });
    return found != steps.end() ? std::optional<fs::path>(found->attempts[0][0]) : std::nullopt;
}

void takeGpu(Machine& machine, std::string_view answer)
{
    static const RE2 kGpu(R"(\s*(.+?),\s*(\d+)\.(\d),\s*([\d.]+)\s*)");
    const std::vector<std::string_view> lines = split(trimmed(answer), '\n');
    std::array<std::string, 4> parts;
    auto& [name, major, minor, driver] = parts;
    machine.hasGpu = !lines.empty() && RE2::FullMatch(lines.front(), kGpu, &name, &major, &minor, &driver);
    if (!machine.hasGpu) {
        return;
    }
    machine.environment["driver"] = driver;
    if (std::ranges::all_of(lines, [&](std::string_view line) { return trimmed(line) == trimmed(lines.front()); })) {
        machine.environment["gpu"] = name;
        machine.environment["arch"] = "sm_" + major + minor;
    } else {
        machine.remarks.push_back({"several_gpus", Severity::Warning,
                                   "The machine has GPUs of several kinds. Record in the environment which one ran."});
    }
}

void takeVersion(Machine& machine, std::string_view key, std::string_view answer, std::string_view pattern)
{
    if (std::string version; RE2::PartialMatch(answer, RE2(pattern), &version)) {
        machine.environment[std::string(key)] = version;
    }
}

void checkMetrics(Machine& machine, std::string_view listed)
{
    const std::string wanted = metricsUpTo(kHighestTier);
    std::vector<std::string_view> unlisted;
    for (const std::string_view metric : split(wanted, ',')) {
        // Derived metrics come from section files, which the query does not read.
        if (!metric.starts_with("derived__") &&
            !RE2::PartialMatch(listed, fmt::format(R"(\b{}\b)", upTo(metric, ".")))) {
            unlisted.push_back(metric);
        }
    }
    if (!unlisted.empty()) {
        machine.remarks.push_back({"metric_unlisted", Severity::Warning,
                                   fmt::format("ncu --query-metrics does not list {}.", fmt::join(unlisted, ", "))});
    }
}

/// In an empty folder, from which neither ncu nor Python can pick anything up.
std::string answerTo(const Probe& probe, const Progress& progress)
{
    const auto run = [&](const TemporaryFolder& empty) {
        return runProcess({.argv = probe.argv,
                           .folder = *empty,
                           .environment = {{"LC_ALL", "C"}},
                           .timeout = std::chrono::minutes(2)},
                          progress);
    };
    Result<ProcessOutcome> outcome = makeTemporaryFolder().and_then(run);
    return outcome && (outcome->succeeded() || probe.subject == Subject::Python) ? std::move(outcome->out) : "";
}

} // namespace

std::vector<Probe> probesFor(const RunPlan& plan)
{
    const std::vector<PlannedStep> steps = plan.variants.empty() ? std::vector<PlannedStep>() : plan.variants[0].steps;
    const auto uses = [&](Backend backend) {
        return std::ranges::count(plan.study.variants, backend, &Variant::backend) > 0;
    };
    const std::optional<fs::path> nvcc = programOfSteps(steps, "nvcc");
    std::vector<Probe> probes = gpuProbe();
    addProbe(probes, Subject::Cuda, nvcc ? nvcc : findProgram("nvcc"), {"--version"});
    if (std::ranges::count(steps, Step::Profile, &PlannedStep::step) > 0) {
        const std::optional<fs::path> ncu =
            programOfSteps(steps, "ncu") ? programOfSteps(steps, "ncu") : findTool(Tool::Ncu);
        addProbe(probes, Subject::Ncu, ncu, {"--version"});
        addProbe(probes, Subject::Metrics, ncu, {"--query-metrics"});
        for (const char* collection : {"launch", "occupancy", "source"}) {
            addProbe(probes, Subject::Metrics, ncu, {"--query-metrics", "--query-metrics-collection", collection});
        }
    }
    if (uses(Backend::Ptx) || uses(Backend::Tile)) {
        addProbe(probes, Subject::Python, programOfSteps(steps, "python"),
                 {"-c", R"(import sys; print("python", sys.version.split()[0]); import triton; print("triton", )"
                        "triton.__version__)"});
    }
    if (uses(Backend::Tile)) {
        addProbe(probes, Subject::TileIr, findProgram("tileiras"), {"--version"});
    }
    return probes;
}

Machine ask(std::span<const Probe> probes, const Progress& progress)
{
    constexpr std::string_view kToolkitVersion = R"(\bV(\d+(?:\.\d+)+))";
    std::map<Subject, std::string> answers;
    for (const Probe& probe : probes) {
        answers[probe.subject] += answerTo(probe, progress);
    }
    Machine machine;
    takeGpu(machine, answers[Subject::Gpu]);
    takeVersion(machine, "cuda", answers[Subject::Cuda], kToolkitVersion);
    takeVersion(machine, "tileir", answers[Subject::TileIr], kToolkitVersion);
    takeVersion(machine, "ncu", answers[Subject::Ncu], R"(Version (\d+\.\d+(?:\.\d+)?))");
    takeVersion(machine, "python", answers[Subject::Python], R"(python (\S+))");
    takeVersion(machine, "triton", answers[Subject::Python], R"(triton (\S+))");
    if (!answers[Subject::Metrics].empty()) {
        checkMetrics(machine, answers[Subject::Metrics]);
    }
    return machine;
}

std::string archOfThisMachine()
{
    return ask(gpuProbe(), {}).environment["arch"];
}

} // namespace assay::spill
