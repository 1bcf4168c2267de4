#include "analysis/spill/value.h"

#include "analysis/core/markdown_text.h"
#include "analysis/core/text.h"

#include <fmt/format.h>

#include <cmath>

namespace assay::spill {

namespace {

bool isWhole(double value)
{
    return std::abs(value) < 0x1p62 && value == std::floor(value);
}

} // namespace

Value toCount(std::string_view text)
{
    const std::optional<std::int64_t> count = toInteger(text);
    return count ? Value(static_cast<double>(*count)) : Value();
}

Cell cellOf(Value value)
{
    return value && isWhole(*value) ? Cell(static_cast<std::int64_t>(*value)) : numberOrBlank(value);
}

std::string textOf(Value value)
{
    if (!value) {
        return std::string(kDash);
    }
    if (isWhole(*value) || (std::abs(*value) >= 1e5 && std::abs(*value) < 0x1p62)) {
        return (*value < 0 ? "-" : "") + formatCount(static_cast<std::uint64_t>(std::llround(std::abs(*value))));
    }
    return fmt::format("{:.5g}", *value);
}

std::string plainText(double value)
{
    return isWhole(value) ? std::to_string(static_cast<std::int64_t>(value)) : fmt::format("{}", value);
}

} // namespace assay::spill
