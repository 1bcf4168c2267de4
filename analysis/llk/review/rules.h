// Rules M01 to M20: the JOIN may add and escalate, but nothing is dropped, reworded or lowered in silence.
// M00 is the reader's, apart from the architecture.
#pragma once

#include "analysis/llk/review/run.h"

namespace assay::llk {

struct RuleCheck {
    std::vector<Diagnostic> violations;
    /// Rules that lack an input, and caveats.
    std::vector<Diagnostic> notes;
    bool comparedWithPrevious = false;

    /// Whether M01 to M05 were checked, and hold.
    [[nodiscard]] bool provesNothingLost() const;
    [[nodiscard]] std::vector<Diagnostic> all() const;
};

/// `previous` may be null.
[[nodiscard]] RuleCheck checkRules(const Review& review, const Run& run, const Review* previous);

/// Those that it lists or has a finding in, sorted.
[[nodiscard]] Texts filesOf(const Audit& audit);
/// Keeps M16, after a bound has been added.
void reopenBoundedClasses(Review& review);

} // namespace assay::llk
