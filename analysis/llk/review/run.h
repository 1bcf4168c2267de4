// One run: an audit, its review, and what they are checked against. A copy is cheap, and any thread may read it.
#pragma once

#include "analysis/core/progress.h"
#include "analysis/llk/registry.h"
#include "analysis/llk/review/review.h"

namespace assay::llk {

/// Each may be empty.
struct RunFiles {
    std::filesystem::path review;
    std::filesystem::path audit;
    std::filesystem::path source;
    std::filesystem::path prior;    ///< the review of an earlier run
    std::filesystem::path previous; ///< an earlier state of this run's review
};

/// All but the registry may be null.
struct Run {
    RunFiles files;
    std::shared_ptr<const Registry> registry;
    std::shared_ptr<const Audit> audit;
    std::shared_ptr<const SourceTree> source;
    std::shared_ptr<const Review> prior;
    std::shared_ptr<const Review> previous;
    std::shared_ptr<const Review> review;
    std::vector<Diagnostic> problems; ///< inputs that the files name, and that are not there
};

/// What is not given is taken from the review's and the audit's own record of their inputs. `faults` gets all M00s.
[[nodiscard]] Result<Run> openRun(RunFiles files, std::vector<Diagnostic>* faults = nullptr);
/// For an audit that is not in a file.
[[nodiscard]] Result<Run> runOf(std::shared_ptr<const Audit> audit, RunFiles files);

/// A change of a review. It refuses by rejection: see core's field.h.
using Edit = std::function<void(Review&, const Run&)>;

/// The review after the edit, unless that would break a rule that it did not break before.
[[nodiscard]] Result<Review> amend(const Review& review, const Run& run, const Edit& edit);

/// Under a lock: reads the review as it now is on disk, amends it and saves it atomically. If there is no file, it
/// starts from the run's review, or else from a new one.
[[nodiscard]] Result<> commit(Run& run, const Edit& edit);

/// The sources for this architecture. The local ones are probed, and the others are `no` until a reviewer says.
[[nodiscard]] std::vector<SourceStatus> probeSources(const Run& run);
/// What the preflight starts from: the review's own once a reviewer has chosen, and else the prior run's word on those
/// that cannot be probed.
[[nodiscard]] std::vector<SourceStatus> suggestedSources(const Run& run, const Review& review);
/// Needs the audit.
[[nodiscard]] Review newReview(const Run& run);
/// Brings the counts, the bounds and the ledger up to the audit. It only adds.
void alignWithAudit(Review& review, const Run& run);

/// Runs the checkers again on the same facts, with this registry as it now is, and saves the audit. It refuses if a
/// candidate that has a verdict would disappear.
[[nodiscard]] Result<> auditAgain(Run& run, const std::filesystem::path& registry, const Progress& progress = {});

/// `prefix` and 64 random bits, so that two reviewers' records cannot collide.
[[nodiscard]] std::string newId(std::string_view prefix);

} // namespace assay::llk
