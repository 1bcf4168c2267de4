#include "analysis/trace/json/json_text.h"

#include "analysis/core/text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::trace {

namespace {

/// -?whole(.fraction)?(e exponent)?
struct Decimal {
    bool isNegative = false;
    std::string_view whole;
    std::string_view fraction;
    std::int64_t exponent = 0;
};

std::string_view takeDigits(std::string_view& text)
{
    const std::string_view digits(text.begin(), std::ranges::find_if_not(text, isDigit));
    text.remove_prefix(digits.size());
    return digits;
}

std::optional<Decimal> toDecimal(std::string_view text)
{
    constexpr std::int64_t kHugeExponent = 1'000'000'000;

    Decimal decimal{.isNegative = removePrefix(text, "-"), .whole = takeDigits(text)};
    if (decimal.whole.empty() || (decimal.whole.size() > 1 && decimal.whole.front() == '0')) {
        return std::nullopt;
    }
    if (removePrefix(text, ".")) {
        decimal.fraction = takeDigits(text);
        if (decimal.fraction.empty()) {
            return std::nullopt;
        }
    }
    if (removePrefix(text, "e") || removePrefix(text, "E")) {
        const bool isNegative = !removePrefix(text, "+") && removePrefix(text, "-");
        const std::string_view digits = takeDigits(text);
        if (digits.empty()) {
            return std::nullopt;
        }
        decimal.exponent = std::min(toInteger(digits).value_or(kHugeExponent), kHugeExponent) * (isNegative ? -1 : 1);
    }
    return text.empty() ? std::optional(decimal) : std::nullopt;
}

std::optional<Nanoseconds> toNanoseconds(const Decimal& decimal)
{
    const std::string digits = fmt::format("{}{}", decimal.whole, decimal.fraction);
    const auto digitAt = [&](std::int64_t at) {
        return at >= 0 && at < std::ssize(digits) ? digits[static_cast<std::size_t>(at)] - '0' : 0;
    };
    const std::int64_t point = std::ssize(decimal.whole) + decimal.exponent + 3;
    Nanoseconds value = 0;
    for (std::int64_t at = 0; at < point && (value != 0 || at < std::ssize(digits)); ++at) {
        if (__builtin_mul_overflow(value, 10, &value) || __builtin_add_overflow(value, digitAt(at), &value)) {
            return std::nullopt;
        }
    }
    if (digitAt(point) >= 5 && __builtin_add_overflow(value, 1, &value)) {
        return std::nullopt;
    }
    return decimal.isNegative ? -value : value;
}

} // namespace

bool isJsonNumber(std::string_view text)
{
    return toDecimal(text).has_value();
}

std::optional<Nanoseconds> microsecondsToNs(std::string_view text)
{
    const std::optional<Decimal> decimal = toDecimal(text);
    return decimal ? toNanoseconds(*decimal) : std::nullopt;
}

void appendJsonEscaped(std::string& out, std::string_view text)
{
    const auto needsEscape = [](char c) { return c == '"' || c == '\\' || static_cast<unsigned char>(c) < 0x20; };
    for (const char* at = text.begin(); at != text.end();) {
        const char* plainEnd = std::find_if(at, text.end(), needsEscape);
        out.append(at, plainEnd);
        at = plainEnd;
        if (at != text.end()) {
            const char c = *at++;
            out += c == '"' || c == '\\' ? std::string{'\\', c} : fmt::format("\\u{:04x}", static_cast<int>(c));
        }
    }
}

std::string jsonOf(std::string_view text)
{
    std::string json = "\"";
    appendJsonEscaped(json, text);
    return json += '"';
}

std::string textOf(std::string_view json)
{
    if (!json.starts_with('"')) {
        return std::string(json);
    }
    if (json.find('\\') == std::string_view::npos) {
        return std::string(json.substr(1, json.size() - 2));
    }
    return nlohmann::json::parse(json).get<std::string>();
}

} // namespace assay::trace
