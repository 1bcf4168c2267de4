// Single JSON values as text.
#pragma once

#include "analysis/core/interval.h"

#include <optional>
#include <string>
#include <string_view>

namespace assay::trace {

[[nodiscard]] constexpr bool isJsonSpace(char c)
{
    return c == ' ' || c == '\n' || c == '\t' || c == '\r';
}

[[nodiscard]] constexpr bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

/// The first position from `at` on that is not white space.
[[nodiscard]] constexpr std::size_t skipSpace(std::string_view text, std::size_t at)
{
    while (at < text.size() && isJsonSpace(text[at])) {
        ++at;
    }
    return at;
}

[[nodiscard]] bool isJsonNumber(std::string_view text);

/// Converts the decimal text of a number of microseconds, rounding half away from zero. It never passes through a
/// double, which at epoch size moves in steps of 250 ns. Nothing if it is no JSON number or does not fit.
[[nodiscard]] std::optional<Nanoseconds> microsecondsToNs(std::string_view text);

/// Appends valid UTF-8 as the inside of a JSON string, with no more escapes than it needs.
void appendJsonEscaped(std::string& out, std::string_view text);

/// The same in quotes.
[[nodiscard]] std::string jsonOf(std::string_view text);

/// What a valid JSON string says; any other value as it is written.
[[nodiscard]] std::string textOf(std::string_view json);

} // namespace assay::trace
