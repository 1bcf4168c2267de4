#include "analysis/plan/simulate/draws.h"

#include "analysis/plan/ops/arguments.h"
#include "analysis/plan/ops/result_shapes.h"

#include <cmath>
#include <numeric>

namespace assay::plan {

namespace {

Domain domainOf(const Call& call, std::size_t input)
{
    return call.op->inputs[std::min(input, call.op->inputs.size() - 1)].domain;
}

/// The call, and its input, that decide what `input` of `call` may hold.
std::pair<const Call&, std::size_t> userOf(const Call& call, std::size_t input)
{
    const Operator& op = *call.op;
    for (const std::vector<Step>* steps : {&op.prelude, op.body ? &*op.body : &op.prelude}) {
        for (const Step& step : *steps) {
            for (std::size_t argument = 0; argument < step.arguments.size(); ++argument) {
                if (step.arguments[argument] == op.inputs[input].name &&
                    domainOf(step.call, argument) != Domain::Real && step.call.shapes[argument] == call.shapes[input]) {
                    return {step.call, argument};
                }
            }
        }
    }
    return {call, input};
}

} // namespace

Tensor Draws::input(const Call& call, std::size_t input)
{
    const auto [user, argument] = userOf(call, input);
    const Shape& shape = call.shapes[input];
    const Domain domain = domainOf(user, argument);
    switch (domain) {
    case Domain::Boolean:
        return booleans(shape);
    case Domain::MostlyTrue: {
        // So that about half of the results are true.
        const auto resultCount = static_cast<double>(elementCount(checkedResultShapes(user)[0]));
        return booleans(shape, std::pow(0.5, resultCount / static_cast<double>(elementCount(shape))));
    }
    case Domain::SmallInteger:
        // So that about as many values are among the last input's as are not.
        return generated(shape,
                         [this, limit = 2 * elementCount(user.shapes.back())](const Index&) { return below(limit); });
    case Domain::Indices:
        return indices(user, argument);
    default:
        return generated(shape, [&](const Index&) {
            const double size = 0.5 + uniform();
            return domain == Domain::Positive || uniform() < 0.5 ? size : -size;
        });
    }
}

Tensor Draws::booleans(const Shape& shape, double probability)
{
    return generated(shape, [&](const Index&) { return uniform() < probability ? 1.0 : 0.0; });
}

double Draws::uniform()
{
    return static_cast<double>(m_engine() >> 11) * 0x1p-53;
}

double Draws::below(std::int64_t limit)
{
    return std::floor(uniform() * static_cast<double>(limit));
}

Tensor Draws::indices(const Call& call, std::size_t input)
{
    const Shape& shape = call.shapes[input];
    const Shape& indexed = call.shapes[input == 0 ? 1 : 0];
    if (call.op->family == Family::GatherNd) {
        return generated(shape, [&](const Index& at) { return below(indexed[static_cast<std::size_t>(at.back())]); });
    }
    const std::size_t dimension = call.op->family == Family::Embedding ? 0 : dimensionOf(call);
    const std::int64_t limit = indexed[dimension];
    if (call.op->family != Family::Scatter || shape[dimension] > limit) {
        return generated(shape, [&](const Index&) { return below(limit); });
    }
    // No element may be written twice, so each lane along `dim` is the start of a shuffle.
    Tensor tensor = filled(shape);
    Tensor deck = filled({limit});
    std::iota(deck.values.begin(), deck.values.end(), 0.0);
    Shape lanes = shape;
    lanes[dimension] = 1;
    const Strides strides = stridesOf(shape);
    forEachIndex(lanes, [&](const Index& lane, std::int64_t) {
        for (std::int64_t at = 0; at < shape[dimension]; ++at) {
            std::swap(deck.at(at), deck.at(at + static_cast<std::int64_t>(below(limit - at))));
            tensor.at(offsetOf(lane, strides) + (at * strides[dimension])) = deck.at(at);
        }
    });
    return tensor;
}

} // namespace assay::plan
