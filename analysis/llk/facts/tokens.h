// Just enough of C++'s lexical rules to read the texts that facts quote.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::llk {

[[nodiscard]] constexpr bool isIdentifierPart(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

/// Removes and returns the next identifier, number or single sign. Empty at the end.
std::string_view takeToken(std::string_view& text);
[[nodiscard]] bool hasWord(std::string_view text, std::string_view word);
/// Decimal or hexadecimal, with any integer suffix. Of a mask that spans several words, the low 64 bits.
[[nodiscard]] std::optional<std::uint64_t> integerLiteral(std::string_view token);

/// The parts between those commas that no bracket encloses.
[[nodiscard]] std::vector<std::string_view> topLevelParts(std::string_view text);
/// From after the first `open` to before the last `close`; empty if there are none.
[[nodiscard]] std::string_view between(std::string_view text, char open, char close);
/// The last identifier outside <…>.
[[nodiscard]] std::string_view calleeName(std::string_view text);
/// Each run of white space becomes one space.
[[nodiscard]] std::string squeezed(std::string_view text);

} // namespace assay::llk
