#include "analysis/plan/simulate/tensor.h"

#include "analysis/plan/simulate/simulate.h"

#include <limits>
#include <numeric>

namespace assay::plan {

namespace {

double identityOf(Reduction reduction)
{
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    switch (reduction) {
    case Reduction::Max:
        return -kInfinity;
    case Reduction::Min:
        return kInfinity;
    case Reduction::Prod:
    case Reduction::All:
        return 1;
    default:
        return 0;
    }
}

/// Takes one of `count` values into the total.
void accumulate(double& total, double value, Reduction reduction, double count)
{
    switch (reduction) {
    case Reduction::Max:
        total = std::max(total, value);
        break;
    case Reduction::Min:
        total = std::min(total, value);
        break;
    case Reduction::Prod:
        total *= value;
        break;
    case Reduction::All:
        total = value == 0 ? 0 : total;
        break;
    default:
        total += reduction == Reduction::Avg ? value / count : value;
    }
}

} // namespace

Tensor filled(Shape shape, double value)
{
    const std::int64_t count = elementCount(shape);
    if (count > kMostSimulatedElements) {
        throw TooLarge();
    }
    return {std::move(shape), std::vector(static_cast<std::size_t>(count), value)};
}

Strides stridesOf(const Shape& shape)
{
    Strides strides(shape.size());
    std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(), std::int64_t{1}, std::multiplies());
    return strides;
}

Strides broadcastStrides(const Shape& shape, std::size_t dimensionCount)
{
    Strides strides = stridesOf(shape);
    for (std::size_t dimension = 0; dimension < shape.size(); ++dimension) {
        strides[dimension] = shape[dimension] == 1 ? 0 : strides[dimension];
    }
    strides.insert(strides.begin(), dimensionCount - shape.size(), 0);
    return strides;
}

std::int64_t offsetOf(const Index& index, const Strides& strides)
{
    return std::inner_product(index.begin(), index.end(), strides.begin(), std::int64_t{0});
}

Tensor strided(const Tensor& source, const Shape& shape, const Strides& strides, std::int64_t start)
{
    Tensor tensor = filled(shape);
    // A row at a time, since an index costs more than an element.
    const std::int64_t width = shape.empty() ? 1 : shape.back();
    const std::int64_t step = shape.empty() ? 0 : strides[shape.size() - 1];
    forEachIndex(Shape(shape.begin(), shape.end() - (shape.empty() ? 0 : 1)), [&](const Index& row, std::int64_t at) {
        const std::int64_t first = start + offsetOf(row, strides);
        for (std::int64_t column = 0; column < width; ++column) {
            tensor.at((at * width) + column) = source.at(first + (column * step));
        }
    });
    return tensor;
}

Tensor broadcastTo(const Tensor& source, const Shape& shape)
{
    return source.shape == shape ? source : strided(source, shape, broadcastStrides(source.shape, shape.size()));
}

Tensor cut(const Tensor& source, const Block& block)
{
    const Strides strides = stridesOf(source.shape);
    return block.shape == source.shape ? source : strided(source, block.shape, strides, offsetOf(block.begin, strides));
}

Tensor permuted(const Tensor& source, std::span<const std::size_t> order)
{
    const Strides old = stridesOf(source.shape);
    Shape shape;
    Strides strides;
    for (const std::size_t dimension : order) {
        shape.push_back(source.shape[dimension]);
        strides.push_back(old[dimension]);
    }
    return strided(source, shape, strides);
}

Tensor reduced(const Tensor& source, const std::vector<bool>& marks, Reduction reduction)
{
    Shape shape = source.shape;
    for (std::size_t dimension = 0; dimension < shape.size(); ++dimension) {
        shape[dimension] = marks[dimension] ? 1 : shape[dimension];
    }
    Tensor totals = filled(shape, identityOf(reduction));
    const Strides strides = broadcastStrides(shape, shape.size());
    const double count = static_cast<double>(source.values.size()) / static_cast<double>(totals.values.size());
    forEachIndex(source.shape, [&](const Index& index, std::int64_t offset) {
        accumulate(totals.at(offsetOf(index, strides)), source.at(offset), reduction, count);
    });
    return totals;
}

Tensor combined(std::span<const Tensor* const> parts, Reduction reduction)
{
    Tensor totals = filled(parts.front()->shape, identityOf(reduction));
    for (const Tensor* part : parts) {
        for (std::size_t offset = 0; offset < totals.values.size(); ++offset) {
            accumulate(totals.values[offset], part->values[offset], reduction, static_cast<double>(parts.size()));
        }
    }
    return totals;
}

} // namespace assay::plan
