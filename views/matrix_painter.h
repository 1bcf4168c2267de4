// Where the parts of a Matrix lie in a view of some size, and how they are drawn.
#pragma once

#include "analysis/core/matrix.h"
#include "views/theme.h"

#include <QRect>

class QPainter;

namespace assay {

/// The legend and the column labels lie above the cells and the row labels left of them. Only the cells scroll.
struct MatrixGeometry {
    QPoint origin; ///< of the first cell, before scrolling
    QSize cell;
    QSize content; ///< of all cells
    QPoint scroll;

    [[nodiscard]] QRect rectOf(MatrixIndex index) const;
    [[nodiscard]] std::optional<MatrixIndex> indexAt(QPoint point) const;
};

/// Cells shrink to fit `room`. Those of a heat map go down to a few pixels; the others stay readable, and scroll.
[[nodiscard]] MatrixGeometry layOutMatrix(const Matrix& matrix, QSize room);

/// Costs the cells that lie within `room`.
void paintMatrix(QPainter& painter, const Matrix& matrix, const MatrixGeometry& geometry, QSize room,
                 const Colours& colours, std::optional<MatrixIndex> current);

} // namespace assay
