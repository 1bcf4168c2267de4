#include "analysis/plan/ops/shape_checks.h"

#include "analysis/plan/ops/arguments.h"

#include <algorithm>

namespace assay::plan {

namespace {

bool broadcastsTo(const Shape& shape, const Shape& target)
{
    return shape.size() <= target.size() &&
           std::equal(shape.rbegin(), shape.rend(), target.rbegin(),
                      [](std::int64_t size, std::int64_t wanted) { return size == wanted || size == 1; });
}

} // namespace

void expectShape(const Call& call, std::size_t input, bool isRight, std::string_view expected)
{
    if (!isRight) {
        refuseCall("the shape of " + call.inputName(input), expected, listText(call.shapes[input]));
    }
}

void expectBroadcast(const Call& call, std::size_t input, const Shape& target)
{
    if (input < call.shapes.size()) {
        expectShape(call, input, broadcastsTo(call.shapes[input], target), "broadcastable to " + listText(target));
    }
}

Shape resized(Shape shape, std::size_t dimension, std::int64_t size)
{
    shape[dimension] = size;
    return shape;
}

Shape without(const Shape& shape, const std::vector<bool>& marks, bool keepsDimensions)
{
    Shape rest;
    for (std::size_t dimension = 0; dimension < shape.size(); ++dimension) {
        if (!marks[dimension] || keepsDimensions) {
            rest.push_back(marks[dimension] ? 1 : shape[dimension]);
        }
    }
    return rest;
}

Shape withoutDim(const Call& call, bool keepsDimension)
{
    std::vector<bool> marks(call.shapes[0].size());
    marks[dimensionOf(call)] = true;
    return without(call.shapes[0], marks, keepsDimension);
}

Shape broadcastShape(std::span<const Shape> shapes)
{
    Shape common;
    for (const Shape& shape : shapes) {
        common.insert(common.begin(), std::max(common.size(), shape.size()) - common.size(), 1);
        const std::span shared = std::span(common).last(shape.size());
        std::ranges::transform(shape, shared, shared.begin(),
                               [](std::int64_t a, std::int64_t b) { return std::max(a, b); });
    }
    if (!std::ranges::all_of(shapes, [&](const Shape& shape) { return broadcastsTo(shape, common); })) {
        refuseCall("the shapes", "broadcastable", shapesText(shapes));
    }
    return common;
}

Shape leading(const Shape& shape, std::size_t count)
{
    return {shape.begin(), shape.end() - static_cast<std::ptrdiff_t>(count)};
}

Shape joined(Shape first, std::span<const std::int64_t> second)
{
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

} // namespace assay::plan
