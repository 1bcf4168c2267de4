#include "analysis/plan/derive/labels.h"
#include "analysis/plan/ops/arguments.h"

#include <algorithm>
#include <cassert>

namespace assay::plan {

namespace {

/// Adds an input whose dimensions each have a label of their own: the same number as the dimension, in the first.
TensorLabels addInput(Labelling& labelling, const Shape& shape, const auto& isWhole)
{
    TensorLabels labels;
    for (std::size_t dimension = 0; dimension < shape.size(); ++dimension) {
        labels.emplace_back(labelling.newLabel(isWhole(dimension) ? Role::Whole : Role::Free));
    }
    labelling.inputs.push_back(labels);
    return labels;
}

TensorLabels addFreeInput(Labelling& labelling, const Shape& shape)
{
    return addInput(labelling, shape, [](std::size_t) { return false; });
}

/// One input, whose dimensions all keep their place.
void keepPlaces(const Call& call, Labelling& labelling, const auto& isWhole)
{
    labelling.outputs.assign(labelling.outputShapes.size(), addInput(labelling, call.shapes[0], isWhole));
}

void dropMarked(const Call& call, Labelling& labelling, const std::vector<bool>& marks)
{
    const TensorLabels x = addFreeInput(labelling, call.shapes[0]);
    const bool keepsDimensions = labelling.outputShapes[0].size() == x.size();
    TensorLabels& y = labelling.outputs.emplace_back();
    for (std::size_t dimension = 0; dimension < x.size(); ++dimension) {
        if (!marks[dimension] || keepsDimensions) {
            y.push_back(marks[dimension] ? std::nullopt : x[dimension]);
        }
    }
}

void reduce(const Call& call, Labelling& labelling)
{
    const std::vector<bool> marks = reducedDimensions(call);
    dropMarked(call, labelling, marks);
    for (std::size_t dimension = 0; dimension < marks.size(); ++dimension) {
        if (marks[dimension]) {
            labelling.labels[dimension] = {.role = Role::Reduced, .reduction = call.op->labels.reduced.at("dim")};
        }
    }
}

void matmul(const Call& call, Labelling& labelling)
{
    const LabelId k = labelling.labelNamed("k");
    labelling.labels[k].role = Role::Reduced;
    const auto batchOf = [&](std::size_t count) {
        TensorLabels labels;
        for (; count > 0; --count) {
            labels.emplace_back(labelling.labelNamed(fmt::format(".{}", count)));
        }
        return labels;
    };
    TensorLabels kept;
    for (const bool isFirst : {true, false}) {
        const std::size_t count = call.shapes[isFirst ? 0 : 1].size();
        TensorLabels labels = batchOf(std::max<std::size_t>(count, 2) - 2);
        labels.emplace_back(k);
        if (count > 1) {
            kept.emplace_back(labelling.labelNamed(isFirst ? "m" : "n"));
            const bool isContractedLast = isFirst != flagOf(call, isFirst ? "transpose_a" : "transpose_b");
            labels.insert(labels.end() - (isContractedLast ? 1 : 0), kept.back());
        }
        labelling.inputs.push_back(labels);
    }
    TensorLabels y = batchOf(labelling.outputShapes[0].size() - kept.size());
    y.insert(y.end(), kept.begin(), kept.end());
    labelling.outputs = {y};
}

void normalise(const Call& call, Labelling& labelling, std::size_t normalisedCount)
{
    const std::size_t first = call.shapes[0].size() - normalisedCount;
    keepPlaces(call, labelling, [&](std::size_t dimension) { return dimension >= first; });
    for (std::size_t input = 1; input < call.shapes.size(); ++input) {
        addInput(labelling, call.shapes[input], [](std::size_t) { return true; });
    }
}

void permute(const Call& call, Labelling& labelling)
{
    addFreeInput(labelling, call.shapes[0]);
    const std::vector<std::size_t> order = permutationOf(call);
    labelling.outputs.emplace_back(order.begin(), order.end());
}

/// A dimension moves to the first output dimension of size > 1 that has as many elements before it.
void reshape(const Call& call, Labelling& labelling)
{
    const Shape& from = call.shapes[0];
    const Shape& to = labelling.outputShapes[0];
    addFreeInput(labelling, from);
    TensorLabels& y = labelling.outputs.emplace_back(to.size());
    for (std::size_t source = 0; source < from.size(); ++source) {
        labelling.labels[source].movesToSize = 1;
        for (std::size_t target = 0; target < to.size() && from[source] > 1; ++target) {
            if (to[target] > 1 &&
                elementCount(std::span(to).first(target)) == elementCount(std::span(from).first(source))) {
                labelling.labels[source].movesToSize = to[target];
                y[target] = source;
            }
        }
    }
}

void repeat(const Call& call, Labelling& labelling)
{
    if (isNull(call, "dim")) {
        TensorLabels x = addInput(labelling, call.shapes[0], [](std::size_t dimension) { return dimension > 0; });
        x.resize(1);
        labelling.outputs = {x};
    } else {
        keepPlaces(call, labelling, [&](std::size_t dimension) { return dimension == dimensionOf(call); });
    }
}

void gatherOrScatter(const Call& call, Labelling& labelling)
{
    const std::size_t along = dimensionOf(call);
    keepPlaces(call, labelling, [&](std::size_t dimension) {
        return dimension == along || std::ranges::any_of(call.shapes, [&](const Shape& shape) {
                   return shape[dimension] != call.shapes[0][dimension];
               });
    });
    labelling.inputs.resize(call.shapes.size(), labelling.outputs[0]);
    if (call.op->family == Family::Gather) {
        labelling.inputs[1][along] = labelling.outputs[0][along] = labelling.newLabel();
    }
}

void gatherNd(const Call& call, Labelling& labelling)
{
    const Shape& index = call.shapes[1];
    const TensorLabels x = addInput(labelling, call.shapes[0],
                                    [&](std::size_t dimension) { return std::cmp_less(dimension, index.back()); });
    TensorLabels y = addInput(labelling, index, [&](std::size_t dimension) { return dimension + 1 == index.size(); });
    y.pop_back();
    y.insert(y.end(), x.begin() + index.back(), x.end());
    labelling.outputs = {y};
}

} // namespace

void labelByFamily(const Call& call, Labelling& labelling)
{
    switch (call.op->family) {
    case Family::Matmul:
        return matmul(call, labelling);
    case Family::Reduce:
        return reduce(call, labelling);
    case Family::LayerNorm:
        return normalise(call, labelling, listOf(call, "normalized_shape").size());
    case Family::RmsNorm:
        return normalise(call, labelling, call.shapes[1].size());
    case Family::Permute:
    case Family::Transpose:
        return permute(call, labelling);
    case Family::Squeeze:
        return dropMarked(call, labelling, squeezedDimensions(call));
    case Family::Reshape:
        return reshape(call, labelling);
    case Family::Slice:
    case Family::Tile:
        return keepPlaces(call, labelling, [&](std::size_t dimension) {
            return call.shapes[0][dimension] != labelling.outputShapes[0][dimension];
        });
    case Family::Pad:
        return keepPlaces(call, labelling, [padding = paddingOf(call)](std::size_t dimension) {
            return padding[dimension].first != 0 || padding[dimension].second != 0;
        });
    case Family::Repeat:
        return repeat(call, labelling);
    case Family::Gather:
    case Family::Scatter:
        return gatherOrScatter(call, labelling);
    default:
        assert(call.op->family == Family::GatherNd && "the catalogue has a pattern for every other family");
        return gatherNd(call, labelling);
    }
}

} // namespace assay::plan
