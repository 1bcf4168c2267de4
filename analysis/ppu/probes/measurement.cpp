#include "analysis/ppu/probes/measurement.h"

#include "analysis/core/io/process.h"
#include "analysis/core/text.h"
#include "analysis/ppu/evidence/distribution.h"
#include "analysis/ppu/evidence/json_text.h"
#include "analysis/ppu/evidence/schemas.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace assay::ppu {

namespace fs = std::filesystem;

namespace {

/// The first three are also the user's to give.
constexpr auto kSharedKeys = std::to_array<std::string_view>(
    {"workload_identity", "warmup", "iterations", "kernel_sha256", "allocation_identity", "device_identity",
     "runtime_identity", "cache_policy", "clock_configuration"});

std::vector<Arm> armsOf(std::span<const std::string> schedule, const fs::path& file)
{
    const std::string letters = fmt::format("{}", fmt::join(schedule, ""));
    if (letters.find_first_not_of("AB") != std::string::npos || !contains(letters, "A") || !contains(letters, "B") ||
        std::ranges::any_of(schedule, &std::string::empty)) {
        reject("PT-SCHEDULE", file,
               "\"schedule\" must be groups of the letters A and B, with both, such as ABBA,BAAB.");
    }
    std::vector<Arm> arms;
    std::ranges::transform(letters, std::back_inserter(arms),
                           [](char letter) { return letter == 'A' ? Arm::Baseline : Arm::Instrumented; });
    return arms;
}

double checkedBound(std::optional<double> bound, const fs::path& file)
{
    if (!bound || std::isnan(*bound) || *bound < 0 || *bound >= 1) {
        reject("PT-BOUND", file,
               "\"max_relative_change\" must be given, from 0 up to but not including 1. 0.03 is 3%.");
    }
    return *bound;
}

void addRun(Measurement& measurement, Arm arm, const Field& given)
{
    const Field sample = given.under("PT-SAMPLE");
    const double latencyMs = sample["latency_ms"].positiveNumber();
    sample["correctness"].require(sample["correctness"].json() == "passed", "must be \"passed\"");
    sample["synchronized"].require(sample["synchronized"].boolean(), "must be true");
    const std::string& hash = sample["kernel_sha256"].text();
    sample["kernel_sha256"].require(hash.size() == 64 &&
                                        hash.find_first_not_of("0123456789abcdef") == std::string::npos,
                                    "must be a SHA-256 in lower case");
    const Identity shared(sample, kSharedKeys);
    if (measurement.runs.empty()) {
        measurement.identity = shared;
        measurement.kernelSha256 = hash;
    }
    const std::string difference = shared.differenceFrom(measurement.identity, kSharedKeys);
    sample.under("PT-DRIFT").require(difference.empty(), "is not of the first run's set-up: " + difference);
    measurement.runs.push_back({arm, latencyMs, std::make_shared<const Json>(sample.json())});
}

void requireWithinBound(const Measurement& measurement, const fs::path& file)
{
    if (std::abs(measurement.relativeOverhead()) > measurement.maxRelativeChange) {
        reject("PT-BOUND", file,
               fmt::format("The medians are {} ms for A and {} ms for B. That is {:+.2f}%, and \"max_relative_change\" "
                           "allows {:g}% "
                           "either way. Use fewer probes, or move them.",
                           measurement.medianMs(Arm::Baseline), measurement.medianMs(Arm::Instrumented),
                           measurement.relativeOverhead() * 100, measurement.maxRelativeChange * 100));
    }
}

Tree sampleOf(const ProcessRequest& request, const std::string& name, const Progress& progress)
{
    const ProcessOutcome outcome = orReject(runProcess(request, progress), "PT-RUN");
    if (!outcome.succeeded()) {
        const std::string_view said = trimmed(outcome.err);
        reject("PT-RUN", name,
               fmt::format("It {}. {}", outcome.ending(),
                           printable(said.substr(said.size() - std::min<std::size_t>(said.size(), 500)))));
    }
    const std::string printed = outcome.out + '\n' + outcome.err;
    std::vector<std::string_view> lines = split(printed, '\n');
    std::erase_if(lines, [](std::string_view line) { return !line.starts_with(kSampleMark); });
    if (lines.size() != 1) {
        reject("PT-RUN", name,
               fmt::format("It printed {} starting with {}, and must print one.", countOf(lines.size(), "line"),
                           kSampleMark));
    }
    return orReject(parseJsonTree(lines.front().substr(kSampleMark.size()), name), "PT-SAMPLE");
}

} // namespace

double Measurement::medianMs(Arm arm) const
{
    std::vector<Run> own = runs;
    std::erase_if(own, [arm](const Run& run) { return run.arm != arm; });
    return statsOver(own, &Run::latencyMs).median;
}

Json Measurement::summaryJson() const
{
    return {{"baseline_median_ms", medianMs(Arm::Baseline)},
            {"instrumented_median_ms", medianMs(Arm::Instrumented)},
            {"relative_overhead", relativeOverhead()}};
}

Json Measurement::body(const fs::path& /*folder*/) const
{
    Json json{{"schema", schemaOf(kKind).name},
              {"validation", "accepted"},
              {"schedule", schedule},
              {"fresh_process_per_sample", true},
              {"max_relative_change", maxRelativeChange}};
    json.update(identity.json(kSharedKeys));
    json["command_sha256"] = {{"A", commandSha256[0]}, {"B", commandSha256[1]}};
    Json& list = json["runs"] = Json::array();
    for (const Run& run : runs) {
        list.push_back({{"order", list.size()},
                        {"arm", wordOf(run.arm, kArmLetters)},
                        {"variant", wordOf(run.arm, kArmWords)},
                        {"command_sha256", commandSha256[static_cast<std::size_t>(run.arm)]},
                        {"sample", *run.sample}});
    }
    json["summary"] = summaryJson();
    return json;
}

std::vector<std::string> commandIn(std::string_view json, std::string_view name)
{
    const Result<Tree> tree = parseJsonTree(json, {});
    if (!tree || !tree->json().is_array() || tree->json().empty() ||
        !std::ranges::all_of(tree->json(), &Json::is_string)) {
        reject("EV-FIELD", {},
               fmt::format(R"({} must be a JSON array of strings, such as ["./bench", "--probes"].)", name));
    }
    return tree->json().get<std::vector<std::string>>();
}

std::shared_ptr<Measurement> measure(const MeasureRequest& request, const fs::path& output, const Progress& progress)
{
    auto measurement = std::make_shared<Measurement>();
    for (const std::string_view group : split(request.schedule, ',')) {
        measurement->schedule.emplace_back(trimmed(group));
    }
    const std::vector<Arm> arms = armsOf(measurement->schedule, output);
    measurement->maxRelativeChange = checkedBound(request.maxRelativeChange, output);
    if (trimmed(request.workload).empty() || request.warmup < 0 || request.iterations < 1) {
        reject("EV-FIELD", output, "The workload must be named, the warm-up at least 0 and the iterations at least 1.");
    }
    std::ranges::transform(request.commands, measurement->commandSha256.begin(),
                           [](const auto& argv) { return digestOf(argv); });
    const Identity asked(
        Json{{"workload_identity", request.workload}, {"warmup", request.warmup}, {"iterations", request.iterations}});
    for (const Arm arm : arms) {
        const std::size_t order = measurement->runs.size();
        const std::string name = fmt::format("run {} (arm {})", order, wordOf(arm, kArmLetters));
        progress.report("Measuring " + name, static_cast<double>(order) / static_cast<double>(arms.size()));
        const Tree sample = sampleOf({.argv = request.commands[static_cast<std::size_t>(arm)],
                                      .folder = request.folder,
                                      .timeout = request.timeout},
                                     name, progress);
        addRun(*measurement, arm, sample.root());
        if (const std::string difference = measurement->identity.differenceFrom(asked, Keys(kSharedKeys).first(3));
            !difference.empty()) {
            reject("PT-DRIFT", name, fmt::format("Its sample is not of what was asked for: {}.", difference));
        }
    }
    requireWithinBound(*measurement, output);
    return measurement;
}

std::shared_ptr<Measurement> measurementIn(const Field& document)
{
    auto measurement = std::make_shared<Measurement>();
    measurement->schedule = document.under("PT-SCHEDULE")["schedule"].texts();
    const std::vector<Arm> arms = armsOf(measurement->schedule, document.file());
    const Field bound = document.under("PT-BOUND")["max_relative_change"];
    measurement->maxRelativeChange = checkedBound(bound.number(), document.file());
    measurement->commandSha256 = {document["command_sha256"]["A"].text(), document["command_sha256"]["B"].text()};

    const Field runs = document.under("PT-SCHEDULE")["runs"];
    runs.require(runs.items().size() == arms.size(), "must have a run for each letter of the schedule");
    for (const Field& run : runs.items()) {
        const Arm arm = arms[measurement->runs.size()];
        run.require(run["order"].unsignedInteger() == measurement->runs.size() &&
                        run["arm"].as<Arm>(kArmLetters) == arm && run["variant"].as<Arm>(kArmWords) == arm,
                    "is not the run that the schedule has here");
        const Field command = run.under("PT-DRIFT")["command_sha256"];
        command.require(command.text() == measurement->commandSha256[static_cast<std::size_t>(arm)],
                        "is not that of its arm");
        addRun(*measurement, arm, run["sample"]);
    }
    const std::string difference = Identity(document, kSharedKeys).differenceFrom(measurement->identity, kSharedKeys);
    document.under("PT-DRIFT").require(difference.empty(), "differs from its samples: " + difference);
    requireWithinBound(*measurement, document.file());
    return measurement;
}

} // namespace assay::ppu
