#include "analysis/core/text.h"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>

namespace assay {

namespace {

struct TimeUnit {
    Nanoseconds lengthNs;
    std::string_view symbol;
};

std::uint64_t magnitudeOf(std::int64_t value)
{
    return value < 0 ? 0 - static_cast<std::uint64_t>(value) : static_cast<std::uint64_t>(value);
}

TimeUnit unitFor(Nanoseconds valueNs)
{
    constexpr std::array<TimeUnit, 3> kUnits{{{kSecond, "s"}, {kMillisecond, "ms"}, {kMicrosecond, "µs"}}};
    for (const TimeUnit& unit : kUnits) {
        if (magnitudeOf(valueNs) >= magnitudeOf(unit.lengthNs)) {
            return unit;
        }
    }
    return {1, "ns"};
}

char toLower(char c)
{
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

template <typename Number>
std::optional<Number> toNumber(std::string_view text)
{
    Number value{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

} // namespace

std::string formatCount(std::uint64_t count)
{
    return fmt::format("{}", fmt::group_digits(count));
}

std::string countOf(std::uint64_t count, std::string_view noun)
{
    return fmt::format("{} {}{}", formatCount(count), noun, count == 1 ? "" : "s");
}

std::string formatDuration(Nanoseconds lengthNs)
{
    const TimeUnit unit = unitFor(lengthNs);
    if (unit.lengthNs == 1) {
        return formatExact(lengthNs);
    }
    const double value = static_cast<double>(lengthNs) / static_cast<double>(unit.lengthNs);
    const int decimals = std::max(0, 3 - static_cast<int>(std::log10(std::abs(value))));
    return fmt::format("{:.{}f} {}", value, decimals, unit.symbol);
}

std::string formatExact(Nanoseconds valueNs, Nanoseconds unitNs)
{
    const std::uint64_t unit = magnitudeOf(unitNs);
    std::array<char, 48> text{'-'};
    char* end = std::to_chars(text.data() + (valueNs < 0 ? 1 : 0), text.end(), magnitudeOf(valueNs) / unit).ptr;
    if (const std::uint64_t rest = magnitudeOf(valueNs) % unit; rest != 0) {
        // Adding the unit pads the fraction with its leading zeros, behind a 1 that becomes the point.
        char* const point = end;
        end = std::to_chars(point, text.end(), unit + rest).ptr;
        *point = '.';
        while (end[-1] == '0') {
            --end;
        }
    }
    return {text.data(), end};
}

std::string formatExact(Nanoseconds valueNs)
{
    const TimeUnit unit = unitFor(valueNs);
    return fmt::format("{} {}", formatExact(valueNs, unit.lengthNs), unit.symbol);
}

std::string formatBytes(double bytes)
{
    constexpr std::array kUnits{"B", "KiB", "MiB", "GiB", "TiB"};
    std::size_t unit = 0;
    for (; std::abs(bytes) >= 1024 && unit + 1 < kUnits.size(); ++unit) {
        bytes /= 1024;
    }
    return fmt::format("{:.{}f} {}", bytes, unit == 0 ? 0 : 2, kUnits.at(unit));
}

std::string formatScaled(double value, std::string_view unit)
{
    constexpr std::array kPrefixes{"", "k", "M", "G", "T", "P", "E"};
    std::size_t prefix = 0;
    for (; std::abs(value) >= 1000 && prefix + 1 < kPrefixes.size(); ++prefix) {
        value /= 1000;
    }
    return fmt::format("{:.4g} {}{}", value, kPrefixes.at(prefix), unit);
}

std::string formatPercent(double percent)
{
    return percent > 0 && percent < 0.05 ? "<0.1%" : fmt::format("{:.1f}%", percent);
}

double percentOf(std::int64_t part, std::int64_t whole)
{
    return whole == 0 ? 0 : 100.0 * static_cast<double>(part) / static_cast<double>(whole);
}

std::string printable(std::string_view text)
{
    std::string shown;
    shown.reserve(text.size());
    for (const char c : text) {
        if (c == '\n') {
            shown += "\\n";
        } else if (c == '\t') {
            shown += "\\t";
        } else if (const auto byte = static_cast<unsigned char>(c); byte < 0x20 || byte == 0x7f) {
            shown += fmt::format("\\x{:02x}", byte);
        } else {
            shown += c;
        }
    }
    return shown;
}

std::string lowerCased(std::string_view text)
{
    std::string lower(text.size(), '\0');
    std::ranges::transform(text, lower.begin(), toLower);
    return lower;
}

bool containsIgnoringCase(std::string_view text, std::string_view lowerCaseNeedle)
{
    return contains(lowerCased(text), lowerCaseNeedle);
}

bool contains(std::string_view text, std::string_view needle)
{
    return text.find(needle) != std::string_view::npos;
}

bool removePrefix(std::string_view& text, std::string_view prefix)
{
    const bool found = text.starts_with(prefix);
    text.remove_prefix(found ? prefix.size() : 0);
    return found;
}

std::string_view trimmed(std::string_view text)
{
    constexpr std::string_view kBlanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
    return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator)
{
    std::vector<std::string_view> parts;
    while (!text.empty()) {
        parts.push_back(text.substr(0, text.find(separator)));
        text.remove_prefix(std::min(parts.back().size() + 1, text.size()));
    }
    return parts;
}

std::tuple<bool, std::int64_t, std::string_view> labelOrder(std::string_view label)
{
    const std::optional<std::int64_t> number = toInteger(label);
    return {!number, number.value_or(0), label};
}

std::optional<std::int64_t> toInteger(std::string_view text)
{
    return toNumber<std::int64_t>(text);
}

std::optional<double> toDouble(std::string_view text)
{
    return toNumber<double>(text);
}

} // namespace assay
