// A grid with labelled rows and columns, as plain data. A cell has a state, or a value that is drawn as heat.
//
// Like a Table it is virtual: `cell` and `describe` keep alive what they read, and only what is seen is asked for.
#pragma once

#include "analysis/core/table.h"

namespace assay {

enum class CellState : std::uint8_t {
    Empty,   ///< there is nothing to say; bare canvas
    Unknown, ///< not measured or not analysed; hatched
    Neutral,
    Good,
    Caution,
    Bad,
    Heat, ///< coloured by `value`
};

struct MatrixCell {
    CellState state = CellState::Empty;
    std::string sign; ///< a mark or a few words, so that colour is not the only sign; left out where it has no room
    double value = 0;
};

struct MatrixIndex {
    std::size_t row = 0;
    std::size_t column = 0;

    friend bool operator==(const MatrixIndex&, const MatrixIndex&) = default;
};

/// Values beyond either end take that end's colour.
struct HeatScale {
    double least = 0;
    double most = 1;
    std::string leastLabel;
    std::string mostLabel;
    Series colour = Series::Stall;
};

struct MatrixKey {
    CellState state = CellState::Neutral;
    std::string sign;
    std::string meaning;
};

struct Matrix {
    std::string title;
    std::string rowAxis;    ///< what a row is: "Rank"
    std::string columnAxis; ///< what a column is; may be empty
    std::vector<std::string> rows;
    std::vector<std::string> columns;
    std::function<MatrixCell(MatrixIndex)> cell;
    /// For the tooltip and for screen readers, below the cell's row and column. May be absent.
    std::function<std::string(MatrixIndex)> describe;
    std::vector<MatrixKey> legend;
    std::optional<HeatScale> heat;
};

/// From 0 to 1: how far along the scale `value` lies.
[[nodiscard]] double shareOf(const HeatScale& scale, double value);

/// The same cells for a report or a file: the value of a heat cell in `unit`, and the sign of any other.
[[nodiscard]] Table tableOf(const Matrix& matrix, Unit unit = Unit::Text);

} // namespace assay
