// A measurement that may be missing. Missing is never 0, so arithmetic on a missing value gives a missing value.
#pragma once

#include "analysis/core/table.h"

namespace assay::spill {

using Value = std::optional<double>;

[[nodiscard]] inline Value plus(Value a, Value b)
{
    return a && b ? Value(*a + *b) : Value();
}

[[nodiscard]] inline Value minus(Value a, Value b)
{
    return a && b ? Value(*a - *b) : Value();
}

[[nodiscard]] inline Value firstOf(std::initializer_list<Value> values)
{
    const auto* known = std::ranges::find_if(values, &Value::has_value);
    return known != values.end() ? *known : Value();
}

[[nodiscard]] inline bool isPositive(Value value)
{
    return value.value_or(0) > 0;
}

/// Whether a difference is known and is not 0.
[[nodiscard]] inline bool isChange(Value difference)
{
    return difference.value_or(0) != 0;
}

/// Missing unless all of `text` is a whole number.
[[nodiscard]] Value toCount(std::string_view text);
/// A whole number becomes an integer.
[[nodiscard]] Cell cellOf(Value value);
/// For prose: "1,024", "37.5" or a dash.
[[nodiscard]] std::string textOf(Value value);
/// For files and arguments: "1024" or "37.5".
[[nodiscard]] std::string plainText(double value);

} // namespace assay::spill
