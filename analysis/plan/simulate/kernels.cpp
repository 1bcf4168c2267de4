#include "analysis/plan/simulate/kernels.h"

#include "analysis/plan/ops/arguments.h"
#include "analysis/plan/ops/result_shapes.h"

namespace assay::plan {

Tensors run(Call call, const Tensors& inputs, std::optional<std::int64_t> firstRow)
{
    call.shapes.clear();
    for (const Tensor& input : inputs) {
        call.shapes.push_back(input.shape);
    }
    const std::vector<Shape> shapes = checkedResultShapes(call);
    const Work work{call, inputs, shapes, firstRow};
    std::optional<Tensors> moved = runMovement(work);
    return moved ? std::move(*moved) : runArithmetic(work);
}

} // namespace assay::plan
