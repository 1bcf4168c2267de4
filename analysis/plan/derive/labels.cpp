#include "analysis/plan/derive/labels.h"

#include "analysis/plan/ops/arguments.h"
#include "analysis/plan/ops/result_shapes.h"

#include <algorithm>

namespace assay::plan {

namespace {

using Words = std::vector<std::string>;

/// Writes out `<` and `?`, which depend on the attributes.
Words withAttributes(const Words& pattern, const Call& call)
{
    Words words;
    for (const std::string& word : pattern) {
        if (word == "<") {
            const std::size_t count = dimensionOf(call, "dim", call.op->family == Family::Unsqueeze ? 1 : 0);
            for (std::size_t dimension = 0; dimension < count; ++dimension) {
                words.push_back(fmt::format("<{}", dimension));
            }
        } else if (word != "?" || flagOf(call, "keepdim")) {
            words.push_back(word == "?" ? "1" : word);
        }
    }
    return words;
}

TensorLabels match(const Words& words, std::size_t dimensionCount, Labelling& labelling)
{
    TensorLabels labels;
    const std::size_t otherCount = std::max(dimensionCount + 1, words.size()) - words.size();
    for (const std::string& word : words) {
        if (word == "..." || word == "*") {
            for (std::size_t left = otherCount; left > 0; --left) {
                labels.emplace_back(word == "*" ? labelling.newLabel(Role::Whole)
                                                : labelling.labelNamed(fmt::format(".{}", left)));
            }
        } else {
            labels.push_back(word == "1" ? std::nullopt : std::optional(labelling.labelNamed(word)));
        }
    }
    // A tensor with too few dimensions is broadcast.
    labels.erase(labels.begin(), labels.end() - static_cast<std::ptrdiff_t>(dimensionCount));
    return labels;
}

void labelByPattern(const Call& call, Labelling& labelling)
{
    const LabelRule& rule = call.op->labels;
    const auto matchAll = [&](const std::vector<Words>& patterns, const std::vector<Shape>& shapes) {
        std::vector<TensorLabels> tensors;
        for (const Shape& shape : shapes) {
            const Words& pattern = patterns[std::min(tensors.size(), patterns.size() - 1)];
            tensors.push_back(match(withAttributes(pattern, call), shape.size(), labelling));
        }
        return tensors;
    };
    labelling.inputs = matchAll(rule.inputs, call.shapes);
    labelling.outputs = matchAll(rule.outputs, labelling.outputShapes);
    for (const std::string& name : rule.whole) {
        labelling.labels[labelling.labelNamed(name)].role = Role::Whole;
    }
    for (const auto& [name, reduction] : rule.reduced) {
        Label& label = labelling.labels[labelling.labelNamed(name)];
        label.role = Role::Reduced;
        label.reduction = reduction;
    }
}

bool needsExpand(const Call& call, const Label& label)
{
    switch (call.op->expand) {
    case Expand::ScaleBias:
        return label.role == Role::Reduced && call.shapes.size() == 3;
    case Expand::MaskRows:
        return label.role == Role::Reduced;
    case Expand::CausalOffset:
        return label.name == "l" && flagOf(call, "is_causal");
    case Expand::LocalShape:
        return call.op->family != Family::Squeeze || isNull(call, "dim");
    default:
        return false;
    }
}

} // namespace

LabelId Labelling::labelNamed(std::string_view name)
{
    const auto id = static_cast<LabelId>(std::ranges::find(labels, name, &Label::name) - labels.begin());
    if (id == labels.size()) {
        labels.push_back({std::string(name)});
    }
    return id;
}

LabelId Labelling::newLabel(Role role)
{
    labels.push_back({.role = role});
    return labels.size() - 1;
}

Result<Labelling> labelsOf(const Call& call)
{
    return resultShapes(call).map([&](const std::vector<Shape>& outputShapes) {
        Labelling labelling{.outputShapes = outputShapes};
        if (call.op->labels.inputs.empty()) {
            labelByFamily(call, labelling);
        } else {
            labelByPattern(call, labelling);
        }
        for (std::size_t input = 0; input < call.shapes.size(); ++input) {
            for (std::size_t dimension = 0; dimension < call.shapes[input].size(); ++dimension) {
                if (call.shapes[input][dimension] == 1) {
                    labelling.inputs[input][dimension].reset();
                }
            }
        }
        for (Label& label : labelling.labels) {
            label.needsExpand = needsExpand(call, label);
        }
        return labelling;
    });
}

} // namespace assay::plan
