// The two forms in which nearly every number of a trace is written, read inline and in one pass. Any other text gives
// nothing and is left to the general code.
#pragma once

#include "analysis/trace/args_store.h"
#include "analysis/trace/json/json_text.h"

#include <bit>
#include <cstring>

namespace assay::trace {

/// Converts four characters at once, if they are all digits.
inline bool readFourDigits(const char* text, std::uint32_t& value)
{
    static_assert(std::endian::native == std::endian::little);
    std::memcpy(&value, text, sizeof value);
    value -= 0x30303030;
    // A byte above 9 has, or gains by this addition, one of its high bits.
    if (((value | (value + 0x06060606)) & 0xf0f0f0f0) != 0) {
        return false;
    }
    value = ((value * 10) + (value >> 8)) & 0x00ff00ff;
    value = ((value * 100) + (value >> 16)) & 0xffff;
    return true;
}

/// Appends the leading digits of `text` to `value`, removes them, and returns how many there were.
inline std::size_t takeDigitsInto(std::string_view& text, std::uint64_t& value)
{
    std::size_t count = 0;
    for (std::uint32_t four = 0; count + 4 <= text.size() && readFourDigits(text.data() + count, four); count += 4) {
        value = (value * 10'000) + four;
    }
    for (; count < text.size() && isDigit(text[count]); ++count) {
        value = (value * 10) + static_cast<std::uint64_t>(text[count] - '0');
    }
    text.remove_prefix(count);
    return count;
}

/// A whole number without a sign or leading zeros, of at most `mostDigits`.
inline bool takeWholeNumber(std::string_view& text, std::size_t mostDigits, std::uint64_t& value)
{
    const bool startsWithZero = text.starts_with('0');
    const std::size_t count = takeDigitsInto(text, value);
    return count > 0 && count <= (startsWithZero ? 1 : mostDigits);
}

/// An integer that prints back as the same text.
[[nodiscard]] inline std::optional<std::int64_t> plainInteger(std::string_view text)
{
    const bool isNegative = text.starts_with('-');
    text.remove_prefix(isNegative ? 1 : 0);
    std::uint64_t value = 0;
    if (!takeWholeNumber(text, ArgsEncoder::kMostDigits, value) || !text.empty() || (isNegative && value == 0)) {
        return std::nullopt;
    }
    return isNegative ? -static_cast<std::int64_t>(value) : static_cast<std::int64_t>(value);
}

/// Microseconds without a sign or exponent, and with at most three decimals.
[[nodiscard]] inline std::optional<Nanoseconds> plainMicrosecondsToNs(std::string_view text)
{
    constexpr std::size_t kMostWholeDigits = 16; // with three decimals, that fits 64 unsigned bits
    constexpr std::array<std::uint64_t, 4> kScaleByDecimals{1000, 100, 10, 1};

    std::uint64_t value = 0;
    if (!takeWholeNumber(text, kMostWholeDigits, value)) {
        return std::nullopt;
    }
    std::size_t decimals = 0;
    if (text.size() > 1 && text.front() == '.') {
        text.remove_prefix(1);
        decimals = takeDigitsInto(text, value);
    }
    if (!text.empty() || decimals >= kScaleByDecimals.size()) {
        return std::nullopt;
    }
    value *= kScaleByDecimals[decimals];
    return value <= kLatest ? std::optional(static_cast<Nanoseconds>(value)) : std::nullopt;
}

} // namespace assay::trace
