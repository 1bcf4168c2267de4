#include "analysis/core/documents/tree_builder.h"
#include "analysis/core/io/files.h"
#include "analysis/core/text.h"

#include <fmt/format.h>

#include <ranges>

namespace assay {

void reject(std::string_view rule, const std::filesystem::path& file, std::string message, const Place& place)
{
    throw Rejection{failure(rule, file, std::move(message), place).value()};
}

Field::Field(const TreeData& tree, const Json* value, std::string_view rule)
    : m_tree(&tree)
    , m_value(value)
    , m_nearest(value)
    , m_rule(rule)
{
}

Field Field::under(std::string_view rule) const
{
    Field same = *this;
    same.m_rule = rule;
    return same;
}

Field::operator bool() const
{
    return exists() && !m_value->is_null();
}

Field Field::operator[](std::string_view key) const
{
    if (*this) {
        require(m_value->is_object(), "must be an object");
        for (const auto& [name, value] : std::views::reverse(m_value->get_ref<const Json::object_t&>())) {
            if (name == key) {
                return {*m_tree, &value, m_rule};
            }
        }
    }
    Field absent = *this;
    absent.m_value = nullptr;
    (absent.m_missing += '.') += key;
    return absent;
}

std::vector<std::pair<std::string_view, Field>> Field::members() const
{
    require(json().is_object(), "must be an object");
    std::vector<std::pair<std::string_view, Field>> members;
    for (const auto& [name, value] : m_value->get_ref<const Json::object_t&>()) {
        members.emplace_back(name, Field(*m_tree, &value, m_rule));
    }
    return members;
}

std::vector<Field> Field::items() const
{
    require(json().is_array(), "must be a list");
    std::vector<Field> items;
    items.reserve(m_value->size());
    for (const Json& item : *m_value) {
        items.emplace_back(*m_tree, &item, m_rule);
    }
    return items;
}

const Json& Field::json() const
{
    require(exists(), "is missing");
    return *m_value;
}

const std::string& Field::string() const
{
    require(json().is_string(), "must be text");
    return m_value->get_ref<const std::string&>();
}

const std::string& Field::text() const
{
    require(!trimmed(string()).empty(), "must not be blank");
    return string();
}

std::vector<std::string> Field::texts() const
{
    std::vector<std::string> texts;
    std::ranges::transform(items(), std::back_inserter(texts), &Field::text);
    return texts;
}

bool Field::boolean() const
{
    require(json().is_boolean(), "must be true or false");
    return m_value->get<bool>();
}

double Field::number() const
{
    require(json().is_number(), "must be a number");
    return m_value->get<double>();
}

double Field::positiveNumber() const
{
    require(number() > 0, "must be above 0");
    return number();
}

std::int64_t Field::integer(std::int64_t least, std::int64_t most) const
{
    require(json().is_number_integer(), "must be an integer");
    const auto value = m_value->get<std::int64_t>();
    if (value > most || (m_value->is_number_unsigned() && value < 0)) {
        reject(fmt::format("must be at most {}", most));
    }
    if (value < least) {
        reject(fmt::format("must be at least {}", least));
    }
    return value;
}

std::uint64_t Field::unsignedInteger() const
{
    return json().is_number_unsigned() ? m_value->get<std::uint64_t>() : static_cast<std::uint64_t>(integer(0));
}

std::size_t Field::oneOf(std::span<const std::string_view> words) const
{
    const auto found = std::ranges::find(words, string());
    if (found == words.end()) {
        reject(fmt::format(R"(must be {}"{}", not "{}")", words.size() > 1 ? "one of " : "", fmt::join(words, "\", \""),
                           printable(string())));
    }
    return static_cast<std::size_t>(found - words.begin());
}

std::string Field::name() const
{
    std::string name = m_missing;
    for (auto at = m_tree->originOf(m_nearest); at.parent != nullptr; at = m_tree->originOf(at.parent)) {
        const auto* object = at.parent->get_ptr<const Json::object_t*>();
        name.insert(0, object != nullptr ? '.' + (object->begin() + at.position)->first
                                         : fmt::format("[{}]", at.position));
    }
    return printable(name.substr(name.starts_with('.') ? 1 : 0));
}

std::uint64_t Field::line() const
{
    return m_tree->originOf(m_nearest).line;
}

const std::filesystem::path& Field::file() const
{
    return m_tree->file;
}

Diagnostic Field::problem(std::string message, Severity severity) const
{
    return {std::string(m_rule), severity, std::move(message), file().string(), {.line = line()}};
}

void Field::reject(std::string_view complaint) const
{
    const std::string subject = name();
    throw Rejection{problem(subject.empty() ? fmt::format("The document {}.", complaint)
                                            : fmt::format("\"{}\" {}.", subject, complaint))};
}

void Field::require(bool holds, std::string_view complaint) const
{
    if (!holds) {
        reject(complaint);
    }
}

Field Tree::root(std::string_view rule) const
{
    return {*m_data, &m_data->json, rule};
}

const Json& Tree::json() const
{
    return m_data->json;
}

const std::filesystem::path& Tree::file() const
{
    return m_data->file;
}

bool isYamlName(const std::filesystem::path& file)
{
    const std::string extension = lowerCased(file.extension().string());
    return extension == ".yaml" || extension == ".yml";
}

Result<Tree> parseTree(std::string_view text, const std::filesystem::path& file)
{
    return isYamlName(file) ? parseYamlTree(text, file) : parseJsonTree(text, file);
}

Result<Tree> readTree(const std::filesystem::path& file)
{
    return readTextFile(file).and_then([&](std::string_view text) { return parseTree(text, file); });
}

} // namespace assay
