#include "analysis/plan/sources/signature.h"

#include "analysis/core/text.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <set>

namespace assay::plan {

namespace {

constexpr std::string_view kUnknownInterface = "unknown_interface";
constexpr std::string_view kForms = "Name one such as torch.sort, mint.sort or the Primitive SortExt.";

std::optional<Interface> interfaceOf(const std::string& name)
{
    static const RE2 kTorch(R"(torch(?:_npu)?(?:\.\w+)+)");
    static const RE2 kMint(R"((?:ms\.|mindspore\.)?(mint(?:\.\w+)+))");
    if (std::string mint; RE2::FullMatch(name, kMint, &mint)) {
        return Interface{Interface::Kind::Mint, mint};
    }
    if (RE2::FullMatch(name, kTorch)) {
        return Interface{Interface::Kind::Torch, name};
    }
    return isPascalCase(name) ? std::optional(Interface{Interface::Kind::Primitive, name}) : std::nullopt;
}

} // namespace

std::string_view nameOf(Platform platform)
{
    return platform == Platform::PyTorch ? "PyTorch" : "MindSpore";
}

Result<std::vector<Interface>> parseInterfaces(std::span<const std::string> names)
{
    static const RE2 kWord(R"(([^\s,;，、　]+))");
    const std::string all = fmt::format("{}", fmt::join(names, " "));
    std::vector<Interface> interfaces;
    re2::StringPiece rest(all);
    for (std::string name; RE2::FindAndConsume(&rest, kWord, &name);) {
        const std::optional<Interface> interface = interfaceOf(name);
        if (!interface) {
            return failure(kUnknownInterface, {},
                           fmt::format("\"{}\" is not a torch, mint or Primitive name. {}", printable(name), kForms));
        }
        if (std::ranges::count(interfaces, *interface) == 0) {
            interfaces.push_back(*interface);
        }
    }
    if (interfaces.empty()) {
        return failure(kUnknownInterface, {}, fmt::format("No interface is given. {}", kForms));
    }
    return interfaces;
}

bool isPascalCase(std::string_view name)
{
    static const RE2 kForm("[A-Z][A-Za-z0-9]*");
    return RE2::FullMatch(name, kForm);
}

std::string pascalCase(std::string_view snakeCase)
{
    std::string name;
    for (const std::string_view part : split(snakeCase, '_')) {
        if (!part.empty()) {
            name += part[0] >= 'a' && part[0] <= 'z' ? static_cast<char>(part[0] - 'a' + 'A') : part[0];
            name += part.substr(1);
        }
    }
    return name;
}

std::string snakeCase(std::string_view pascalCase)
{
    static const RE2 kAfterWord("([a-z0-9])([A-Z])");
    static const RE2 kAfterCapitals("([A-Z])([A-Z][a-z])");
    std::string name(pascalCase);
    RE2::GlobalReplace(&name, kAfterWord, R"(\1_\2)");
    RE2::GlobalReplace(&name, kAfterCapitals, R"(\1_\2)");
    return lowerCased(name);
}

std::string_view Scope::name() const
{
    return isBoth() ? "Both" : nameOf(hasPyTorch ? Platform::PyTorch : Platform::MindSpore);
}

Scope scopeOf(std::span<const Interface> interfaces)
{
    return {std::ranges::count(interfaces, Platform::MindSpore, &Interface::platform) > 0,
            std::ranges::count(interfaces, Platform::PyTorch, &Interface::platform) > 0};
}

std::string_view nameOf(OpenCode code)
{
    constexpr auto kNames =
        std::to_array<std::string_view>({"no_checkout", "not_found", "ambiguous", "conflict", "python_wrapper",
                                         "no_doc", "no_rule", "not_simulated", "scope"});
    return kNames[static_cast<std::size_t>(code)];
}

OpenItem OpenItem::ofScope(Scope scope)
{
    return {OpenCode::Scope, std::string(nameOf(scope.hasPyTorch ? Platform::MindSpore : Platform::PyTorch))};
}

std::vector<std::string> Signature::keywordOnlyNames() const
{
    std::set<std::string> names;
    for (const Overload& overload : overloads) {
        for (const Argument& argument : overload.arguments) {
            if (argument.isKeywordOnly) {
                names.insert(argument.name);
            }
        }
    }
    return {names.begin(), names.end()};
}

std::vector<std::string> Signature::overloadNames() const
{
    std::vector<std::string> names(overloads.size());
    std::ranges::transform(overloads, names.begin(), &Overload::name);
    return names;
}

std::string overloadText(const Overload& overload)
{
    std::vector<std::string> parts;
    for (const Argument& argument : overload.arguments) {
        if (argument.isKeywordOnly && std::ranges::count(parts, "*") == 0) {
            parts.emplace_back("*");
        }
        parts.push_back(argument.type + " " + argument.name +
                        (argument.defaultText ? "=" + *argument.defaultText : ""));
    }
    return fmt::format("{}({}) -> ({})", overload.name, fmt::join(parts, ", "), fmt::join(overload.returns, ", "));
}

} // namespace assay::plan
