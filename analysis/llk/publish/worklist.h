// What a reviewer goes through: the candidates, the sites that people added, and those of the last run that are due
// again.
#pragma once

#include "analysis/llk/facts/fact_base.h"
#include "analysis/llk/review/run.h"
#include "analysis/llk/review/standing.h"

namespace assay::llk {

/// It points into its run.
struct WorkItem {
    std::string key; ///< the candidate's id, or else the entry's
    HazardClass hazard = HazardClass::Mmio;
    Site site;
    const Finding* finding = nullptr;
    const Entry* entry = nullptr; ///< null until it has a verdict
    const Entry* prior = nullptr; ///< the last run's, if that was not carried over
    std::optional<Verdict> effective;
    bool isStale = false; ///< its entry cites lines that have changed

    [[nodiscard]] bool isDue() const { return entry == nullptr || isStale; }
    [[nodiscard]] bool isFlagged() const { return effective && rankOf(*effective) > 0; }
    /// "open", "stale", or the verdict with what raised it.
    [[nodiscard]] std::string state() const;
    /// The same checker says the same of both, in the same function.
    [[nodiscard]] bool isLike(const WorkItem& other) const;
};

/// A run with its indexes. It never changes.
class RunState {
public:
    /// The run needs its audit.
    explicit RunState(Run opened);
    RunState(const RunState&) = delete;
    RunState& operator=(const RunState&) = delete;

    const Run run;
    const Audit& audit;
    /// An empty one stands in until the run has its own.
    const std::shared_ptr<const Review> review;
    const Standing standing;
    /// By class, then in the audit's order.
    const std::vector<WorkItem> items;

    [[nodiscard]] bool hasProceeded() const { return review->preflight.choice.has_value(); }
    /// Null if there is none.
    [[nodiscard]] const WorkItem* item(std::string_view key) const;
    /// Those proposed, then those that people added.
    [[nodiscard]] std::vector<Seam> seams() const;
    /// The live ones, those that need attention first.
    [[nodiscard]] std::vector<const Join*> annotations() const;
    /// In an exhaustive run, the entries that a second person must check or, if SAFE by a document, may.
    [[nodiscard]] std::vector<const Entry*> secondChecks() const;
};

/// Stands in for a source file that is not at hand: what is known of each line, on that line. `facts` may be null.
[[nodiscard]] std::string factListing(const Audit& audit, const FactBase* facts, const std::string& file);

} // namespace assay::llk
