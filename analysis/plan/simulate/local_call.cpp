#include "analysis/plan/simulate/local_call.h"

#include "analysis/plan/ops/arguments.h"

#include <set>

namespace assay::plan {

namespace {

using Variables = std::map<std::string, Tensor>;

Variables runSteps(const Operator& op, const std::vector<Step>& steps, const Tensors& inputs)
{
    Variables variables;
    for (std::size_t input = 0; input < inputs.size(); ++input) {
        variables[op.inputs[input].name] = inputs[input];
    }
    for (const Step& step : steps) {
        Tensors arguments;
        for (const std::string& name : step.arguments) {
            arguments.push_back(variables.at(name));
        }
        Tensors results = run(step.call, arguments);
        if (results.size() != step.results.size()) {
            refuseCall("the number of results of " + step.call.op->name, std::to_string(step.results.size()),
                       std::to_string(results.size()));
        }
        for (std::size_t result = 0; result < results.size(); ++result) {
            variables[step.results[result]] = std::move(results[result]);
        }
    }
    return variables;
}

void divide(Tensor& tensor, std::int64_t divisor)
{
    for (double& value : tensor.values) {
        value /= static_cast<double>(divisor);
    }
}

/// An operand counts once in a sum over an axis on which the other is Partial.
void scaleOperands(const Claim& claim, Tensors& blocks)
{
    std::set<Axis> axes;
    for (const Layout& layout : claim.inputs) {
        for (const auto& [axis, reduction] : layout.partial) {
            axes.insert(axis);
        }
    }
    for (std::size_t input = 0; input < blocks.size(); ++input) {
        for (const Axis axis : axes) {
            divide(blocks[input], claim.inputs[input].partial.contains(axis) ? 1 : claim.mesh.shape[axis]);
        }
    }
}

void rewriteForBlock(Call& call, const Claim& claim, const Shape& outputShape)
{
    if (call.op->family == Family::Slice) {
        for (const std::string_view name : {"begin", "end"}) {
            Index bounds = listOf(call, name);
            for (std::size_t dimension = 0; dimension < bounds.size(); ++dimension) {
                bounds[dimension] /= claim.mesh.blockCount(claim.inputs[0].map[dimension]);
            }
            call.attributes.set(name, bounds);
        }
    } else if (call.op->family == Family::Squeeze) {
        const std::vector<bool> marks = squeezedDimensions(call);
        std::vector<std::int64_t> dimensions;
        for (std::size_t dimension = 0; dimension < marks.size(); ++dimension) {
            dimensions.insert(dimensions.end(), marks[dimension] ? 1 : 0, static_cast<std::int64_t>(dimension));
        }
        call.attributes.set("dim", dimensions);
    } else {
        call.attributes.set("shape", blockOf(0, claim.outputs[0], outputShape, claim.mesh).shape);
    }
}

} // namespace

void runPrelude(const Operator& op, Tensors& inputs)
{
    if (op.prelude.empty()) {
        return;
    }
    Variables variables = runSteps(op, op.prelude, inputs);
    for (std::size_t input = 0; input < inputs.size(); ++input) {
        inputs[input] = std::move(variables.at(op.inputs[input].name));
    }
}

Tensors runWhole(const Call& call, const Tensors& inputs)
{
    const Operator& op = *call.op;
    if (!op.body) {
        return run(call, inputs);
    }
    const Variables variables = runSteps(op, *op.body, inputs);
    Tensors results;
    for (const std::string& name : op.outputs) {
        results.push_back(variables.at(name));
    }
    return results;
}

Tensors runOnRank(const Call& call, const Claim& claim, const Shape& outputShape, Rank rank, Tensors blocks)
{
    const auto blockStart = [&](std::size_t input) {
        return blockOf(rank, claim.inputs[input], call.shapes[input], claim.mesh).begin;
    };
    switch (claim.expand == call.op->expand ? claim.expand : Expand::None) {
    case Expand::ScaleBias:
        if (blocks.size() > 2) {
            divide(blocks[2], claim.mesh.blockCount(claim.inputs[0].map.back()));
        }
        break;
    case Expand::ScaleOperand:
        scaleOperands(claim, blocks);
        break;
    case Expand::LocalShape: {
        Call local = call;
        rewriteForBlock(local, claim, outputShape);
        return run(local, blocks);
    }
    case Expand::MaskRows:
        return run(call, blocks, blockStart(1)[0]);
    case Expand::CausalOffset:
        return run(call, blocks, blockStart(0)[call.shapes[0].size() - 2]);
    case Expand::None:
        break;
    }
    return runWhole(call, blocks);
}

} // namespace assay::plan
