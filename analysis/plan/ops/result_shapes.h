// Whether a call is legal on one device, and the shapes of its results. It knows nothing of labels or meshes, so the
// derivation and the simulator can both ask it.
#pragma once

#include "analysis/plan/ops/operator.h"

namespace assay::plan {

inline constexpr std::int64_t kMostTensors = 4096;

/// The error has rule L03.
[[nodiscard]] Result<std::vector<Shape>> resultShapes(const Call& call);
/// The same, but it throws IllegalCall.
[[nodiscard]] std::vector<Shape> checkedResultShapes(const Call& call);

/// The shapes of matmul's operands as stacks of matrices: after any transposition, and with a vector made a matrix.
[[nodiscard]] std::pair<Shape, Shape> matrixShapes(const Call& call);

} // namespace assay::plan
