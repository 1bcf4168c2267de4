#include "analysis/ppu/evidence/json_text.h"

#include "analysis/core/io/sha256.h"

#include <fmt/compile.h>
#include <nlohmann/json.hpp>

namespace assay::ppu {

namespace {

/// The depth of text that has no line breaks.
constexpr int kCanonical = -1;

void breakLine(std::string& out, int depth)
{
    if (depth != kCanonical) {
        (out += '\n').append(static_cast<std::size_t>(depth) * 2, ' ');
    }
}

void appendString(std::string& out, std::string_view text, bool isAscii)
{
    if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; })) {
        ((out += '"') += text) += '"';
    } else {
        out += Json(text).dump(-1, ' ', isAscii, Json::error_handler_t::replace);
    }
}

void append(std::string& out, const Json& value, int depth);

void appendMembers(std::string& out, const Json& object, int depth)
{
    std::vector<const Json::object_t::value_type*> members;
    for (const auto& member : object.get_ref<const Json::object_t&>()) {
        members.push_back(&member);
    }
    if (depth == kCanonical) {
        std::ranges::sort(members, {}, [](const auto* member) -> const std::string& { return member->first; });
    }
    for (const auto* member : members) {
        breakLine(out += ',', depth);
        appendString(out, member->first, depth != kCanonical);
        append(out += depth == kCanonical ? ":" : ": ", member->second, depth);
    }
}

void append(std::string& out, const Json& value, int depth)
{
    if (value.is_number_float()) {
        appendReal(out, value.get<double>());
    } else if (value.is_string()) {
        appendString(out, value.get_ref<const std::string&>(), depth != kCanonical);
    } else if (value.is_number_unsigned()) {
        out += fmt::format_int(value.get<std::uint64_t>()).c_str();
    } else if (!value.is_structured() || value.empty()) {
        out += value.dump();
    } else {
        // Every part starts with a comma, and the first comma then becomes the bracket.
        const std::size_t start = out.size();
        const int inner = depth == kCanonical ? depth : depth + 1;
        if (value.is_object()) {
            appendMembers(out, value, inner);
        }
        for (auto item = value.begin(); value.is_array() && item != value.end(); ++item) {
            breakLine(out += ',', inner);
            append(out, *item, inner);
        }
        out[start] = value.is_object() ? '{' : '[';
        breakLine(out, depth);
        out += value.is_object() ? '}' : ']';
    }
}

} // namespace

void appendReal(std::string& out, double value)
{
    // fmt turns to an exponent where Python does, and differs only in leaving out ".0".
    std::array<char, 32> buffer{};
    const std::string_view digits(buffer.data(), fmt::format_to(buffer.data(), FMT_COMPILE("{}"), value));
    (out += digits) += digits.find_first_of(".e") == std::string_view::npos ? ".0" : "";
}

std::string canonicalText(const Json& value)
{
    std::string text;
    append(text, value, kCanonical);
    return text;
}

std::string digestOf(const Json& value)
{
    return sha256Of(canonicalText(value));
}

std::string fileText(const Json& value)
{
    std::string text;
    append(text, value, 0);
    return text += '\n';
}

std::string editableText(const Json& value)
{
    return value.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json valueOrNull(const Field& field)
{
    return field ? field.json() : Json();
}

Json viewOf(const Json& value)
{
    if (value.is_array()) {
        Json items = Json::array();
        std::ranges::transform(value, std::back_inserter(items), viewOf);
        return items;
    }
    if (!value.is_object()) {
        return value;
    }
    std::vector<std::pair<std::string, Json>> members;
    for (const auto& [key, member] : value.get_ref<const Json::object_t&>()) {
        if (key != "path" && key != "declared_path") {
            members.emplace_back(key, viewOf(member));
        }
    }
    return objectOf(std::move(members));
}

Json objectOf(std::vector<std::pair<std::string, Json>> members)
{
    Json::object_t object;
    object.reserve(members.size());
    for (auto& [key, value] : members) {
        object.emplace_back(std::move(key), std::move(value));
    }
    return object;
}

std::string membersText(const Json& object, int depth)
{
    std::string text;
    appendMembers(text, object, depth + 1);
    return text;
}

void ObjectWriter::name(std::string_view key)
{
    constexpr std::string_view kLead = ",\n                ";
    m_out.append(kLead.substr(0, 4 + (static_cast<std::size_t>(m_depth) * 2))) += '"';
    (m_out += key) += "\": ";
}

ObjectWriter& ObjectWriter::integer(std::string_view key, std::uint64_t value)
{
    name(key);
    const fmt::format_int digits(value);
    m_out.append(digits.data(), digits.size());
    return *this;
}

ObjectWriter& ObjectWriter::real(std::string_view key, double value)
{
    name(key);
    appendReal(m_out, value);
    return *this;
}

ObjectWriter& ObjectWriter::text(std::string_view key, std::string_view value)
{
    name(key);
    appendString(m_out, value, true);
    return *this;
}

ObjectWriter& ObjectWriter::members(std::string_view membersText)
{
    m_out += membersText;
    return *this;
}

ObjectWriter ObjectWriter::object(std::string_view key)
{
    name(key);
    return ObjectWriter(m_out, m_depth + 1);
}

void ObjectWriter::close()
{
    m_out[m_start] = '{';
    breakLine(m_out, m_depth);
    m_out += '}';
}

} // namespace assay::ppu
