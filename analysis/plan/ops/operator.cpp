#include "analysis/plan/ops/operator.h"

#include "analysis/core/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace assay::plan {

std::string Call::inputName(std::size_t input) const
{
    if (op->isVariadic || input >= op->inputs.size()) {
        return fmt::format("x{}", input);
    }
    return op->inputs[input].name;
}

std::string Call::outputName(std::size_t output) const
{
    if (output >= op->outputs.size() || op->outputs[output].ends_with('*')) {
        return fmt::format("y{}", output);
    }
    return op->outputs[output];
}

const Attribute* Call::attribute(std::string_view name) const
{
    const Attribute* given = attributes.find(name);
    return given != nullptr ? given : op->defaults.find(name);
}

bool Call::operator==(const Call& other) const
{
    if (op == nullptr || other.op == nullptr) {
        return op == other.op;
    }
    const auto isSame = [&](const std::string& name) {
        const Attribute* mine = attribute(name);
        const Attribute* theirs = other.attribute(name);
        return mine != nullptr && theirs != nullptr ? *mine == *theirs : mine == theirs;
    };
    return op->name == other.op->name && op->json == other.op->json && shapes == other.shapes &&
           std::ranges::all_of(op->attributeNames, isSame);
}

std::vector<std::string> derivedInputs(const Operator& op)
{
    std::vector<std::string> names;
    for (const Parameter& input : op.inputs) {
        if (input.isDerived) {
            names.push_back(input.name);
        }
    }
    return names;
}

Call exampleCall(std::shared_ptr<const Operator> op)
{
    Call call{std::move(op)};
    call.attributes = call.op->exampleAttributes;
    call.shapes = call.op->exampleShapes;
    return call;
}

Result<Call> changed(Call call, const Attributes& attributes, std::vector<Shape> shapes)
{
    if (!shapes.empty()) {
        call.shapes = std::move(shapes);
    }
    for (const auto& [name, value] : attributes) {
        call.attributes.set(name, value);
    }
    return checkAttributeNames(*call.op, attributes).map([&] { return call; });
}

Result<> checkAttributeNames(const Operator& op, const Attributes& attributes)
{
    for (const auto& [name, value] : attributes) {
        if (std::ranges::find(op.attributeNames, name) == op.attributeNames.end()) {
            const std::string known = fmt::format("{}", fmt::join(op.attributeNames, ", "));
            return failure("bad_attribute", {},
                           fmt::format("{} has no attribute {}. It has {}.", op.name, printable(name),
                                       known.empty() ? "none that bears on its layout" : known));
        }
    }
    return {};
}

std::string callText(const Call& call)
{
    std::vector<std::string> parts;
    parts.reserve(call.shapes.size());
    for (const Shape& shape : call.shapes) {
        parts.push_back(call.inputName(parts.size()) + " " + listText(shape));
    }
    for (const auto& [name, value] : call.attributes) {
        parts.push_back(name + "=" + attributeText(value));
    }
    return fmt::format("{}({})", call.op->name, fmt::join(parts, ", "));
}

} // namespace assay::plan
