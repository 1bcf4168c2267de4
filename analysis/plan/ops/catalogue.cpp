#include "analysis/plan/ops/catalogue.h"

#include "analysis/core/text.h"
#include "analysis/plan/resources.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cassert>

namespace assay::plan {

namespace {

// In the order of their enums.
constexpr auto kFamilies = std::to_array<std::string_view>(
    {"elementwise", "matmul",    "linear",    "reduce",    "pick",      "along",   "topk",         "layer_norm",
     "rms_norm",    "permute",   "transpose", "unsqueeze", "squeeze",   "reshape", "expand",       "concat",
     "split",       "unbind",    "slice",     "pad",       "tile",      "repeat",  "index_select", "gather",
     "scatter",     "gather_nd", "embedding", "isin",      "attention", "rope"});
constexpr auto kPartialRules = std::to_array<std::string_view>({"", "pass", "addend", "product"});
constexpr auto kDomains = std::to_array<std::string_view>({"", "positive", "bool", "mostly_true", "small", "indices"});

enum class Column : std::uint8_t {
    Name,
    Family,
    Torch,
    Primitives,
    Inputs,
    Outputs,
    Attributes,
    Labels,
    Roles,
    Partial,
    Expand,
    Cached,
    Shapes,
    Example,
};

template <typename Enum>
Enum named(std::span<const std::string_view> names, std::string_view name)
{
    assert(std::ranges::count(names, name) == 1);
    return static_cast<Enum>(std::ranges::find(names, name) - names.begin());
}

/// What comes before `separator`, and what after it if it is there.
std::pair<std::string_view, std::string_view> halves(std::string_view text, std::string_view separator)
{
    const std::size_t at = text.find(separator);
    return {text.substr(0, at), at == std::string_view::npos ? "" : text.substr(at + separator.size())};
}

std::vector<std::vector<std::string>> patternsOf(std::string_view text)
{
    std::vector<std::vector<std::string>> patterns;
    for (const std::string_view pattern : split(text, ',')) {
        patterns.push_back(wordsOf(pattern));
    }
    return patterns;
}

LabelRule labelRuleOf(std::string_view pattern, std::string_view roles)
{
    const auto [inputs, outputs] = halves(pattern, "->");
    LabelRule rule{patternsOf(inputs), patternsOf(outputs)};
    for (const std::string& word : wordsOf(roles)) {
        const auto [label, role] = halves(word, ":");
        if (role == "whole") {
            rule.whole.emplace_back(label);
        } else {
            rule.reduced.emplace(label, reductionNamed(role));
        }
    }
    return rule;
}

Operator operatorOf(const std::vector<std::string_view>& row)
{
    const auto cell = [&](Column column) {
        const std::string_view text = row.at(static_cast<std::size_t>(column));
        return text == "-" ? std::string_view() : text;
    };
    Operator op{.name = std::string(cell(Column::Name)),
                .family = named<Family>(kFamilies, cell(Column::Family)),
                .primitives = wordsOf(cell(Column::Primitives)),
                .isVariadic = cell(Column::Inputs).ends_with('*'),
                .outputs = wordsOf(cell(Column::Outputs)),
                .labels = labelRuleOf(cell(Column::Labels), cell(Column::Roles)),
                .partial = named<PartialRule>(kPartialRules, cell(Column::Partial)),
                .expand = fromWord<Expand>(cell(Column::Expand)).value_or(Expand::None),
                .cached = wordsOf(cell(Column::Cached)),
                .exampleShapes = parseShapes(cell(Column::Shapes)).value(),
                .exampleAttributes = parseAttributes(cell(Column::Example)).value()};
    for (const std::string& word : wordsOf(cell(Column::Torch))) {
        (word.ends_with('?') ? op.overloadOf : op.torchNames).emplace_back(halves(word, "?").first);
    }
    for (const std::string& word : wordsOf(cell(Column::Inputs))) {
        const auto [name, domain] = halves(word, ":");
        op.inputs.push_back({std::string(name.substr(0, name.find_first_of("?*"))), named<Domain>(kDomains, domain),
                             name.ends_with('?')});
    }
    for (const std::string& word : wordsOf(cell(Column::Attributes))) {
        const auto [name, value] = halves(word, "=");
        op.attributeNames.emplace_back(name);
        if (!value.empty()) {
            op.defaults.set(name, parseAttribute(value));
        }
    }
    return op;
}

} // namespace

const std::vector<OperatorPtr>& catalogue()
{
    static const std::vector<OperatorPtr> kOperators = [] {
        std::vector<OperatorPtr> operators;
        for (const std::vector<std::string_view>& row : resourceRows("catalogue.tsv")) {
            operators.push_back(std::make_shared<const Operator>(operatorOf(row)));
        }
        return operators;
    }();
    return kOperators;
}

OperatorPtr findOperator(std::string_view name)
{
    const auto found = std::ranges::find(catalogue(), name, &Operator::name);
    return found == catalogue().end() ? nullptr : *found;
}

OperatorPtr findStepOperator(std::string_view name)
{
    static const OperatorPtr kEinsum = std::make_shared<const Operator>(Operator{.name = "einsum",
                                                                                 .family = Family::Einsum,
                                                                                 .inputs = {{"x"}},
                                                                                 .isVariadic = true,
                                                                                 .outputs = {"y"},
                                                                                 .attributeNames = {"eq"}});
    return name == kEinsum->name ? kEinsum : findOperator(name);
}

std::vector<OperatorPtr> operatorsCalled(std::string_view name)
{
    std::vector<OperatorPtr> found;
    for (const auto names : {&Operator::torchNames, &Operator::primitives, &Operator::overloadOf}) {
        std::ranges::copy_if(catalogue(), std::back_inserter(found),
                             [&](const OperatorPtr& op) { return std::ranges::count((*op).*names, name) > 0; });
    }
    if (const OperatorPtr op = findOperator(name); op && found.empty()) {
        found.push_back(op);
    }
    return found;
}

Result<OperatorPtr> chooseOperator(std::string_view name)
{
    const std::string_view last = name.substr(name.rfind('.') + 1);
    const std::vector<OperatorPtr> operators = operatorsCalled(last);
    if (operators.empty()) {
        return failure("no_rule", {},
                       fmt::format("The catalogue has no operator {}. Describe it in a YAML file.", printable(name)));
    }
    return onlyOneOf(operators, name);
}

Result<OperatorPtr> onlyOneOf(std::span<const OperatorPtr> operators, std::string_view name)
{
    if (operators.size() > 1) {
        return failure("ambiguous", {},
                       fmt::format("The overloads of {} fall under different rules. Pick one of {}.", printable(name),
                                   namesOf(operators)));
    }
    return operators.empty() ? nullptr : operators.front();
}

std::string namesOf(std::span<const OperatorPtr> operators)
{
    std::string names;
    for (const OperatorPtr& op : operators) {
        names += (names.empty() ? "" : ", ") + op->name;
    }
    return names;
}

std::vector<std::string> wordsOf(std::string_view text)
{
    std::vector<std::string> words;
    for (const std::string_view word : split(text, ' ')) {
        if (!word.empty()) {
            words.emplace_back(word);
        }
    }
    return words;
}

} // namespace assay::plan
