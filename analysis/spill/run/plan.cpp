#include "analysis/spill/run/plan.h"

#include "analysis/core/io/files.h"
#include "analysis/core/io/process.h"
#include "analysis/core/io/sha256.h"
#include "analysis/core/text.h"
#include "analysis/spill/paths.h"
#include "analysis/spill/read/tools.h"
#include "analysis/spill/run/machine.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <re2/re2.h>

namespace assay::spill {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view kBadStep = "RUN02";
constexpr double kDefaultTimeoutSeconds = 600;
constexpr double kLongestTimeoutSeconds = 1e9;

/// Each would run text that the plan cannot show as a command, or gain rights.
constexpr auto kRefusedPrograms = wordList("sh", "bash", "dash", "ash", "zsh", "ksh", "mksh", "csh", "tcsh", "fish",
                                           "rbash", "cmd", "powershell", "pwsh", "sudo", "su", "doas", "pkexec", "env");

std::string programName(const fs::path& program)
{
    const std::string& path = program.native();
    const std::string name = lowerCased(path.substr(path.find_last_of("/\\") + 1));
    return name.ends_with(".exe") ? name.substr(0, name.size() - 4) : name;
}

bool isRefused(const fs::path& program)
{
    const std::string name = programName(program);
    return std::ranges::count(kRefusedPrograms, name) > 0 || name.ends_with(".bat") || name.ends_with(".cmd");
}

class VariantPlanner {
public:
    VariantPlanner(const Study& study, const Variant& variant, const fs::path& out)
        : m_study(study)
        , m_variant(variant)
        , m_out(out / "variants" / safe("id", variant.id))
    {
    }

    [[nodiscard]] PlannedVariant plan(const Field& steps) const
    {
        PlannedVariant planned{m_variant.id, m_out};
        for (const auto& [name, value] : m_variant.environment.variables) {
            static const RE2 kName(R"([A-Za-z_]\w*)");
            if (!RE2::FullMatch(name, kName)) {
                reject("RUN04", m_study.file, fmt::format("\"{}\" is no name of a variable.", printable(name)),
                       {.line = m_variant.line});
            }
            planned.variables[name] = value;
        }
        planned.variables["LC_ALL"] = "C";
        planned.variables["TRITON_CACHE_DIR"] = m_out / kCacheFolderName;
        for (const Step step : every<Step>()) {
            if (const Field argv = steps[wordOf(step)]) {
                planned.steps.push_back(planStep(step, argv));
            }
        }
        if (!m_variant.environment.arch.empty()) {
            std::ignore = safe("arch", m_variant.environment.arch);
        }
        return planned;
    }

private:
    /// nvcc passes the values of -D through a shell.
    [[nodiscard]] std::string safe(std::string_view what, const std::string& value) const
    {
        static const RE2 kSafe(R"([A-Za-z0-9_][A-Za-z0-9_.+-]*)");
        if (!RE2::FullMatch(value, kSafe)) {
            reject("RUN04", m_study.file,
                   printable(fmt::format("The {} of {} is \"{}\". It may have only letters, digits and _ . + -, and "
                                         "must start with none of the last three.",
                                         what, m_variant.id, value)),
                   {.line = m_variant.line});
        }
        return value;
    }

    [[nodiscard]] std::string valueOf(std::string_view name, int tier, const Field& argument) const
    {
        if (name == "id" || name == "out") {
            return name == "id" ? m_variant.id : m_out.string();
        }
        if (name == "metrics") {
            return metricsUpTo(tier);
        }
        const std::string value = name == "arch" ? m_variant.environment.arch : m_variant.knob(name);
        argument.under("RUN03").require(
            !value.empty() || m_variant.knobs.contains(name),
            printable(fmt::format("has the placeholder {{{}}}, for which {} has no value", name, m_variant.id)));
        return safe(name, value);
    }

    [[nodiscard]] std::string expanded(const Field& argument, int tier) const
    {
        std::string_view rest = argument.string();
        argument.require(rest.find('\0') == std::string_view::npos, "must not hold a NUL");
        std::string text;
        while (!rest.empty()) {
            const char next = rest.front();
            if (removePrefix(rest, "{{") || removePrefix(rest, "}}")) {
                text += next;
            } else if (next == '{' || next == '}') {
                const std::size_t close = next == '{' ? rest.find('}') : std::string_view::npos;
                argument.under("RUN03").require(close != std::string_view::npos, "has a lone brace; write it twice");
                text += valueOf(rest.substr(1, close - 1), tier, argument);
                rest.remove_prefix(close + 1);
            } else {
                text += next;
                rest.remove_prefix(1);
            }
        }
        return text;
    }

    [[nodiscard]] std::string resolved(const std::string& program) const
    {
        if (contains(program, "/")) {
            return (m_study.folder() / program).lexically_normal();
        }
        const std::optional<Tool> tool = fromWord<Tool>(program);
        const std::optional<fs::path> found = tool ? findTool(*tool) : findProgram(program);
        return found ? normalPath(*found).string() : program;
    }

    [[nodiscard]] PlannedStep planStep(Step step, const Field& field) const
    {
        field.require(field.json().is_array() && !field.json().empty(),
                      "must be a list of a program and its arguments");
        PlannedStep planned{step};
        for (int tier = kHighestTier; tier >= (step == Step::Profile ? 0 : kHighestTier); --tier) {
            Argv argv;
            std::ranges::transform(field.items(), std::back_inserter(argv),
                                   [&](const Field& each) { return expanded(each, tier); });
            field.require(!argv.front().empty(), "must name a program");
            argv.front() = resolved(argv.front());
            std::error_code missing;
            field.require(!isRefused(argv.front()) && !isRefused(fs::canonical(argv.front(), missing)),
                          "must not start a shell, sudo, env or a batch file. Variables belong in environment.env");
            field.require(step != Step::Time || programName(argv.front()) != wordOf(Tool::Ncu),
                          "must not run under ncu, which perturbs timings");
            if (planned.attempts.empty() || planned.attempts.back() != argv) {
                planned.attempts.push_back(std::move(argv));
            }
        }
        return planned;
    }

    const Study& m_study;
    const Variant& m_variant;
    fs::path m_out;
};

std::string describe(const PlannedVariant& variant)
{
    std::string text = fmt::format("\n{}\n", variant.id);
    for (const auto& [name, value] : variant.variables) {
        text += value.empty() ? fmt::format("  unset      {}\n", name)
                              : fmt::format("  set        {}={}\n", name, commandLine({&value, 1}));
    }
    for (const PlannedStep& step : variant.steps) {
        for (const Argv& argv : step.attempts) {
            text += fmt::format("  {:<10} {}{}\n", &argv == &step.attempts.front() ? wordOf(step.step) : "  on error",
                                commandLine(argv), step.hasProgram() ? "" : "    (not found)");
        }
    }
    return text;
}

std::string describe(const RunPlan& plan)
{
    const auto has = [&](Step step) {
        return !plan.variants.empty() && std::ranges::count(plan.variants.front().steps, step, &PlannedStep::step) > 0;
    };
    std::string text = fmt::format("Folder   {}\nResults  {}\nTimeout  {} s for each command\n",
                                   printable(plan.study.folder().native()), printable(plan.out.native()),
                                   static_cast<double>(plan.timeout.count()) / 1000);
    for (const fs::path& source : plan.study.sources) {
        text += fmt::format("Source   {}  {}\n", printable(source.native()),
                            isRegularFile(plan.study.folder() / source)
                                ? orReject(sha256OfFile(plan.study.folder() / source))
                                : "(missing)");
    }
    text += has(Step::Profile) ? "\nncu locks the GPU's clocks while it profiles, unless it has --clock-control none.\n"
                               : "";
    text += has(Step::Time) ? "The first variant is timed again at the end, to show drift.\n" : "";
    text += plan.probes.empty() ? "" : "\nFirst, for the environment\n";
    for (const Probe& probe : plan.probes) {
        text += fmt::format("  {}\n", commandLine(probe.argv));
    }
    for (const PlannedVariant& variant : plan.variants) {
        text += describe(variant);
    }
    return text;
}

Field stepsOf(const Study& study)
{
    const Field run = study.tree.root(kBadStep)["run"];
    run.require(run.exists(), "is missing, so the study has nothing to run");
    for (const auto& [name, argv] : run["steps"].members()) {
        argv.require(fromWord<Step>(name).has_value(), fmt::format("is none of {}", fmt::join(kWords<Step>, ", ")));
    }
    return run["steps"];
}

} // namespace

bool hasRunBlock(const Study& study)
{
    return static_cast<bool>(study.tree.root()["run"]);
}

fs::path suggestedOutput(const Study& study)
{
    fs::path folder = study.folder() / "results";
    for (int number = 2; !isNewOrEmpty(folder); ++number) {
        folder.replace_filename(fmt::format("results-{}", number));
    }
    return folder;
}

Result<RunPlan> planRun(Study study, const fs::path& out)
{
    return orRejection([&] {
        RunPlan plan{std::move(study), normalPath(out.has_filename() ? out : out.parent_path())};
        const Field steps = stepsOf(plan.study);
        const Field timeout = plan.study.tree.root("ST01")["run"]["timeout_s"];
        plan.timeout = std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(
            timeout ? std::min(timeout.positiveNumber(), kLongestTimeoutSeconds) : kDefaultTimeoutSeconds));
        if (plan.study.variants.size() > kMostRunVariants) {
            reject("RUN06", plan.study.file,
                   fmt::format("The study has {} variants, and one run takes {} at most.", plan.study.variants.size(),
                               kMostRunVariants));
        }
        for (const Variant& variant : plan.study.variants) {
            plan.variants.push_back(VariantPlanner(plan.study, variant, plan.out).plan(steps));
        }
        if (plan.out.native().find_first_of("$`\"\\") != std::string::npos) {
            reject("RUN04", plan.out,
                   "The results' path must have none of $ ` \" \\, as nvcc passes it through a shell.");
        }
        if (!isNewOrEmpty(plan.out)) {
            reject("RUN05", plan.out, "The folder for the results must be new or empty.");
        }
        plan.probes = probesFor(plan);
        plan.text = describe(plan);
        plan.digest = sha256Of(plan.text);
        return plan;
    });
}

} // namespace assay::spill
