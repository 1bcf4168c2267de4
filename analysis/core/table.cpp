#include "analysis/core/table.h"

#include "analysis/core/text.h"

#include <fmt/format.h>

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

Cell textOrBlank(std::string_view text)
{
    return text.empty() ? Cell() : Cell(text);
}

Cell percentOrBlank(std::int64_t part, std::int64_t whole)
{
    return whole == 0 ? Cell() : Cell(percentOf(part, whole));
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
    if (const auto* text = std::get_if<std::string_view>(&cell)) {
        return std::string(*text);
    }
    if (const auto* integer = std::get_if<std::int64_t>(&cell)) {
        return formatExact(*integer, scaleOf(unit));
    }
    const auto* real = std::get_if<double>(&cell);
    return real != nullptr ? fmt::format("{:.12g}", *real / static_cast<double>(scaleOf(unit))) : std::string();
}

std::string displayText(const Cell& cell, Unit unit)
{
    if (const auto* text = std::get_if<std::string_view>(&cell)) {
        return printable(*text);
    }
    const std::optional<double> number = numberIn(cell);
    if (!number) {
        return "–";
    }
    if (unit == Unit::Percent) {
        return grouped(*number, 2);
    }
    return grouped(*number / static_cast<double>(scaleOf(unit)), scaleOf(unit) == 1 ? 0 : 3);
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
        break;
    }
    return heading.label;
}

} // namespace assay
