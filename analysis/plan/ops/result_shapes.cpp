#include "analysis/plan/ops/result_shapes.h"

#include "analysis/plan/ops/arguments.h"
#include "analysis/plan/ops/shape_checks.h"

#include <algorithm>

namespace assay::plan {

namespace {

bool endsWith(const Shape& shape, const Shape& end)
{
    return !end.empty() && end.size() <= shape.size() && std::equal(end.rbegin(), end.rend(), shape.rbegin());
}

Shape matmul(const Call& call)
{
    const auto [a, b] = matrixShapes(call);
    expectShape(call, 1, a.back() == b[b.size() - 2], fmt::format("of size {} where it is contracted", a.back()));
    Shape shape = broadcastShape(Shapes{leading(a, 2), leading(b, 2)});
    if (call.shapes[0].size() > 1) {
        shape.push_back(a[a.size() - 2]);
    }
    if (call.shapes[1].size() > 1) {
        shape.push_back(b.back());
    }
    return shape;
}

Shape linear(const Call& call)
{
    const Shape& x = call.shapes[0];
    const Shape& w = call.shapes[1];
    expectShape(call, 0, !x.empty(), "[…, k]");
    expectShape(call, 1, w.size() == 2 && w[1] == x.back(), fmt::format("[n, {}]", x.back()));
    expectBroadcast(call, 2, {w[0]});
    return resized(x, x.size() - 1, w[0]);
}

Shape layerNorm(const Call& call)
{
    const Shape normalised = listOf(call, "normalized_shape");
    expectShape(call, 0, endsWith(call.shapes[0], normalised), "one that ends in " + listText(normalised));
    for (std::size_t input = 1; input < call.shapes.size(); ++input) {
        expectShape(call, input, call.shapes[input] == normalised, listText(normalised));
    }
    return call.shapes[0];
}

Shapes rmsNorm(const Call& call)
{
    const Shape& x = call.shapes[0];
    const std::size_t count = call.shapes[1].size();
    expectShape(call, 1, endsWith(x, call.shapes[1]), "the end of " + listText(x));
    return {x, joined(leading(x, count), Shape(count, 1))};
}

Shape attention(const Call& call)
{
    const Shape& q = call.shapes[0];
    const Shape& k = call.shapes[1];
    const Shape& v = call.shapes[2];
    expectShape(call, 0, q.size() == 3 || q.size() == 4, "[b, h, l, e] or [h, l, e]");
    const std::size_t h = q.size() - 3;
    expectShape(call, 1, k.size() == q.size() && k.back() == q.back() && q[h] % k[h] == 0,
                fmt::format("[…, a divisor of {}, s, {}]", q[h], q.back()));
    expectShape(call, 2, v.size() == q.size() && q[h] % v[h] == 0 && v[h + 1] == k[h + 1],
                fmt::format("[…, a divisor of {}, {}, v]", q[h], k[h + 1]));
    const Shape batch = broadcastShape(Shapes{leading(q, 3), leading(k, 3), leading(v, 3)});
    expectBroadcast(call, 3, joined(batch, Shape{q[h], q[h + 1], k[h + 1]}));
    if (flagOf(call, "is_causal") && call.shapes.size() > 3) {
        refuseCall("is_causal", "false with a mask", "true");
    }
    return joined(batch, Shape{q[h], q[h + 1], v.back()});
}

Shape rope(const Call& call)
{
    const Shape& x = call.shapes[0];
    expectShape(call, 0, !x.empty() && x.back() % 2 == 0, "even in its last dimension");
    expectBroadcast(call, 1, x);
    expectBroadcast(call, 2, x);
    return x;
}

Shape einsum(const Call& call)
{
    const std::vector<std::string> terms = einsumTerms(call);
    std::map<char, std::int64_t> sizes;
    for (std::size_t input = 0; input < call.shapes.size(); ++input) {
        const Shape& shape = call.shapes[input];
        expectShape(call, input, shape.size() == terms[input].size(), "that of " + terms[input]);
        for (std::size_t at = 0; at < shape.size(); ++at) {
            std::int64_t& size = sizes.emplace(terms[input][at], 1).first->second;
            expectShape(call, input, size == 1 || shape[at] == 1 || shape[at] == size,
                        fmt::format("{} for {}", size, terms[input][at]));
            size = std::max(size, shape[at]);
        }
    }
    Shape shape;
    for (const char letter : terms.back()) {
        const auto size = sizes.extract(letter);
        if (size.empty()) {
            refuseCall("the result of eq", "distinct letters of the operands", terms.back());
        }
        shape.push_back(size.mapped());
    }
    return shape;
}

Shapes shapesOf(const Call& call)
{
    const Shape& x = call.shapes[0];
    const auto forEachOutput = [&](const Shape& shape) { return Shapes(call.op->outputs.size(), shape); };
    switch (call.op->family) {
    case Family::Elementwise:
        return {broadcastShape(call.shapes)};
    case Family::Matmul:
        return {matmul(call)};
    case Family::Linear:
        return {linear(call)};
    case Family::Reduce:
        return {without(x, reducedDimensions(call), flagOf(call, "keepdim"))};
    case Family::Pick:
        return forEachOutput(withoutDim(call, flagOf(call, "keepdim")));
    case Family::Along:
        std::ignore = dimensionOf(call);
        return forEachOutput(x);
    case Family::TopK:
        return forEachOutput(resized(x, dimensionOf(call), integerOf(call, "k", 1, x[dimensionOf(call)])));
    case Family::LayerNorm:
        return {layerNorm(call)};
    case Family::RmsNorm:
        return rmsNorm(call);
    case Family::IsIn:
        return {x};
    case Family::Attention:
        return {attention(call)};
    case Family::Rope:
        return {rope(call)};
    case Family::Einsum:
        return {einsum(call)};
    case Family::Described:
        break;
    default:
        return movedShapes(call);
    }
    for (std::size_t input = 0; input < call.shapes.size(); ++input) {
        const Shape& declared = call.op->exampleShapes[input];
        expectShape(call, input, call.shapes[input] == declared, listText(declared) + ", as described");
    }
    return call.op->outputShapes;
}

void expectInputCount(const Call& call)
{
    const auto least = std::ranges::count(call.op->inputs, false, &Parameter::isOptional);
    const auto most = call.op->isVariadic ? kMostTensors : std::ssize(call.op->inputs);
    if (std::ssize(call.shapes) < least || std::ssize(call.shapes) > most) {
        refuseCall("the number of inputs", least == most ? std::to_string(least) : fmt::format("{} to {}", least, most),
                   std::to_string(call.shapes.size()));
    }
}

void expectSensible(const Shapes& shapes, std::string_view what)
{
    for (const Shape& shape : shapes) {
        if (!checkShape(shape)) {
            refuseCall(what, fmt::format("at most {} sizes from 1 to 2^31", kMostDimensions), listText(shape));
        }
    }
}

} // namespace

std::vector<Shape> checkedResultShapes(const Call& call)
{
    expectInputCount(call);
    expectSensible(call.shapes, "the shape of an input");
    Shapes shapes = shapesOf(call);
    expectSensible(shapes, "the shape of a result");
    return shapes;
}

Result<std::vector<Shape>> resultShapes(const Call& call)
{
    try {
        return checkedResultShapes(call);
    } catch (const IllegalCall& illegal) {
        return failure("L03", {}, messageFor(*call.op, illegal.what()));
    }
}

std::pair<Shape, Shape> matrixShapes(const Call& call)
{
    const auto asMatrices = [&](std::size_t input, std::string_view flag) {
        Shape shape = call.shapes[input];
        expectShape(call, input, !shape.empty(), "of one dimension or more");
        const bool isTransposed = flagOf(call, flag);
        if (shape.size() == 1) {
            shape.insert(input == 0 ? shape.begin() : shape.end(), 1);
        } else if (isTransposed) {
            std::swap(shape.back(), shape[shape.size() - 2]);
        }
        return shape;
    };
    return {asMatrices(0, "transpose_a"), asMatrices(1, "transpose_b")};
}

} // namespace assay::plan
