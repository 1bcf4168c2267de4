#include "analysis/plan/ops/attributes.h"

#include "analysis/core/text.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

namespace assay::plan {

const Attribute* Attributes::find(std::string_view name) const
{
    const auto entry = std::ranges::find(m_entries, name, &Entry::first);
    return entry == m_entries.end() ? nullptr : &entry->second;
}

void Attributes::set(std::string_view name, Attribute value)
{
    if (const auto entry = std::ranges::find(m_entries, name, &Entry::first); entry != m_entries.end()) {
        entry->second = std::move(value);
    } else {
        m_entries.emplace_back(name, std::move(value));
    }
}

Attribute parseAttribute(std::string_view text)
{
    const std::string word = lowerCased(trimmed(text));
    if (word == "null" || word == "none") {
        return {};
    }
    if (word == "true" || word == "false") {
        return word == "true";
    }
    if (const auto numbers = parseList(word); numbers && !word.empty()) {
        return toInteger(word) ? Attribute(numbers->front()) : Attribute(*numbers);
    }
    return std::string(text);
}

Result<Attributes> parseAttributes(std::string_view text)
{
    static const RE2 kItem(R"((\w+)\s*[=:]\s*(\[[^\]]*\]|\([^)]*\)|-?\d+(?:,-?\d+)+|[^\s,;]+)[\s,;]*)");
    Attributes attributes;
    re2::StringPiece rest(trimmed(text));
    for (std::string name, value; RE2::Consume(&rest, kItem, &name, &value);) {
        attributes.set(name, parseAttribute(value));
    }
    if (!rest.empty()) {
        return failure("bad_attribute", {},
                       fmt::format("\"{}\" is not an attribute. Write it as dim=-1 or shape=[4,6].",
                                   printable({rest.data(), rest.size()})));
    }
    return attributes;
}

std::string attributeText(const Attribute& value)
{
    if (const auto* flag = std::get_if<bool>(&value)) {
        return *flag ? "true" : "false";
    }
    if (const auto* number = std::get_if<std::int64_t>(&value)) {
        return std::to_string(*number);
    }
    if (const auto* numbers = std::get_if<std::vector<std::int64_t>>(&value)) {
        return fmt::format("[{}]", fmt::join(*numbers, ","));
    }
    const auto* text = std::get_if<std::string>(&value);
    return text != nullptr ? printable(*text) : "null";
}

std::string attributesText(const Attributes& attributes)
{
    std::string text;
    for (const auto& [name, value] : attributes) {
        text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, attributeText(value));
    }
    return text;
}

} // namespace assay::plan
