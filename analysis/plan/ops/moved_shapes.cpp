#include "analysis/plan/ops/arguments.h"
#include "analysis/plan/ops/result_shapes.h"
#include "analysis/plan/ops/shape_checks.h"

#include <algorithm>
#include <cassert>
#include <numeric>

namespace assay::plan {

namespace {

std::vector<std::int64_t> listPerDimension(const Call& call, std::string_view name)
{
    std::vector<std::int64_t> numbers = listOf(call, name);
    if (numbers.size() != call.shapes[0].size()) {
        refuseCall(name, fmt::format("{} numbers, one a dimension", call.shapes[0].size()), listText(numbers));
    }
    return numbers;
}

std::size_t resultCount(std::int64_t count)
{
    if (count > kMostTensors) {
        refuseCall("the number of results", fmt::format("at most {}", kMostTensors), std::to_string(count));
    }
    return static_cast<std::size_t>(count);
}

Shape permuted(const Call& call)
{
    Shape shape;
    for (const std::size_t dimension : permutationOf(call)) {
        shape.push_back(call.shapes[0][dimension]);
    }
    return shape;
}

Shape unsqueeze(const Call& call)
{
    Shape shape = call.shapes[0];
    shape.insert(shape.begin() + static_cast<std::ptrdiff_t>(dimensionOf(call, "dim", 1)), 1);
    return shape;
}

Shape reshape(const Call& call)
{
    const std::int64_t count = elementCount(call.shapes[0]);
    Shape shape = listOf(call, "shape");
    const auto open = std::ranges::find(shape, -1);
    if (open != shape.end()) {
        *open = 1;
    }
    const bool isPositive = std::ranges::all_of(shape, [](std::int64_t size) { return size > 0; });
    if (isPositive && open != shape.end()) {
        *open = count / elementCount(shape);
    }
    if (!isPositive || elementCount(shape) != count) {
        refuseCall("shape", fmt::format("one of {} elements", count), listText(listOf(call, "shape")));
    }
    return shape;
}

Shape expand(const Call& call)
{
    const Shape& x = call.shapes[0];
    Shape shape = listOf(call, "shape");
    if (shape.size() >= x.size()) {
        const std::span kept = std::span(shape).last(x.size());
        std::ranges::transform(x, kept, kept.begin(),
                               [](std::int64_t size, std::int64_t wanted) { return wanted == -1 ? size : wanted; });
    }
    expectBroadcast(call, 0, shape);
    return shape;
}

Shape concat(const Call& call)
{
    const std::size_t dimension = dimensionOf(call);
    const Shape others = resized(call.shapes[0], dimension, 0);
    Shape total = others;
    for (std::size_t input = 0; input < call.shapes.size(); ++input) {
        const Shape& shape = call.shapes[input];
        expectShape(call, input, shape.size() == others.size() && resized(shape, dimension, 0) == others,
                    fmt::format("{} outside dimension {}", listText(call.shapes[0]), dimension));
        total[dimension] += shape[dimension];
    }
    return total;
}

Shapes splitUp(const Call& call)
{
    const std::size_t dimension = dimensionOf(call);
    const std::int64_t size = call.shapes[0][dimension];
    std::vector<std::int64_t> sizes = listOf(call, "sections");
    if (std::holds_alternative<std::int64_t>(*call.attribute("sections"))) {
        const std::int64_t each = integerOf(call, "sections", 1);
        sizes.assign(resultCount((size + each - 1) / each), each);
        sizes.back() = size - (each * (std::ssize(sizes) - 1));
    } else if (std::reduce(sizes.begin(), sizes.end()) != size) {
        refuseCall("sections", fmt::format("sizes that add up to {}", size), listText(sizes));
    }
    Shapes shapes(resultCount(std::ssize(sizes)));
    std::ranges::transform(sizes, shapes.begin(),
                           [&](std::int64_t part) { return resized(call.shapes[0], dimension, part); });
    return shapes;
}

Shape slice(const Call& call)
{
    const Index begin = listPerDimension(call, "begin");
    const Index end = listPerDimension(call, "end");
    Shape shape = call.shapes[0];
    for (std::size_t dimension = 0; dimension < shape.size(); ++dimension) {
        if (begin[dimension] < 0 || begin[dimension] >= end[dimension] || end[dimension] > shape[dimension]) {
            refuseCall(fmt::format("the bounds of dimension {}", dimension),
                       fmt::format("0 <= begin < end <= {}", shape[dimension]),
                       fmt::format("{} and {}", begin[dimension], end[dimension]));
        }
        shape[dimension] = end[dimension] - begin[dimension];
    }
    return shape;
}

Shape padded(const Call& call)
{
    Shape shape = call.shapes[0];
    std::ranges::transform(shape, paddingOf(call), shape.begin(),
                           [](std::int64_t size, const auto& pad) { return size + pad.first + pad.second; });
    return shape;
}

Shape tiled(const Call& call)
{
    Shape shape = listPerDimension(call, "reps");
    std::ranges::transform(shape, call.shapes[0], shape.begin(), std::multiplies());
    return shape;
}

Shape repeated(const Call& call)
{
    const Shape& x = call.shapes[0];
    const std::int64_t repeats = integerOf(call, "repeats", 1);
    if (isNull(call, "dim")) {
        return {elementCount(Shape{elementCount(x), repeats})};
    }
    return resized(x, dimensionOf(call), x[dimensionOf(call)] * repeats);
}

/// The index of gather or scatter may be no larger than `input`, outside the dimension `spared`.
void expectIndexWithin(const Call& call, std::size_t input, std::optional<std::size_t> spared)
{
    const Shape& index = call.shapes[1];
    const Shape& bound = call.shapes[input];
    expectShape(call, 1, index.size() == bound.size(), fmt::format("of {} dimensions", bound.size()));
    for (std::size_t dimension = 0; dimension < index.size(); ++dimension) {
        expectShape(call, 1, dimension == spared || index[dimension] <= bound[dimension],
                    fmt::format("at most {} in dimension {}", bound[dimension], dimension));
    }
}

Shape gatherNd(const Call& call)
{
    const Shape& x = call.shapes[0];
    const Shape& index = call.shapes[1];
    expectShape(call, 1, !index.empty() && index.back() <= std::ssize(x), fmt::format("[…, K <= {}]", x.size()));
    return joined(leading(index, 1), std::span(x).subspan(static_cast<std::size_t>(index.back())));
}

} // namespace

Shapes movedShapes(const Call& call)
{
    const Shape& x = call.shapes[0];
    switch (call.op->family) {
    case Family::Permute:
    case Family::Transpose:
        return {permuted(call)};
    case Family::Unsqueeze:
        return {unsqueeze(call)};
    case Family::Squeeze:
        return {without(x, squeezedDimensions(call), false)};
    case Family::Reshape:
        return {reshape(call)};
    case Family::Expand:
        return {expand(call)};
    case Family::Concat:
        return {concat(call)};
    case Family::Split:
        return splitUp(call);
    case Family::Unbind:
        return Shapes(resultCount(x[dimensionOf(call)]), withoutDim(call, false)); // NOLINT(*-braced-init-list)
    case Family::Slice:
        return {slice(call)};
    case Family::Pad:
        return {padded(call)};
    case Family::Tile:
        return {tiled(call)};
    case Family::Repeat:
        return {repeated(call)};
    case Family::IndexSelect:
        expectShape(call, 1, call.shapes[1].size() == 1, "[n]");
        return {resized(x, dimensionOf(call), call.shapes[1][0])};
    case Family::Gather:
        expectIndexWithin(call, 0, dimensionOf(call));
        return {call.shapes[1]};
    case Family::Scatter:
        expectIndexWithin(call, 0, dimensionOf(call));
        expectIndexWithin(call, 2, std::nullopt);
        return {x};
    case Family::GatherNd:
        return {gatherNd(call)};
    default:
        assert(call.op->family == Family::Embedding);
        expectShape(call, 1, call.shapes[1].size() == 2, "[v, e]");
        return {joined(x, std::span(call.shapes[1]).last(1))};
    }
}

} // namespace assay::plan
