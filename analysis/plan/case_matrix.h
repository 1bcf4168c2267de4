// Sharding cases as the explorer presents them.
#pragma once

#include "analysis/core/matrix.h"
#include "analysis/plan/cases.h"

namespace assay::plan {

/// A row for each case, and a column for each tensor and for the verdict. With the scenarios of a plan, a last column
/// says which cases it has, and offers the others.
[[nodiscard]] Matrix matrixOf(const Call& call, std::vector<Case> cases, std::optional<std::vector<Claim>> scenarios);

/// The one to show first: a disproved one, or else one that uses the most mesh axes, each on a dimension of its own.
[[nodiscard]] const Case& mostTelling(std::span<const Case> cases);

/// The verdict in a sentence or two. `isOwnClaim` says that the outputs were the user's.
[[nodiscard]] std::string explain(const Assessment& assessment, bool isOwnClaim);

} // namespace assay::plan
