#include "analysis/plan/ops/base_class.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace assay::plan {

namespace {

/// Each label once, in the order in which they first occur.
std::vector<std::string> labelsIn(std::span<const std::vector<std::string>> tensors)
{
    std::vector<std::string> labels;
    for (const std::string& label : tensors | std::views::join) {
        if (label != "1" && std::ranges::count(labels, label) == 0) {
            labels.push_back(label);
        }
    }
    return labels;
}

} // namespace

std::string_view nameOf(Path path)
{
    return std::to_array<std::string_view>({"yaml", "inherit", "new"})[static_cast<std::size_t>(path)];
}

bool isElementwise(const Operator& op)
{
    if (op.family != Family::Described) {
        return op.family == Family::Elementwise;
    }
    const LabelRule& rule = op.labels;
    return rule.reduced.empty() && rule.whole.empty() && op.prelude.empty() &&
           std::ranges::all_of(rule.outputs, [&](const std::vector<std::string>& output) {
               return labelsIn({&output, 1}) == labelsIn(rule.inputs);
           });
}

BaseClass baseClassOf(const Operator& op, bool needsRouting)
{
    if (isElementwise(op) && op.outputs.size() > 1) {
        return {Path::Inherit, "TupleElementWiseDistributedOp"};
    }
    if (isElementwise(op)) {
        return {op.expand == Expand::None && !needsRouting ? Path::Yaml : Path::Inherit,
                op.partial == PartialRule::Refuse ? "ElementWiseDistributedOp" : "ElementWiseWithPartialDistributedOp"};
    }
    if (op.family == Family::Reshape || op.family == Family::Squeeze || op.family == Family::Unsqueeze) {
        return {Path::Inherit, "ReshapeDistributedOp"};
    }
    return {};
}

} // namespace assay::plan
