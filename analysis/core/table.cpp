#include "analysis/core/table.h"

#include "analysis/core/text.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

namespace assay {

namespace {

std::string grouped(double value, int decimals)
{
    std::string text = fmt::format("{:.{}f}", value, decimals);
    const std::size_t firstDigit = value < 0 ? 1 : 0;
    for (std::size_t at = std::min(text.find('.'), text.size()); at > firstDigit + 3; at -= 3) {
        text.insert(at - 3, 1, ',');
    }
    return text;
}

} // namespace

const TableColumn* findColumn(const Table& table, std::string_view name)
{
    const auto column = std::ranges::find(table.columns, name,
                                          [](const TableColumn& each) { return std::string_view(each.heading.name); });
    return column == table.columns.end() ? nullptr : &*column;
}

Cell textOrBlank(std::string_view text)
{
    return text.empty() ? Cell() : Cell(text);
}

Cell percentOrBlank(std::int64_t part, std::int64_t whole)
{
    return whole == 0 ? Cell() : Cell(percentOf(part, whole));
}

Cell numberOrBlank(std::optional<double> number)
{
    return number ? Cell(*number) : Cell();
}

std::optional<std::string_view> textIn(const Cell& cell)
{
    if (const auto* view = std::get_if<std::string_view>(&cell)) {
        return *view;
    }
    if (const auto* truth = std::get_if<bool>(&cell)) {
        return *truth ? "True" : "False";
    }
    const auto* text = std::get_if<std::string>(&cell);
    return text != nullptr ? std::optional<std::string_view>(*text) : std::nullopt;
}

std::optional<double> numberIn(const Cell& cell)
{
    if (const auto* integer = std::get_if<std::int64_t>(&cell)) {
        return static_cast<double>(*integer);
    }
    const auto* real = std::get_if<double>(&cell);
    return real != nullptr ? std::optional(*real) : std::nullopt;
}

Nanoseconds scaleOf(Unit unit)
{
    if (unit == Unit::Milliseconds) {
        return kMillisecond;
    }
    return unit == Unit::Microseconds ? kMicrosecond : 1;
}

std::string exactText(const Cell& cell, Unit unit)
{
    if (const std::optional<std::string_view> text = textIn(cell)) {
        return std::string(*text);
    }
    if (const auto* integer = std::get_if<std::int64_t>(&cell)) {
        return formatExact(*integer, scaleOf(unit));
    }
    const auto* real = std::get_if<double>(&cell);
    if (real == nullptr) {
        return {};
    }
    // Several times as fast as fmt 9 at a fixed precision.
    constexpr int kDigits = 12;
    std::array<char, 32> text{};
    const double value = *real / static_cast<double>(scaleOf(unit));
    return {text.data(), std::to_chars(text.begin(), text.end(), value, std::chars_format::general, kDigits).ptr};
}

std::string displayText(const Cell& cell, Unit unit)
{
    if (const std::optional<std::string_view> text = textIn(cell)) {
        return printable(*text);
    }
    const std::optional<double> number = numberIn(cell);
    if (!number) {
        return "–";
    }
    if (unit == Unit::Percent) {
        return grouped(*number, 2);
    }
    if (unit == Unit::Number) {
        return *number != 0 && std::abs(*number) < 0.005 ? fmt::format("{:.1e}", *number) : grouped(*number, 2);
    }
    return grouped(*number / static_cast<double>(scaleOf(unit)), scaleOf(unit) == 1 ? 0 : 3);
}

std::string displayText(const Cell& cell, const Heading& heading)
{
    if (const std::optional<std::string_view> text = textIn(cell); text && heading.abbreviate != nullptr) {
        return printable(heading.abbreviate(*text));
    }
    return (heading.isChange && numberIn(cell) > 0 ? "+" : "") + displayText(cell, heading.unit);
}

std::string displayText(const Heading& heading)
{
    if (heading.label.empty()) {
        return heading.name;
    }
    switch (heading.unit) {
    case Unit::Percent:
        return heading.label + " (%)";
    case Unit::Microseconds:
        return heading.label + " (µs)";
    case Unit::Milliseconds:
        return heading.label + " (ms)";
    case Unit::Text:
    case Unit::Count:
    case Unit::Number:
        break;
    }
    return heading.label;
}

} // namespace assay
