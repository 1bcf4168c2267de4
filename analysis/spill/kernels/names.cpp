#include "analysis/spill/kernels/names.h"

#include "analysis/core/text.h"

#include <cxxabi.h>
#include <re2/re2.h>

#include <memory>

namespace assay::spill {

namespace {

/// The size if there are none.
std::size_t startOfParameters(std::string_view name)
{
    int depth = 0;
    for (std::size_t at = name.size(); name.ends_with(')') && at-- > 0;) {
        depth += static_cast<int>(name[at] == ')') - static_cast<int>(name[at] == '(');
        if (depth == 0) {
            return at;
        }
    }
    return name.size();
}

std::string normalised(std::string text)
{
    static const RE2 kScopes(R"((\w+|\(anonymous namespace\)|<unnamed>)::|\b(const|volatile|__restrict__)\b)");
    static const RE2 kSuffix(R"(\b(\d+)[uUlL]+\b)");
    static const RE2 kTrue(R"(\btrue\b)");
    static const RE2 kFalse(R"(\bfalse\b)");
    RE2::GlobalReplace(&text, kScopes, "");
    RE2::GlobalReplace(&text, kSuffix, "\\1");
    RE2::GlobalReplace(&text, kTrue, "1");
    RE2::GlobalReplace(&text, kFalse, "0");
    std::erase(text, ' ');
    return text;
}

} // namespace

std::string demangled(std::string_view name)
{
    // ptxas marks its own copies of a function with a suffix, as in _Z4pickPKii$1.
    const std::string symbol(name.substr(0, name.find('$')));
    // The demangler takes any word for a type: `f` would become `float`.
    if (!symbol.starts_with("_Z")) {
        return std::string(name);
    }
    const std::unique_ptr<char, decltype(&std::free)> text(
        abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
    return text ? text.get() + std::string(name.substr(symbol.size())) : std::string(name);
}

NameKey keyOfName(std::string_view name)
{
    const std::string whole = demangled(name);
    return {normalised(shortName(whole)), normalised(whole.substr(startOfParameters(whole)))};
}

std::string shortName(std::string_view name)
{
    const std::string whole = demangled(name);
    std::string_view stem = std::string_view(whole).substr(0, startOfParameters(whole));
    removePrefix(stem, "void ");
    static const RE2 kCast(R"(\([\w ]+\)(-?\d))");
    std::string brief(stem.empty() ? whole : stem);
    RE2::GlobalReplace(&brief, kCast, "\\1");
    return brief;
}

} // namespace assay::spill
