#include "analysis/llk/facts/tokens.h"

#include <algorithm>
#include <charconv>

namespace assay::llk {

namespace {

constexpr std::string_view kSpace = " \t\r\n\f\v";

constexpr std::size_t kMostHexDigits = 16;

} // namespace

std::string_view takeToken(std::string_view& text)
{
    while (!text.empty() && static_cast<unsigned char>(text.front()) <= ' ') {
        text.remove_prefix(1);
    }
    const auto word = static_cast<std::size_t>(std::ranges::find_if_not(text, isIdentifierPart) - text.begin());
    const std::string_view token = text.substr(0, std::max<std::size_t>(word, 1));
    text.remove_prefix(token.size());
    return token;
}

bool hasWord(std::string_view text, std::string_view word)
{
    for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
        const std::size_t end = at + word.size();
        if ((at == 0 || !isIdentifierPart(text[at - 1])) && (end == text.size() || !isIdentifierPart(text[end]))) {
            return true;
        }
    }
    return false;
}

std::optional<std::uint64_t> integerLiteral(std::string_view token)
{
    token = token.substr(0, token.find_last_not_of("uUlL") + 1);
    const bool isHex = token.starts_with("0x") || token.starts_with("0X");
    token.remove_prefix(isHex ? 2 : 0);
    if (isHex && token.size() > kMostHexDigits &&
        token.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos) {
        token.remove_prefix(token.size() - kMostHexDigits);
    }
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(token.begin(), token.end(), value, isHex ? 16 : 10);
    return error == std::errc() && end == token.end() ? std::optional(value) : std::nullopt;
}

std::vector<std::string_view> topLevelParts(std::string_view text)
{
    std::vector<std::string_view> parts;
    int depth = 0;
    std::size_t start = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        depth +=
            static_cast<int>(c == '(' || c == '[' || c == '{') - static_cast<int>(c == ')' || c == ']' || c == '}');
        if (c == ',' && depth == 0) {
            parts.push_back(text.substr(start, at - start));
            start = at + 1;
        }
    }
    parts.push_back(text.substr(start));
    return parts;
}

std::string_view between(std::string_view text, char open, char close)
{
    const std::size_t first = text.find(open);
    const std::size_t last = text.rfind(close);
    return first < last && last != std::string_view::npos ? text.substr(first + 1, last - first - 1) : "";
}

std::string_view calleeName(std::string_view text)
{
    std::string_view name;
    std::string_view previous;
    int angles = 0;
    int parentheses = 0; // within which < and > compare or shift
    for (std::string_view token = takeToken(text); !token.empty(); previous = token, token = takeToken(text)) {
        parentheses += static_cast<int>(token == "(") - static_cast<int>(token == ")");
        if (parentheses > 0) {
            continue;
        }
        if (token == "<" && previous != "<" && !text.starts_with('<')) {
            ++angles;
        } else if (token == ">" && previous != "-") {
            angles = std::max(0, angles - 1);
        } else if (angles == 0 && isIdentifierPart(token.front()) && token.front() > '9') {
            name = token;
        }
    }
    return name;
}

std::string squeezed(std::string_view text)
{
    std::string result;
    for (std::size_t at = text.find_first_not_of(kSpace); at != std::string_view::npos;) {
        const std::size_t end = text.find_first_of(kSpace, at);
        result.append(result.empty() ? "" : " ").append(text.substr(at, end - at));
        at = text.find_first_not_of(kSpace, end);
    }
    return result;
}

} // namespace assay::llk
