// Numbers and captured text as people read them. Nothing here depends on the locale.
#pragma once

#include "analysis/core/interval.h"

#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace assay {

/// "1,234,567".
[[nodiscard]] std::string formatCount(std::uint64_t count);
/// "1 kernel", "1,200 kernels".
[[nodiscard]] std::string countOf(std::uint64_t count, std::string_view noun);
/// Four significant digits in the unit that suits: "12.35 ms".
[[nodiscard]] std::string formatDuration(Nanoseconds lengthNs);
/// The exact value in units of `unitNs`, a power of ten, without trailing zeros: "12345.678".
[[nodiscard]] std::string formatExact(Nanoseconds valueNs, Nanoseconds unitNs);
/// The exact value in the unit that suits: "12.345678 ms".
[[nodiscard]] std::string formatExact(Nanoseconds valueNs);
/// "1.50 GiB".
[[nodiscard]] std::string formatBytes(double bytes);
/// Four significant digits and a power of 1,000: "51.58 GFLOP" for the unit "FLOP".
[[nodiscard]] std::string formatScaled(double value, std::string_view unit);
/// "42.5%".
[[nodiscard]] std::string formatPercent(double percent);
/// 0 if `whole` is.
[[nodiscard]] double percentOf(std::int64_t part, std::int64_t whole);

/// Shows control characters as escapes, so that a name cannot break a line or steer a terminal.
[[nodiscard]] std::string printable(std::string_view text);

/// Case is ASCII case.
[[nodiscard]] std::string lowerCased(std::string_view text);
[[nodiscard]] bool containsIgnoringCase(std::string_view text, std::string_view lowerCaseNeedle);
[[nodiscard]] bool contains(std::string_view text, std::string_view needle);
template <typename Needles = std::initializer_list<std::string_view>>
[[nodiscard]] bool containsAny(std::string_view text, const Needles& needles)
{
    return std::ranges::any_of(needles, [text](std::string_view needle) { return contains(text, needle); });
}
/// Removes `prefix` if `text` starts with it, and says whether it did.
bool removePrefix(std::string_view& text, std::string_view prefix);
[[nodiscard]] std::string_view trimmed(std::string_view text);
/// The parts between separators. A separator at the very end starts no further part.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);

/// Orders labels such as pids and streams: numbers by value, then other texts.
[[nodiscard]] std::tuple<bool, std::int64_t, std::string_view> labelOrder(std::string_view label);

/// The whole of `text` as a number.
[[nodiscard]] std::optional<std::int64_t> toInteger(std::string_view text);
[[nodiscard]] std::optional<double> toDouble(std::string_view text);

} // namespace assay
