// Draws curves and forests. Qt Charts has no intervals, gaps or hatching, and keeps an item for each point; here a
// curve is thinned to a few corners for each column of pixels before it is drawn.
#pragma once

#include "views/figure_geometry.h"
#include "views/theme.h"

class QPainter;

namespace assay {

/// Leaves the background as it is. Points with the id `current` are highlighted.
void paintCurves(QPainter& painter, const Colours& colours, const FigureGeometry& geometry,
                 std::optional<std::size_t> current = {});

} // namespace assay
