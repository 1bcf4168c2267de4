#include "analysis/core/matrix.h"

#include <algorithm>

namespace assay {

double shareOf(const HeatScale& scale, double value)
{
    const double share = (value - scale.least) / (scale.most - scale.least);
    // A scale of no length, or a value that is not a number, is cold.
    return scale.most > scale.least && share > 0 ? std::min(share, 1.0) : 0;
}

Table tableOf(const Matrix& matrix, Unit unit)
{
    Table table{.rowCount = matrix.rows.size()};
    table.columns.push_back(
        {{.name = matrix.rowAxis, .isTitle = true}, [rows = matrix.rows](std::size_t row) { return Cell(rows[row]); }});
    const auto cellAt = std::make_shared<const std::function<MatrixCell(MatrixIndex)>>(matrix.cell);
    for (std::size_t column = 0; column < matrix.columns.size(); ++column) {
        table.columns.push_back({{.name = matrix.columns[column], .unit = unit}, [cellAt, column](std::size_t row) {
                                     const MatrixCell cell = (*cellAt)({row, column});
                                     if (cell.state == CellState::Heat) {
                                         return Cell(cell.value);
                                     }
                                     return cell.sign.empty() ? Cell() : Cell(cell.sign);
                                 }});
    }
    return table;
}

} // namespace assay
