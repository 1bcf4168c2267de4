// Dense float64 tensors in row-major order. Indices and truth values are numbers too.
#pragma once

#include "analysis/plan/layout/layout.h"

#include <exception>

namespace assay::plan {

/// Thrown in place of making a tensor above kMostSimulatedElements. The simulator turns it into a verdict.
struct TooLarge : std::exception {};

/// How far apart in memory the neighbours along each dimension are.
using Strides = std::vector<std::int64_t>;

struct Tensor {
    Shape shape;
    std::vector<double> values;

    [[nodiscard]] double& at(std::int64_t offset) { return values[static_cast<std::size_t>(offset)]; }
    [[nodiscard]] double at(std::int64_t offset) const { return values[static_cast<std::size_t>(offset)]; }
};

[[nodiscard]] Tensor filled(Shape shape, double value = 0);
[[nodiscard]] Strides stridesOf(const Shape& shape);
/// Those with which `shape` is read as if it had `dimensionCount` dimensions: 0 wherever it is broadcast.
[[nodiscard]] Strides broadcastStrides(const Shape& shape, std::size_t dimensionCount);
[[nodiscard]] std::int64_t offsetOf(const Index& index, const Strides& strides);

/// Calls `visit(index, offset)` for each element, in order.
void forEachIndex(const Shape& shape, const auto& visit)
{
    Index index(shape.size());
    for (std::int64_t offset = 0, count = elementCount(shape); offset < count; ++offset) {
        visit(std::as_const(index), offset);
        for (std::size_t dimension = shape.size(); dimension-- > 0; index[dimension] = 0) {
            if (++index[dimension] < shape[dimension]) {
                break;
            }
        }
    }
}

/// A tensor whose elements are `valueAt(index)`.
Tensor generated(const Shape& shape, const auto& valueAt)
{
    Tensor tensor = filled(shape);
    forEachIndex(shape, [&](const Index& index, std::int64_t offset) { tensor.at(offset) = valueAt(index); });
    return tensor;
}

/// A copy of what lies in `source` from `start` on, at those strides.
[[nodiscard]] Tensor strided(const Tensor& source, const Shape& shape, const Strides& strides, std::int64_t start = 0);
[[nodiscard]] Tensor broadcastTo(const Tensor& source, const Shape& shape);
[[nodiscard]] Tensor cut(const Tensor& source, const Block& block);
/// Dimension d of the result is dimension `order[d]` of the source.
[[nodiscard]] Tensor permuted(const Tensor& source, std::span<const std::size_t> order);

/// Over the marked dimensions, which keep size 1.
[[nodiscard]] Tensor reduced(const Tensor& source, const std::vector<bool>& marks, Reduction reduction);
/// Element by element, over tensors of one shape.
[[nodiscard]] Tensor combined(std::span<const Tensor* const> parts, Reduction reduction);

} // namespace assay::plan
