// From one run to the next: what still holds is carried over, and every prior entry is accounted for.
#pragma once

#include "analysis/llk/review/run.h"

namespace assay::llk {

/// Adds the prior run's entries, with their join records, and its seams and ledger rows, where their citations still
/// hold and the checkers still see the same. They keep their author. It may be repeated, and needs the source tree.
void carryOver(Review& review, const Run& run);

/// A row for each live entry of the prior run.
[[nodiscard]] std::vector<ReconcileRow> proposeReconciliation(const Review& review, const Review& prior,
                                                              const SourceTree* source);

/// Records those proposals, but for a refutation that lacks its evidence. Does nothing without a prior run.
void reconcileAnew(Review& review, const Run& run);

/// A person's match, where the code has changed too much for Assay to make one. The outcome follows from the ranks.
[[nodiscard]] Edit matchPrior(std::string prior, std::string entry);

/// The findings of the audit to which prior entries most likely refer, by the id of the finding.
[[nodiscard]] std::map<std::string, const Entry*, std::less<>> priorEntriesByCandidate(const Run& run);

} // namespace assay::llk
