#include "analysis/spill/run/runner.h"

#include "analysis/core/io/files.h"
#include "analysis/core/io/process.h"
#include "analysis/core/text.h"
#include "analysis/spill/paths.h"
#include "analysis/spill/read/lines.h"
#include "analysis/spill/read/ncu_page.h"
#include "analysis/spill/read/tools.h"
#include "analysis/spill/run/result_study.h"
#include "analysis/spill/study/statistics.h"

#include <fmt/format.h>

namespace assay::spill {

namespace {

constexpr std::size_t kMostOutputBytes = std::size_t{256} << 20;

std::string_view lastLineOf(std::string_view text)
{
    text = trimmed(text);
    return text.substr(text.rfind('\n') + 1);
}

/// Its first line that speaks of an error, or else its last.
std::string gistOf(const ProcessOutcome& outcome)
{
    const std::string_view said = trimmed(outcome.err).empty() ? outcome.out : outcome.err;
    const std::vector<std::string_view> lines = split(said, '\n');
    const auto error =
        std::ranges::find_if(lines, [](auto line) { return contains(line, "error") || contains(line, kNcuError); });
    const std::string_view gist =
        trimmed(error != lines.end() && !contains(said, "Traceback") ? *error : lastLineOf(said));
    return gist.empty() ? "" : ": " + printable(gist.substr(0, 300));
}

class Runner {
public:
    Runner(const RunPlan& plan, const Progress& progress, const std::function<void(const StepEvent&)>& listener)
        : m_plan(plan)
        , m_progress(progress)
        , m_listener(listener)
        , m_machine(ask(plan.probes, progress))
        , m_results(plan, m_machine)
    {
        m_outcome.remarks = m_machine.remarks;
    }

    RunOutcome run()
    {
        m_results.start();
        for (m_at = 0; m_at < m_plan.variants.size(); ++m_at) {
            runVariant();
            m_results.save();
        }
        checkDrift();
        return std::move(m_outcome);
    }

private:
    /// Nothing if the step is done.
    using Fault = std::optional<std::string>;

    [[nodiscard]] const PlannedVariant& variant() const { return m_plan.variants[m_at]; }

    void tell(Step step, StepState state, std::string detail = {})
    {
        const StepEvent event{variant().id, step, state, std::move(detail)};
        if (state != StepState::Running) {
            m_outcome.steps.push_back(event);
        }
        if (m_listener) {
            m_listener(event);
        }
    }

    void warn(std::string rule, std::string message, Severity severity = Severity::Warning)
    {
        remark(m_outcome.remarks, {std::move(rule), severity, std::move(message), m_plan.study.file});
    }

    Result<ProcessOutcome> start(Step step, const Argv& argv)
    {
        orReject(m_progress.isCancelled() ? cancelled() : Result<>());
        m_progress.report(fmt::format("{}: {}", variant().id, wordOf(step)),
                          static_cast<double>(m_at) / static_cast<double>(m_plan.variants.size()));
        tell(step, StepState::Running, commandLine(argv));
        Result<ProcessOutcome> outcome = runProcess({.argv = argv,
                                                     .folder = m_plan.study.folder(),
                                                     .environment = variant().variables,
                                                     .timeout = m_plan.timeout,
                                                     .outputLimitBytes = kMostOutputBytes},
                                                    m_progress);
        orReject(m_progress.isCancelled() ? cancelled() : Result<>());
        return outcome;
    }

    static Fault faultOf(const Result<ProcessOutcome>& outcome)
    {
        if (!outcome) {
            return outcome.error().message;
        }
        return outcome->succeeded() ? Fault() : outcome->ending() + gistOf(*outcome);
    }

    /// Empty if it is to run.
    [[nodiscard]] std::string whySkipped(const PlannedStep& planned) const
    {
        if (planned.step >= Step::Time && !m_machine.hasGpu) {
            return "there is no GPU";
        }
        if (planned.step == Step::Profile && m_isProfilingDenied) {
            return "ncu has no permission to read the counters";
        }
        const bool isOptional = planned.step != Step::Compile && planned.step != Step::Time;
        return isOptional && !planned.hasProgram() ? fmt::format("{} is not on PATH", printable(planned.attempts[0][0]))
                                                   : "";
    }

    Fault runStatic(const PlannedStep& planned)
    {
        const Result<ProcessOutcome> outcome = start(planned.step, planned.attempts.front());
        if (outcome && planned.step == Step::Compile) {
            m_results.addFile(m_at, Role::Ptxas, outcome->out + outcome->err);
        } else if (outcome && outcome->succeeded()) {
            m_results.addFile(m_at, planned.step == Step::Sass ? Role::Sass : Role::Resources, outcome->out);
        }
        return faultOf(outcome);
    }

    Fault runTime(const PlannedStep& planned, bool isRepeat)
    {
        const Result<ProcessOutcome> outcome = start(Step::Time, planned.attempts.front());
        if (Fault fault = faultOf(outcome)) {
            return fault;
        }
        const std::string_view line = lastLineOf(outcome->out);
        const Result<Timings> timings = parseTimings(line, {});
        if (!timings) {
            return "its last line is not the JSON of timings. " + timings.error().message;
        }
        if (m_at == 0) {
            (isRepeat ? m_repeated : m_first) = timings->samplesUs;
        }
        if (!isRepeat) {
            m_results.addTimings(m_at, line);
        }
        return std::nullopt;
    }

    Fault runProfile(const PlannedStep& planned)
    {
        Result<ProcessOutcome> outcome;
        const auto says = [&](std::string_view sign) {
            return outcome && (contains(outcome->out, sign) || contains(outcome->err, sign));
        };
        for (const Argv& argv : planned.attempts) {
            outcome = start(Step::Profile, argv);
            m_isProfilingDenied = says(kPermissionError);
            if (m_isProfilingDenied || !says(kNcuError)) {
                break;
            }
        }
        if (outcome) {
            m_results.addFile(m_at, Role::Ncu, m_isProfilingDenied ? outcome->out + outcome->err : outcome->out);
        }
        if (m_isProfilingDenied) {
            warn("ncu_permission", whyNoLaunches(kPermissionError, {}).value().message);
        }
        return m_isProfilingDenied ? Fault() : faultOf(outcome);
    }

    Fault runStep(const PlannedStep& planned)
    {
        if (planned.step == Step::Time) {
            return runTime(planned, false);
        }
        return planned.step == Step::Profile ? runProfile(planned) : runStatic(planned);
    }

    void runVariant()
    {
        orReject(makeFolder(variant().out / kCacheFolderName));
        for (const PlannedStep& planned : variant().steps) {
            const Fault fault = whySkipped(planned).empty() ? runStep(planned) : Fault();
            if (fault) {
                const std::string failed = fmt::format("The step {} failed: {}", wordOf(planned.step), *fault);
                tell(planned.step, StepState::Failed, *fault);
                warn("failed", fmt::format("{}: {}", variant().id, failed));
                m_results.markFailed(m_at, failed);
                ++m_outcome.failedCount;
                break;
            }
            const std::string why = whySkipped(planned);
            tell(planned.step, why.empty() ? StepState::Done : StepState::Skipped, why);
            if (!why.empty()) {
                warn("skipped", fmt::format("The step {} was skipped, as {}.", wordOf(planned.step), why),
                     Severity::Note);
            }
        }
        m_results.addProducts(m_at);
    }

    void checkDrift()
    {
        m_at = 0;
        if (m_first.empty()) {
            return;
        }
        const Fault fault = runTime(*std::ranges::find(variant().steps, Step::Time, &PlannedStep::step), true);
        tell(Step::Time, fault ? StepState::Failed : StepState::Done, fault.value_or("repeated"));
        if (fault || std::min(m_first.size(), m_repeated.size()) < kFewestSamples) {
            warn("drift_unchecked",
                 "The first variant's time could not be compared with its repeat, so drift is unknown.");
            return;
        }
        const Ratio ratio = ratioOf(summarise(m_first), summarise(m_repeated), kPairZ);
        if (ratio.speed() == Speed::Slower || ratio.speed() == Speed::Faster) {
            warn("session_drift",
                 fmt::format(
                     "At the end, the first variant took {:.3f} times as long, so no timings of this run are compared.",
                     ratio.estimate));
            m_results.markDrift();
            m_results.save();
        }
    }

    const RunPlan& m_plan;
    const Progress& m_progress;
    const std::function<void(const StepEvent&)>& m_listener;
    Machine m_machine;
    ResultStudy m_results;
    RunOutcome m_outcome;
    VariantId m_at = 0;
    bool m_isProfilingDenied = false;
    std::vector<double> m_first; ///< the first variant's timings
    std::vector<double> m_repeated;
};

} // namespace

Result<RunOutcome> runPlan(const RunPlan& plan, std::string_view consent, const Progress& progress,
                           const std::function<void(const StepEvent&)>& listener)
{
    if (consent.empty()) {
        return failure(
            "RUN01", plan.study.file,
            "Running needs your consent. Read the commands with --dry-run, and give its digest with --consent.");
    }
    // The window may have shown the plan long ago, so it is made again.
    const Result<RunPlan> current =
        readStudy(plan.study.file).and_then([&](Study study) { return planRun(std::move(study), plan.out); });
    if (!current) {
        return Failure(current.error());
    }
    if (lowerCased(consent) != current->digest) {
        return failure("RUN01", plan.study.file,
                       "The consent is for another plan: a command, program, variable, source or folder differs. Read "
                       "the plan again.");
    }
    progress.report("Asking the tools their versions");
    return orRejection([&] { return Runner(*current, progress, listener).run(); });
}

} // namespace assay::spill
