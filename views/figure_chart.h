// A Figure of bars as a Qt chart, for the screen and for exports.
#pragma once

#include "analysis/core/figure.h"
#include "views/theme.h"

class QChart;

namespace assay {

/// It has one series of bars. Labels are shortened to suit `width`.
[[nodiscard]] QChart* makeChart(const Colours& colours, const Figure& figure, int width);

/// The category of the bar at `position`: Qt Charts draws the first at the bottom, and a ranking reads from the top.
[[nodiscard]] std::size_t categoryAt(const Figure& figure, std::size_t position);

/// The height at which each bar or row has room for its label.
[[nodiscard]] int heightOf(const Figure& figure);

} // namespace assay
