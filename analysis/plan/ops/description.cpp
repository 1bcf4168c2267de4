#include "analysis/plan/ops/description.h"

#include "analysis/core/io/files.h"
#include "analysis/core/text.h"
#include "analysis/plan/ops/result_shapes.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <re2/re2.h>

#include <ranges>

namespace assay::plan {

namespace {

using Words = std::vector<std::string>;
using Variables = std::map<std::string, Shape, std::less<>>;

constexpr std::size_t kMostDescribedTensors = 64;

bool isName(std::string_view text)
{
    static const RE2 kName(R"([\pL_][\pL\pN_]*)");
    return RE2::FullMatch(text, kName);
}

bool has(const Words& words, std::string_view word)
{
    return std::ranges::find(words, word) != words.end();
}

void expectKeys(const Field& field, const Words& known)
{
    for (const auto& [key, value] : field.members()) {
        value.require(has(known, key), fmt::format("is not a known key. The keys are {}", fmt::join(known, ", ")));
    }
}

/// "b s" or [b, s]. Nothing is a scalar.
Words wordsIn(const Field& field)
{
    Words words;
    for (const Field& item : field && !field.json().is_array() ? std::vector{field} : field.itemsIfAny()) {
        std::string text = item.json().is_number() ? item.json().dump() : item.string();
        std::ranges::replace(text, ',', ' ');
        std::ranges::move(wordsOf(text), std::back_inserter(words));
    }
    return words;
}

class DescriptionReader {
public:
    explicit DescriptionReader(const Field& root)
        : m_root(root)
    {
    }

    Operator read()
    {
        readNames(m_root.under("D01"));
        readLabels(m_root.under("D02"));
        checkRoles(m_root.under("D03"));
        readPrelude(m_root.under("D04")["prelude"]);
        readBody(m_root.under("D04")["body"]);
        m_op.json = m_root.json().dump();
        return std::move(m_op);
    }

private:
    static Words tensorNames(const Field& field)
    {
        Words names;
        for (const auto& [name, labels] : field.members()) {
            labels.require(isName(name), "must be named with letters, digits and _");
            names.emplace_back(name);
        }
        field.require(!names.empty() && names.size() <= kMostDescribedTensors,
                      fmt::format("must have 1 to {} tensors", kMostDescribedTensors));
        return names;
    }

    void readNames(const Field& root)
    {
        expectKeys(root, {"name", "sizes", "inputs", "outputs", "reduce", "whole", "prelude", "body"});
        m_op.name = root["name"].text();
        root["name"].require(isName(m_op.name), "must be made of letters, digits and _");
        std::ignore = root["sizes"].members();
        for (std::string& name : tensorNames(root["inputs"])) {
            m_op.inputs.push_back({std::move(name)});
        }
        m_op.outputs = tensorNames(root["outputs"]);
    }

    [[nodiscard]] std::int64_t sizeOf(const std::string& label, const Field& user) const
    {
        const Field size = m_root.under("D02")["sizes"][label];
        user.require(size && isName(label), fmt::format("uses the label {}, which has no size", printable(label)));
        return size.integer(1, kLargestSize);
    }

    void readTensors(const Field& tensors, std::vector<Words>& labels, std::vector<Shape>& shapes) const
    {
        for (const auto& [name, field] : tensors.members()) {
            const Words& words = labels.emplace_back(wordsIn(field));
            field.require(words.size() <= kMostDimensions, fmt::format("has over {} dimensions", kMostDimensions));
            Shape& shape = shapes.emplace_back();
            for (const std::string& label : words) {
                shape.push_back(label == "1" ? 1 : sizeOf(label, field));
                field.require(label == "1" || std::ranges::count(words, label) == 1, "repeats the label " + label);
            }
            field.require(checkShape(shape).has_value(), "has too many elements");
        }
    }

    void readLabels(const Field& root)
    {
        readTensors(root["inputs"], m_op.labels.inputs, m_op.exampleShapes);
        readTensors(root["outputs"], m_op.labels.outputs, m_op.outputShapes);
        m_op.labels.whole = wordsIn(root["whole"]);
        for (const std::string& label : m_op.labels.whole) {
            std::ignore = sizeOf(label, root["whole"]);
        }
    }

    void checkRoles(const Field& root)
    {
        LabelRule& rule = m_op.labels;
        for (const auto& [key, field] : root["reduce"] ? root["reduce"].members() : decltype(root.members())()) {
            const std::string label(key);
            std::ignore = sizeOf(label, field.under("D02"));
            rule.reduced[label] = reductionNamed(field.text());
            field.require(rule.reduced[label] != Reduction::Unknown, "must be sum, avg, max, min, prod or all");
            field.require(!has(rule.whole, label), "is whole too, and a label cannot be both");
        }
        for (std::size_t output = 0; output < rule.outputs.size(); ++output) {
            for (const std::string& label : rule.inputs | std::views::join) {
                root["outputs"][m_op.outputs[output]].require(
                    label == "1" || has(rule.outputs[output], label) || has(rule.whole, label) ||
                        rule.reduced.contains(label),
                    fmt::format("lacks the label {}, which is neither reduced nor whole", label));
            }
        }
    }

    static Step readStep(const Field& field, Variables& variables)
    {
        expectKeys(field, {"to", "op", "args", "attrs"});
        Step step{wordsIn(field["to"]), wordsIn(field["args"]), {findStepOperator(field["op"].text())}};
        field["op"].require(step.call.op != nullptr, "is neither an operator of the catalogue nor einsum");
        step.call.attributes = attributesIn(field["attrs"]);
        for (const std::string& name : step.arguments) {
            field["args"].require(variables.contains(name),
                                  fmt::format("names {}, which has no value here", printable(name)));
            step.call.shapes.push_back(variables[name]);
        }
        const Result<std::vector<Shape>> shapes =
            checkAttributeNames(*step.call.op, step.call.attributes).and_then([&] { return resultShapes(step.call); });
        if (!shapes) {
            throw Rejection{field.problem(fmt::format("{}: {}", field.name(), shapes.error().message))};
        }
        field["to"].require(step.results.size() == shapes->size(), "must have " + countOf(shapes->size(), "name"));
        for (std::size_t result = 0; result < shapes->size(); ++result) {
            variables[step.results[result]] = (*shapes)[result];
        }
        return step;
    }

    static void expectProduced(const Field& steps, const Variables& variables, const std::string& name,
                               const Shape& shape)
    {
        steps.require(variables.contains(name), "never assigns " + name);
        steps.require(variables.at(name) == shape, fmt::format("gives {} the shape {}, but its labels say {}", name,
                                                               listText(variables.at(name)), listText(shape)));
    }

    /// The inputs, without those that are derived unless the prelude has run.
    [[nodiscard]] Variables inputVariables(bool isAfterPrelude) const
    {
        Variables variables;
        for (std::size_t input = 0; input < m_op.inputs.size(); ++input) {
            if (isAfterPrelude || !m_op.inputs[input].isDerived) {
                variables[m_op.inputs[input].name] = m_op.exampleShapes[input];
            }
        }
        return variables;
    }

    void readPrelude(const Field& steps)
    {
        for (const Field& step : steps.itemsIfAny()) {
            for (Parameter& input : m_op.inputs) {
                input.isDerived = input.isDerived || has(wordsIn(step["to"]), input.name);
            }
        }
        Variables variables = inputVariables(false);
        for (const Field& step : steps.itemsIfAny()) {
            m_op.prelude.push_back(readStep(step, variables));
        }
        for (std::size_t input = 0; input < m_op.inputs.size(); ++input) {
            expectProduced(steps, variables, m_op.inputs[input].name, m_op.exampleShapes[input]);
        }
    }

    void readBody(const Field& steps)
    {
        if (!steps) {
            return;
        }
        Variables variables = inputVariables(true);
        std::vector<Step>& body = m_op.body.emplace();
        for (const Field& step : steps.items()) {
            body.push_back(readStep(step, variables));
        }
        for (std::size_t output = 0; output < m_op.outputs.size(); ++output) {
            expectProduced(steps, variables, m_op.outputs[output], m_op.outputShapes[output]);
        }
    }

    const Field& m_root;
    Operator m_op{.family = Family::Described};
};

Attribute attributeIn(const Field& field)
{
    const Json& value = field.json();
    if (value.is_array()) {
        std::vector<std::int64_t> numbers;
        for (const Field& item : field.items()) {
            numbers.push_back(item.integer(-kLargestSize, kLargestSize));
        }
        return numbers;
    }
    if (value.is_number_integer()) {
        return field.integer(-kLargestSize, kLargestSize);
    }
    return parseAttribute(value.is_string() ? field.string() : value.dump());
}

} // namespace

Result<OperatorPtr> parseDescription(std::string_view text, const std::filesystem::path& file)
{
    return parseYamlTree(text, file).and_then([](const Tree& tree) {
        return orRejection([&] { return descriptionIn(tree.root()); });
    });
}

Result<OperatorPtr> readDescription(const std::filesystem::path& file)
{
    return readTextFile(file).and_then([&](const std::string& text) { return parseDescription(text, file); });
}

OperatorPtr descriptionIn(const Field& root)
{
    return std::make_shared<const Operator>(DescriptionReader(root).read());
}

Attributes attributesIn(const Field& field)
{
    Attributes attributes;
    if (field) {
        for (const auto& [name, value] : field.members()) {
            attributes.set(name, attributeIn(value));
        }
    }
    return attributes;
}

} // namespace assay::plan
