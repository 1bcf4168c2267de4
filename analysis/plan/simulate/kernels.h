// What each operator computes on one device, with PyTorch's meaning.
#pragma once

#include "analysis/plan/ops/operator.h"
#include "analysis/plan/simulate/tensor.h"

namespace assay::plan {

using Tensors = std::vector<Tensor>;

/// One call, which has passed resultShapes.
struct Work {
    const Call& call;
    const Tensors& inputs;
    const std::vector<Shape>& shapes; ///< of the results
    /// For causal attention, the row of the whole q at which this one starts. For embedding, the same of the weight,
    /// and then an index outside the block gives zeros.
    std::optional<std::int64_t> firstRow;
};

/// Runs a catalogue operator or einsum on `inputs`, whatever the shapes in `call`. Throws IllegalCall or TooLarge.
[[nodiscard]] Tensors run(Call call, const Tensors& inputs, std::optional<std::int64_t> firstRow = {});

/// Sums, products and functions of the values.
[[nodiscard]] Tensors runArithmetic(const Work& work);
/// Nothing, unless the operator only moves, selects or orders values.
[[nodiscard]] std::optional<Tensors> runMovement(const Work& work);

} // namespace assay::plan
