#include "analysis/plan/derive/derive.h"

#include "analysis/plan/layout/notation.h"
#include "analysis/plan/ops/arguments.h"

#include <algorithm>
#include <array>

namespace assay::plan {

std::string ruleOf(RefusalId id)
{
    return fmt::format("L{:02}", static_cast<int>(id) + 1);
}

std::string_view nameOf(RefusalId id)
{
    constexpr auto kNames =
        std::to_array<std::string_view>({"bad_layout", "uneven", "bad_argument", "partial_input", "sharded_dim",
                                         "mismatch", "axis_conflict", "reshape_split"});
    return kNames[static_cast<std::size_t>(id)];
}

Deriver::Deriver(const Call& call, const Mesh& mesh)
    : m_call(call)
    , m_mesh(mesh)
    , m_labelling(labelsOf(call))
{
    std::map<LabelId, std::size_t> firsts;
    for (std::size_t input = 0; m_labelling && input < call.shapes.size(); ++input) {
        for (std::size_t dimension = 0; dimension < call.shapes[input].size(); ++dimension) {
            if (const std::optional<LabelId> label = m_labelling->inputs[input][dimension]) {
                const std::size_t first = firsts.emplace(*label, m_dimensions.size()).first->second;
                m_dimensions.push_back({input, dimension, *label, first});
            }
        }
    }
}

Derivation Deriver::derive(Inputs inputs) const
{
    std::vector<Layout> layouts(inputs.begin(), inputs.end());
    std::optional<Refusal> refusal = checkLayouts(layouts);
    if (!refusal) {
        for (Layout& layout : layouts) {
            layout = withoutUnitAxes(std::move(layout), m_mesh);
        }
        refusal = refuse(layouts);
    }
    if (!refusal) {
        return outputsOf(layouts);
    }
    refusal->message = refusal->id == RefusalId::BadArgument ? m_labelling.error().message
                                                             : messageFor(*m_call.op, explain(*refusal, layouts));
    return tl::unexpected(std::move(*refusal));
}

std::optional<Refusal> Deriver::refuse(Inputs inputs) const
{
    if (auto refusal = checkLayouts(inputs)) {
        return refusal;
    }
    if (!m_labelling) {
        return Refusal{RefusalId::BadArgument};
    }
    for (const auto check : {&Deriver::checkPartials, &Deriver::checkLabels, &Deriver::checkAxes}) {
        if (auto refusal = (this->*check)(inputs)) {
            return refusal;
        }
    }
    for (const Labelled& each : m_dimensions) {
        const std::optional<std::int64_t>& size = m_labelling->labels[each.label].movesToSize;
        if (size && *size % m_mesh.blockCount(each.axesIn(inputs)) != 0) {
            return Refusal{RefusalId::ReshapeSplit, each.spot()};
        }
    }
    return std::nullopt;
}

std::optional<Refusal> Deriver::checkLayouts(Inputs inputs) const
{
    std::optional<Refusal> uneven;
    for (std::size_t input = 0; input < inputs.size(); ++input) {
        const std::optional<LayoutFault> fault = layoutFault(inputs[input], m_call.shapes[input], m_mesh);
        if (fault && fault->kind != LayoutFault::Kind::Uneven) {
            return Refusal{RefusalId::BadLayout, Spot{input, fault->dimension}};
        }
        if (fault && !uneven) {
            uneven = {RefusalId::Uneven, Spot{input, fault->dimension}};
        }
    }
    return uneven;
}

std::optional<Refusal> Deriver::checkPartials(Inputs inputs) const
{
    const PartialRule rule = m_call.op->partial;
    for (std::size_t input = 0; input < inputs.size() && rule != PartialRule::Pass; ++input) {
        for (const auto& [axis, reduction] : inputs[input].partial) {
            if (rule == PartialRule::Refuse || reduction != Reduction::Sum ||
                elementCount(m_call.shapes[input]) < elementCount(m_labelling->outputShapes[0])) {
                return Refusal{RefusalId::PartialInput, Spot{input}, std::nullopt, axis};
            }
            if (rule == PartialRule::Product && input > 0 && inputs[0].partial.contains(axis)) {
                return Refusal{RefusalId::PartialInput, Spot{input}, Spot{0}, axis};
            }
        }
    }
    return std::nullopt;
}

std::optional<Refusal> Deriver::checkLabels(Inputs inputs) const
{
    for (const Labelled& each : m_dimensions) {
        if (m_labelling->labels[each.label].role == Role::Whole && !each.axesIn(inputs).empty()) {
            return Refusal{RefusalId::ShardedDim, each.spot()};
        }
    }
    for (const Labelled& each : m_dimensions) {
        if (const Labelled& first = m_dimensions[each.first]; each.axesIn(inputs) != first.axesIn(inputs)) {
            return Refusal{RefusalId::Mismatch, each.spot(), first.spot()};
        }
    }
    return std::nullopt;
}

std::optional<Refusal> Deriver::checkAxes(Inputs inputs) const
{
    std::array<const Labelled*, kMostAxes> users{};
    for (const Labelled& each : m_dimensions) {
        for (const Axis axis : each.axesIn(inputs)) {
            if (users[axis] != nullptr && users[axis]->label != each.label) {
                return Refusal{RefusalId::AxisConflict, each.spot(), users[axis]->spot(), axis};
            }
            users[axis] = &each;
        }
    }
    for (std::size_t input = 0; input < inputs.size(); ++input) {
        for (const auto& [axis, reduction] : inputs[input].partial) {
            if (users[axis] != nullptr) {
                return Refusal{RefusalId::AxisConflict, Spot{input}, users[axis]->spot(), axis};
            }
        }
    }
    return std::nullopt;
}

Derived Deriver::outputsOf(Inputs inputs) const
{
    const std::vector<Label>& labels = m_labelling->labels;
    Derived derived;
    std::vector<Axes> axesOf(labels.size());
    for (const Labelled& each : m_dimensions) {
        axesOf[each.label] = each.axesIn(inputs);
        if (labels[each.label].needsExpand && !axesOf[each.label].empty()) {
            derived.expand = m_call.op->expand;
        }
    }
    std::map<Axis, Reduction> passed;
    for (const Layout& input : inputs) {
        passed.insert(input.partial.begin(), input.partial.end());
        if (m_call.op->partial == PartialRule::Addend && input.partial != inputs[0].partial) {
            derived.expand = m_call.op->expand;
        }
    }
    for (const TensorLabels& dimensions : m_labelling->outputs) {
        Layout output{{}, passed};
        for (const std::optional<LabelId>& label : dimensions) {
            output.map.push_back(label ? axesOf[*label] : Axes());
        }
        for (LabelId label = 0; label < labels.size(); ++label) {
            const bool isReduced = labels[label].role == Role::Reduced && std::ranges::count(dimensions, label) == 0;
            for (const Axis axis : isReduced ? axesOf[label] : Axes()) {
                output.partial[axis] = labels[label].reduction;
            }
        }
        derived.outputs.push_back(std::move(output));
    }
    return derived;
}

std::string Deriver::explain(const Refusal& refusal, Inputs inputs) const
{
    const Spot spot = refusal.spot.value_or(Spot());
    const Spot rival = refusal.rival.value_or(Spot());
    const Layout& layout = inputs[spot.input];
    const Shape& shape = m_call.shapes[spot.input];
    if (const std::optional<LayoutFault> fault = layoutFault(layout, shape, m_mesh)) {
        return describe(*fault, m_call.inputName(spot.input), layout, shape, m_mesh);
    }
    const auto nameAt = [&](const Spot& at) {
        const std::string name = m_call.inputName(at.input);
        return at.dimension ? fmt::format("dimension {} of {}", *at.dimension, name) : "the Partial of " + name;
    };
    const auto axesAt = [&](const Spot& at) { return inputs[at.input].map[at.dimension.value_or(0)]; };
    switch (refusal.id) {
    case RefusalId::ShardedDim:
        return fmt::format("{} should be replicated, but got sharding over {}", nameAt(spot),
                           axesText(axesAt(spot), m_mesh));
    case RefusalId::Mismatch:
        return fmt::format("the mesh axes of {} and {} should be the same, but got {} and {}", nameAt(rival),
                           nameAt(spot), axesText(axesAt(rival), m_mesh), axesText(axesAt(spot), m_mesh));
    case RefusalId::AxisConflict:
        return fmt::format("mesh axis {} should be used once, but got {} and {}", m_mesh.names[refusal.axis],
                           nameAt(rival), nameAt(spot));
    case RefusalId::ReshapeSplit:
        return fmt::format("the {} blocks of {} should be blocks of an output dimension, but got the shape {}",
                           m_mesh.blockCount(axesAt(spot)), nameAt(spot), listText(m_labelling->outputShapes[0]));
    default:
        return explainPartial(refusal, spot, inputs);
    }
}

std::string Deriver::explainPartial(const Refusal& refusal, const Spot& spot, Inputs inputs) const
{
    const std::string name = m_call.inputName(spot.input);
    const Reduction reduction = inputs[spot.input].partial.at(refusal.axis);
    const std::string got = fmt::format("Partial({}) over {}", nameOf(reduction), m_mesh.names[refusal.axis]);
    if (refusal.rival) {
        return fmt::format("one operand at most should be {}, but got both", got);
    }
    if (m_call.op->partial == PartialRule::Refuse) {
        return fmt::format("{} should be reduced first, but got {}", name, got);
    }
    return reduction == Reduction::Sum
               ? fmt::format("{}, which is broadcast, should be reduced first, but got {}", name, got)
               : fmt::format("a Partial {} should be a sum, but got {}", name, got);
}

Derivation derive(const Call& call, const Mesh& mesh, std::span<const Layout> inputs)
{
    return Deriver(call, mesh).derive(inputs);
}

} // namespace assay::plan
