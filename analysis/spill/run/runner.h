// Runs a plan, one process at a time. The results go to a new study, which is saved after each variant, so a run that
// is cancelled leaves all that it finished.
#pragma once

#include "analysis/spill/run/plan.h"

namespace assay::spill {

enum class StepState : std::uint8_t { Running, Done, Skipped, Failed };
constexpr auto wordsOf(StepState /*tag*/)
{
    return wordList("running", "done", "skipped", "failed");
}

struct StepEvent {
    std::string variant;
    Step step = Step::Compile;
    StepState state = StepState::Running;
    std::string detail; ///< the command while it runs, and then why it was skipped or failed
};

struct RunOutcome {
    std::vector<StepEvent> steps; ///< as each ended
    std::size_t failedCount = 0;  ///< of variants
    std::vector<Diagnostic> remarks;
};

/// `consent` is the digest of the plan that the person saw; any other is RUN01. `listener` is called on this thread.
[[nodiscard]] Result<RunOutcome> runPlan(const RunPlan& plan, std::string_view consent, const Progress& progress = {},
                                         const std::function<void(const StepEvent&)>& listener = {});

} // namespace assay::spill
