#include "analysis/trace/json/json_repairer.h"

#include "analysis/core/text.h"
#include "analysis/trace/json/json_text.h"

#include <charconv>

namespace assay::trace {

namespace {

using Status = JsonRepairer::Status;

constexpr std::string_view kReplacementCharacter = "\xef\xbf\xbd";
constexpr std::size_t kUnicodeEscapeLength = 6;

bool isWordCharacter(char c)
{
    return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '.' || c == '-' || c == '+' ||
           c == '/';
}

bool isNonfinite(std::string_view word)
{
    const std::string lower = lowerCased(word.substr(word.starts_with('-') || word.starts_with('+') ? 1 : 0));
    return lower == "nan" || lower == "inf" || lower == "infinity" || word == "N/A";
}

/// The code unit of a `\uXXXX` at the start of `text`.
std::optional<char32_t> codeUnit(std::string_view text)
{
    if (!text.starts_with("\\u") || text.size() < kUnicodeEscapeLength) {
        return std::nullopt;
    }
    const std::string_view digits = text.substr(2, 4);
    std::uint32_t unit = 0;
    return std::from_chars(digits.begin(), digits.end(), unit, 16).ptr == digits.end() ? std::optional<char32_t>(unit)
                                                                                       : std::nullopt;
}

/// A lone surrogate becomes one invalid byte, and so is replaced like any other.
void appendUtf8(std::string& out, char32_t code)
{
    if (code < 0x80 || (code >= 0xd800 && code < 0xe000)) {
        out += code < 0x80 ? static_cast<char>(code) : '\xff';
        return;
    }
    const unsigned more = 1U + (code >= 0x800 ? 1U : 0U) + (code >= 0x10000 ? 1U : 0U);
    out += static_cast<char>((0xff80U >> more) | (code >> (6 * more)));
    for (unsigned left = more; left-- > 0;) {
        out += static_cast<char>(0x80U | ((code >> (6 * left)) & 0x3fU));
    }
}

/// How many bytes form the character at the start of `text`, or else its maximal invalid part (Unicode table 3-7).
std::pair<std::size_t, bool> measureUtf8(std::string_view text)
{
    const auto byteAt = [&](std::size_t at) { return at < text.size() ? static_cast<unsigned char>(text[at]) : 0U; };
    const unsigned lead = byteAt(0);
    if (lead < 0xc2 || lead > 0xf4) {
        return {1, lead < 0x80};
    }
    const bool isOverlong = (lead == 0xe0 && byteAt(1) < 0xa0) || (lead == 0xf0 && byteAt(1) < 0x90);
    const bool isOutOfRange = (lead == 0xed && byteAt(1) > 0x9f) || (lead == 0xf4 && byteAt(1) > 0x8f);
    const std::size_t length = 2U + (lead >= 0xe0 ? 1U : 0U) + (lead >= 0xf0 ? 1U : 0U);
    std::size_t good = 1;
    while (!isOverlong && !isOutOfRange && good < length && (byteAt(good) & 0xc0) == 0x80) {
        ++good;
    }
    return {good, good == length};
}

/// Appends `text` as the inside of a JSON string. False if some of it was not UTF-8.
bool appendAsUtf8(std::string& json, std::string_view text)
{
    bool allValid = true;
    for (std::size_t at = 0; at < text.size();) {
        const auto [length, isValid] = measureUtf8(text.substr(at));
        if (isValid) {
            at += length;
            continue;
        }
        appendJsonEscaped(json, text.substr(0, at));
        json += kReplacementCharacter;
        text.remove_prefix(at + length);
        at = 0;
        allValid = false;
    }
    appendJsonEscaped(json, text);
    return allValid;
}

} // namespace

Status JsonRepairer::readValue(std::string_view text, int depth)
{
    start(text);
    return value(depth);
}

Status JsonRepairer::readMemberValue(std::string_view text)
{
    start(text);
    return memberValue(1);
}

Status JsonRepairer::readEvent(std::string_view text, bool isLast)
{
    const Status first = readValue(text);
    if (first == Status::Complete || (first == Status::Incomplete && !isLast) || m_name.openingQuote == 0) {
        return first;
    }
    if (const Status found = findRawNameEnd(isLast); found != Status::Complete) {
        return found == Status::Incomplete ? found : first;
    }
    const RawName name = m_name;
    start(text);
    m_name = name;
    const Status second = value(0);
    return second == Status::Invalid ? first : second;
}

void JsonRepairer::start(std::string_view text)
{
    m_text = text;
    m_at = 0;
    m_json.clear();
    m_repairs.clear();
    m_name = {};
    m_hasPhase = m_hasTime = false;
}

/// The name runs to the first `",` on its line that `"pid":` follows, unless that would swallow another event.
Status JsonRepairer::findRawNameEnd(bool isLast)
{
    constexpr std::string_view kNextKey = "\"pid\":";
    for (std::size_t at = m_name.openingQuote + 1; at < m_text.size(); ++at) {
        const std::string_view rest = m_text.substr(at);
        if (rest.front() == '\n' || rest.starts_with("\"ph\":")) {
            return Status::Invalid;
        }
        if (rest.starts_with("\",") && rest.substr(skipSpace(rest, 2)).starts_with(kNextKey)) {
            m_name.closingQuote = at;
            return Status::Complete;
        }
        if (rest.starts_with("\",") && kNextKey.starts_with(rest.substr(skipSpace(rest, 2)))) {
            break;
        }
    }
    return isLast ? Status::Invalid : Status::Incomplete;
}

bool JsonRepairer::hasMore()
{
    m_at = skipSpace(m_text, m_at);
    return m_at < m_text.size();
}

Status JsonRepairer::value(int depth)
{
    if (!hasMore()) {
        return Status::Incomplete;
    }
    switch (m_text[m_at]) {
    case '{':
        return container(depth + 1, '}');
    case '[':
        return container(depth + 1, ']');
    case '"':
        return string();
    default:
        return word();
    }
}

Status JsonRepairer::container(int depth, char closer)
{
    if (depth > kMostDepth) {
        return Status::Invalid;
    }
    m_json += m_text[m_at++];
    bool isEmpty = true;
    std::size_t comma = 0; // the one after the last item, if it has come
    while (hasMore()) {
        if (m_text[m_at] == closer) {
            if (comma != 0) {
                m_repairs.push_back({Notice::StrayComma, comma});
            }
            m_json += m_text[m_at++];
            return Status::Complete;
        }
        if (m_text[m_at] == ',') {
            if (isEmpty || comma != 0) {
                m_repairs.push_back({Notice::StrayComma, m_at});
            } else {
                comma = m_at;
            }
            ++m_at;
            continue;
        }
        if (!isEmpty && comma == 0) {
            return Status::Invalid;
        }
        m_json += isEmpty ? "" : ", ";
        if (const Status status = closer == '}' ? member(depth) : value(depth); status != Status::Complete) {
            return status;
        }
        isEmpty = false;
        comma = 0;
    }
    return Status::Incomplete;
}

Status JsonRepairer::member(int depth)
{
    const std::size_t keyStart = m_json.size();
    if (const Status status = m_text[m_at] == '"' ? string() : Status::Invalid; status != Status::Complete) {
        return status;
    }
    if (!hasMore()) {
        return Status::Incomplete;
    }
    if (m_text[m_at++] != ':') {
        return Status::Invalid;
    }
    if (depth == 1) {
        const std::string_view key = std::string_view(m_json).substr(keyStart);
        m_hasPhase = m_hasPhase || key == "\"ph\"";
        m_hasTime = m_hasTime || key == "\"ts\"";
        if (key == "\"name\"" && m_name.openingQuote == 0 && hasMore() && m_text[m_at] == '"') {
            m_name.openingQuote = m_at;
        }
    }
    m_json += ": ";
    return memberValue(depth);
}

Status JsonRepairer::memberValue(int depth)
{
    if (hasMore() && (m_text[m_at] == ',' || m_text[m_at] == '}')) {
        m_repairs.push_back({Notice::MissingValue, m_at});
        m_json += "null";
        return Status::Complete;
    }
    return value(depth);
}

Status JsonRepairer::word()
{
    const std::string_view rest = m_text.substr(m_at);
    const std::string_view word(rest.begin(), std::ranges::find_if_not(rest, isWordCharacter));
    if (word.size() == rest.size()) {
        return Status::Incomplete;
    }
    if (isJsonNumber(word) || word == "true" || word == "false" || word == "null") {
        m_json += word;
    } else if (isNonfinite(word)) {
        m_repairs.push_back({Notice::Nonfinite, m_at});
        m_json += "null";
    } else {
        return Status::Invalid;
    }
    m_at += word.size();
    return Status::Complete;
}

Status JsonRepairer::string()
{
    if (m_name.closingQuote != 0 && m_at == m_name.openingQuote) {
        return finishLiteralString(m_name.closingQuote, Notice::UnescapedQuote);
    }
    m_decoded.clear();
    for (std::size_t at = m_at + 1;;) {
        const std::string_view rest = m_text.substr(at);
        const char* special = std::ranges::find_if(rest, [](char c) { return c == '"' || c == '\\'; });
        if (special == rest.end()) {
            return Status::Incomplete;
        }
        m_decoded.append(rest.begin(), special);
        at += static_cast<std::size_t>(special - rest.begin());
        if (*special == '"') {
            finishString(at, m_decoded);
            return Status::Complete;
        }
        if (const Status status = escape(m_decoded, at); status == Status::Invalid) {
            return finishLiteralString(m_text.find('"', m_at + 1), Notice::BadEscape);
        } else if (status == Status::Incomplete) {
            return status;
        }
    }
}

Status JsonRepairer::escape(std::string& text, std::size_t& at)
{
    constexpr std::string_view kLetters = "\"\\/bfnrt";
    constexpr std::string_view kMeanings = "\"\\/\b\f\n\r\t";

    const std::string_view rest = m_text.substr(at);
    if (rest.size() < 2) {
        return Status::Incomplete;
    }
    if (const std::size_t letter = kLetters.find(rest[1]); letter != std::string_view::npos) {
        text += kMeanings[letter];
        at += 2;
        return Status::Complete;
    }
    // An escape that is merely cut short looks invalid here, but then no closing quote follows it.
    std::optional<char32_t> code = codeUnit(rest);
    if (!code) {
        return rest.find('"') == std::string_view::npos ? Status::Incomplete : Status::Invalid;
    }
    at += kUnicodeEscapeLength;
    const char32_t low = codeUnit(m_text.substr(at)).value_or(0);
    if (*code >= 0xd800 && *code < 0xdc00 && low >= 0xdc00 && low < 0xe000) {
        code = 0x10000 + ((*code - 0xd800) << 10) + (low - 0xdc00);
        at += kUnicodeEscapeLength;
    }
    appendUtf8(text, *code);
    return Status::Complete;
}

Status JsonRepairer::finishLiteralString(std::size_t closingQuote, Notice notice)
{
    m_repairs.push_back({notice, m_at});
    finishString(closingQuote, m_text.substr(m_at + 1, closingQuote - m_at - 1));
    return Status::Complete;
}

void JsonRepairer::finishString(std::size_t closingQuote, std::string_view text)
{
    const auto isControl = [](char c) { return static_cast<unsigned char>(c) < 0x20; };
    if (std::ranges::any_of(m_text.substr(m_at, closingQuote - m_at), isControl)) {
        m_repairs.push_back({Notice::ControlChar, m_at});
    }
    m_json += '"';
    if (!appendAsUtf8(m_json, text)) {
        m_repairs.push_back({Notice::InvalidUtf8, m_at});
    }
    m_json += '"';
    m_at = closingQuote + 1;
}

} // namespace assay::trace
