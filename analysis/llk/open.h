// Opening whichever file of a run a person names.
#pragma once

#include "analysis/llk/check/run_audit.h"
#include "analysis/llk/review/run.h"

namespace assay::llk {

/// Whether it is a review, an audit or a fact base.
[[nodiscard]] bool isRunFile(const std::filesystem::path& path);
/// Any of the three, or their folder; a fact base is audited. `files` gives the other inputs, and `faults` gets all
/// M00s.
[[nodiscard]] Result<Run> openAny(const std::filesystem::path& named, RunFiles files = {},
                                  const Progress& progress = {}, std::vector<Diagnostic>* faults = nullptr);
/// Fails if the run has none.
[[nodiscard]] Result<Run> withAudit(Run run);

/// The same run with its review, if it has none and the usual file beside its audit is a review of that audit.
[[nodiscard]] Run withItsReview(Run run);

/// The file itself, or in a folder the first review, audit or fact base that has its usual name.
[[nodiscard]] std::optional<std::filesystem::path> runFileAt(const std::filesystem::path& path);
/// The files whose name differs from this one's only in the architecture.
[[nodiscard]] std::vector<std::filesystem::path> siblingsOf(const std::filesystem::path& file, Arch arch);
/// The usual name, with a number if that is taken.
[[nodiscard]] std::filesystem::path freeReviewFile(const std::filesystem::path& folder, Arch arch);

/// With the review, source tree and prior run of `files`. A new place for the review must be free, and an audit that
/// has no file yet is saved beside it.
[[nodiscard]] Result<Run> moveRun(const Run& run, RunFiles files);

/// At least one of the tree, the log and the facts must be given. With facts, the tree is not parsed.
struct NewRun {
    Arch arch = Arch::Wormhole;
    std::filesystem::path tree;
    std::filesystem::path log;
    std::filesystem::path facts;
    std::filesystem::path hardware;
    std::string base;
    AuditOptions options;
    std::filesystem::path prior;
    std::filesystem::path folder;
    bool usesCache = true;
    bool goesOnByHand = false; ///< if extraction fails, which the audit then says
};

/// Extracts and audits into the folder, and starts a review there that waits for its preflight. Returns its file.
[[nodiscard]] Result<std::filesystem::path> prepareRun(const NewRun& request, const Progress& progress = {});

} // namespace assay::llk
