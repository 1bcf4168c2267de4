// The cells of Nsight Compute's CSV, whose numbers follow the exporter's locale and whose units are scaled.
//
// libcsv copies each byte through a state machine, and cannot tell a record from the program's own output around it.
// Here a cell is a view of its line.
#pragma once

#include "analysis/spill/read/metric_keys.h"
#include "analysis/spill/value.h"

namespace assay::spill {

enum class Decimal : std::uint8_t { Point, Comma };
constexpr auto wordsOf(Decimal /*tag*/)
{
    return wordList("point", "comma");
}

/// Without their outer quotes; doubled quotes stay doubled. False if a quote is left open.
bool splitCells(std::string_view line, char separator, std::vector<std::string_view>& cells);
[[nodiscard]] std::string unquoted(std::string_view cell);

/// Without the bracket of instances, as in "12 (5; 7)". Empty if the value is missing.
[[nodiscard]] std::string_view valueIn(std::string_view cell);
/// False if no cell of the line can prove one. Many times quicker than asking each.
[[nodiscard]] bool mayProveDecimalComma(std::string_view line);
/// Whether only a writer with a decimal comma gives this.
[[nodiscard]] bool provesDecimalComma(std::string_view cell);
/// "2.752", which as a count can only be 2752.
[[nodiscard]] bool isThousandsWithPoint(std::string_view value);
/// Nothing unless it is a number in that notation.
[[nodiscard]] Value toNumber(std::string_view value, Decimal decimal);
/// Nanoseconds or bytes in one of `unit`. Nothing if the quantity needs a unit and this is none of its own.
[[nodiscard]] Value scaleOfUnit(std::string_view unit, Quantity quantity);

} // namespace assay::spill
