// An operator as one device runs it: on whole tensors, or on a rank's blocks with the claimed expand.
#pragma once

#include "analysis/plan/simulate/kernels.h"
#include "analysis/plan/simulate/simulate.h"

namespace assay::plan {

// These throw IllegalCall or TooLarge.

/// Replaces the derived inputs with what the prelude makes of the others.
void runPrelude(const Operator& op, Tensors& inputs);
[[nodiscard]] Tensors runWhole(const Call& call, const Tensors& inputs);
/// With `local_shape`, the claim's first output must suit `outputShape`. An expand of another operator does nothing.
[[nodiscard]] Tensors runOnRank(const Call& call, const Claim& claim, const Shape& outputShape, Rank rank,
                                Tensors blocks);

} // namespace assay::plan
