#include "analysis/core/text.h"
#include "analysis/spill/run/runner.h"
#include "analysis/spill/study/analysis.h"
#include "tests/support/catch.h"
#include "tests/support/spill.h"

#include <thread>

namespace assay::spill {

using namespace test;
namespace fs = std::filesystem;

namespace {

struct Rig : Scratch {
    Rig()
    {
        stubs.add("compile",
                  fmt::format("printf '\\177ELF%s' \"$1\" >\"$2/k.cubin\"\ncat >&2 <<END\n{}END", ptxasEntry("k", 40)));
    }

    Result<RunPlan> plan(std::string_view steps, std::string_view more = {})
    {
        return planRun(
            readStudy(writeCapStudy(*this, fmt::format(R"(, "run": {{"steps": {{{}}}{}}})", steps, more))).value(),
            *this / "out");
    }

    RunOutcome run(std::string_view steps, std::string_view more = {})
    {
        const RunPlan made = plan(steps, more).value();
        return runPlan(made, made.digest).value();
    }

    [[nodiscard]] AnalysisPtr results() const { return analyseFile(*this / "out").value(); }

    /// Of the process whose id a stub has written. One that nobody has reaped yet is over all the same.
    [[nodiscard]] bool hasEnded(std::string_view pidFile) const
    {
        const fs::path status = fs::path("/proc") / trimmed(contentOf(*this / pidFile)) / "exe";
        for (int tries = 0; tries < 500 && fs::exists(status); ++tries) {
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
        return !fs::exists(status);
    }

    StubPrograms stubs{*this};
};

constexpr std::string_view kCompile = R"("compile": ["compile", "{maxrregcount}", "{out}"])";

bool has(const RunOutcome& outcome, std::string_view rule)
{
    return std::ranges::count(outcome.remarks, rule, &Diagnostic::rule) > 0;
}

} // namespace

TEST_CASE("A run is refused before anything starts", "[spill][runner]")
{
    Rig rig;
    fs::create_symlink("/bin/sh", rig / "bin/harmless");
    const auto [steps, rule] =
        GENERATE(table<std::string, std::string>({{R"("compile": "compile")", "RUN02"},
                                                  {R"("compile": [])", "RUN02"},
                                                  {R"("compile": ["compile", 1])", "RUN02"},
                                                  {R"("link": ["compile"])", "RUN02"},
                                                  {R"("compile": ["/bin/bash", "x"])", "RUN02"},
                                                  {R"("compile": ["harmless"])", "RUN02"},
                                                  {R"("compile": ["env", "compile"])", "RUN02"},
                                                  {R"("compile": ["sudo"])", "RUN02"},
                                                  {R"("compile": ["make.BAT"])", "RUN02"},
                                                  {R"("time": ["ncu", "bench"])", "RUN02"},
                                                  {R"("compile": ["compile", "{nothing}"])", "RUN03"},
                                                  {R"("compile": ["compile", "{id"])", "RUN03"}}));
    CAPTURE(steps);
    CHECK(rig.plan(steps).error().rule == rule);
    CHECK_FALSE(fs::exists(rig / "out"));
}

TEST_CASE("Unsafe values, a used folder and too many variants are refused", "[spill][runner]")
{
    Rig rig;
    const auto ruleFor = [&](const std::string& variants) {
        const std::string text = fmt::format(R"({{"schema": "assay.spill-study/1", "name": "n", "environment": {{}},
            "defaults": {{"kernel": "k", "workload": "w", "backend": "cuda", "knobs": {{"n": 1}}}}, "variants": [{}],
            "run": {{"steps": {{"compile": ["compile", "-DN={{n}}"]}}}}}})",
                                             variants);
        return planRun(parseStudy(text, rig / "study.json").value(), rig / "out").error().rule;
    };
    CHECK(ruleFor(R"({"id": "../a"})") == "RUN04");
    CHECK(ruleFor(R"({"id": "a", "knobs": {"n": "a b"}})") == "RUN04");
    CHECK(ruleFor(R"({"id": "a", "environment": {"arch": "-x"}})") == "RUN04");
    std::string many = R"({"id": "last"})";
    for (int at = 0; at < 1024; ++at) {
        many += fmt::format(R"(, {{"id": "v{}"}})", at);
    }
    CHECK(ruleFor(many) == "RUN06");
    rig.write("out/old.txt", "");
    CHECK(ruleFor(R"({"id": "a"})") == "RUN05");
}

TEST_CASE("Consent is for one plan, with its sources", "[spill][runner]")
{
    Rig rig;
    rig.write("study/k.cu", "first");
    const RunPlan plan = rig.plan(R"("compile": ["compile", "{{{id}}}", "{out}", "k.cu"])").value();
    CHECK(plan.variants[0].steps[0].attempts[0] ==
          Argv{rig / "bin/compile", "{cap128}", rig / "out/variants/cap128", "k.cu"});
    CHECK(runPlan(plan, "").error().rule == "RUN01");
    CHECK(runPlan(plan, std::string(64, '0')).error().rule == "RUN01");
    rig.write("study/k.cu", "second");
    CHECK(runPlan(plan, plan.digest).error().rule == "RUN01");
    CHECK_FALSE(fs::exists(rig / "out"));
}

TEST_CASE("Without a GPU the static study stands, and holds none of the earlier timings", "[spill][runner]")
{
    Rig rig;
    rig.stubs.add("nvcc", "echo 'Cuda compilation tools, release 13.1, V13.1.80'");
    const RunOutcome outcome =
        rig.run(fmt::format(R"({}, "sass": ["cuobjdump"], "time": ["bench"], "profile": ["ncu"])", kCompile));
    CHECK(std::ranges::count(outcome.steps, StepState::Skipped, &StepEvent::state) == 9);
    const AnalysisPtr results = rig.results();
    CHECK(results->admittedCount() == 3);
    CHECK(results->variants[2].measures.regs == 40);
    CHECK(results->variants[2].timing.verdict == TimingState::Untimed);
    CHECK(results->study.variants[0].environment.cuda == "13.1.80");
    CHECK(results->study.variants[0].binarySha256 != results->study.variants[1].binarySha256);
}

TEST_CASE("A full run times, retries the profile with fewer metrics, and notices drift", "[spill][runner]")
{
    Rig rig;
    const bool drifts = GENERATE(false, true);
    rig.stubs.addGpu();
    rig.stubs.add("bench", fmt::format(R"([ "$LC_ALL" = C ] && [ -d "$TRITON_CACHE_DIR" ] && ! read -r _ || exit 9
echo noise; [ -e "$1/seen" ] && echo '{}' || echo '{}'; touch "$1/seen")",
                                       timingsJson(drifts ? 120 : 100), timingsJson(100)));
    rig.stubs.add(
        "ncu",
        fmt::format(
            R"(case "$*" in --version) echo 'Version 2025.4.1.0 (build 1)';; --query*) echo launch__registers_per_thread;;
*gpu__time*) echo '==ERROR== No such metric'; exit 1;; *) cat '{}';; esac)",
            rig.write("page.csv", rawPage("k", 40, 0)).string()));
    const RunOutcome outcome =
        rig.run(fmt::format(R"({}, "time": ["bench", "{{out}}"], "profile": ["ncu", "{{metrics}}"])", kCompile));
    CHECK(outcome.failedCount == 0);
    CHECK(has(outcome, "metric_unlisted"));
    CHECK_FALSE(has(outcome, "drift_unchecked"));
    CHECK(has(outcome, "session_drift") == drifts);
    const AnalysisPtr results = rig.results();
    CHECK(results->variants[1].provenance.verdict == Provenance::Verified);
    CHECK(results->variants[1].timing.verdict == (drifts ? TimingState::Drift : TimingState::Ok));
    const Environment& environment = results->study.variants[1].environment;
    CHECK(std::tie(environment.gpu, environment.driver, environment.ncu) ==
          std::tie("Synthetic GPU", "590.44", "2025.4.1"));
}

TEST_CASE("A lack of permission stops profiling, and nothing else", "[spill][runner]")
{
    Rig rig;
    rig.stubs.addGpu();
    rig.stubs.add("profiler", "echo x >>calls; echo '==ERROR== ERR_NVGPUCTRPERM'; exit 1");
    const RunOutcome outcome = rig.run(fmt::format(R"({}, "profile": ["profiler", "{{metrics}}"])", kCompile));
    CHECK(has(outcome, "ncu_permission"));
    CHECK(contentOf(rig / "study/calls") == "x\n");
    CHECK(rig.results()->admittedCount() == 3);
}

TEST_CASE("A failure or a timeout fails one variant, ends its children, and the next runs", "[spill][runner]")
{
    Rig rig;
    rig.stubs.add(
        "moody",
        fmt::format(
            R"(case $1 in 128) echo 'k.cu(3): error: no' >&2; exit 2;; 64) sleep 60 & echo $! >child; wait;; esac
exec '{}' "$@")",
            (rig / "bin/compile").string()));
    CHECK(rig.run(R"("compile": ["moody", "{maxrregcount}", "{out}"])", R"(, "timeout_s": 1.5)").failedCount == 2);
    const AnalysisPtr results = rig.results();
    CHECK(results->study.variants[0].failed == "The step compile failed: exited with status 2: k.cu(3): error: no");
    CHECK(results->study.variants[1].failed == "The step compile failed: timed out");
    CHECK(results->variants[2].isAdmitted());
    CHECK(rig.hasEnded("study/child"));
}

TEST_CASE("Cancelling ends the step's children and keeps the variants that finished", "[spill][runner]")
{
    Rig rig;
    rig.stubs.add("slow", fmt::format(R"([ $1 = 64 ] && {{ sleep 60 & echo $! >pid; mv pid child; wait; }}
exec '{}' "$@")",
                                      (rig / "bin/compile").string()));
    const RunPlan plan = rig.plan(R"("compile": ["slow", "{maxrregcount}", "{out}"])").value();
    std::stop_source stop;
    const std::jthread canceller([&](const std::stop_token& done) {
        while (!done.stop_requested() && !fs::exists(rig / "study/child")) {
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }
        stop.request_stop();
    });
    CHECK(runPlan(plan, plan.digest, Progress(stop.get_token())).error().rule == kCancelled);
    CHECK(rig.hasEnded("study/child"));
    CHECK(rig.results()->admittedCount() == 1);
}

} // namespace assay::spill
