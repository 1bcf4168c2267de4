#include "tests/support/catch.h"
#include "tests/support/workbench.h"
#include "views/matrix_view.h"

namespace assay::test {

namespace {

Matrix heatMap(std::size_t rows, std::size_t columns, std::size_t& asked)
{
    Matrix matrix{.rowAxis = "Rank", .heat = HeatScale{.most = 1000}};
    for (std::size_t at = 0; at < std::max(rows, columns); ++at) {
        matrix.rows.resize(std::min(at + 1, rows), std::to_string(at));
        matrix.columns.resize(std::min(at + 1, columns), std::to_string(at));
    }
    matrix.cell = [&asked](MatrixIndex at) {
        ++asked;
        return MatrixCell{CellState::Heat, {}, static_cast<double>(at.row + at.column)};
    };
    return matrix;
}

} // namespace

TEST_CASE("A large matrix draws only what shows, and the keys reach its far corner", "[ui][matrix]")
{
    const Offscreen application;
    const Theme theme(true);
    std::size_t asked = 0;
    MatrixView view(theme, "Heat");
    view.setMatrix(heatMap(1024, 500, asked));
    view.resize(600, 300);
    view.show();
    std::ignore = view.grab();
    asked = 0;
    std::ignore = view.grab();
    CHECK(asked > 0);
    CHECK(asked <= 20'000); // the view has room for so many cells of 3 x 3 pixels;

    std::optional<MatrixIndex> chosen;
    QObject::connect(&view, &MatrixView::cellChosen, [&](MatrixIndex at) { chosen = at; });
    QTest::keyClick(&view, Qt::Key_Down);
    QTest::keyClick(&view, Qt::Key_End);
    for (int page = 0; page < 20; ++page) {
        QTest::keyClick(&view, Qt::Key_PageDown);
    }
    CHECK(chosen == MatrixIndex{1023, 499});
    CHECK(view.viewport()->rect().contains(view.rectOf({1023, 499})));
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.rectOf({1000, 490}).center());
    CHECK(chosen == MatrixIndex{1000, 490});
}

TEST_CASE("A matrix's table has its values, and heat stays within its scale", "[matrix]")
{
    std::size_t asked = 0;
    const Table table = tableOf(heatMap(3, 2, asked), Unit::Number);
    CHECK(table.rowCount == 3);
    CHECK(numberIn(table.columns.at(2).cell(2)) == 3);
    CHECK(shareOf({10, 20}, 15) == 0.5);
    CHECK(shareOf({10, 20}, 25) == 1);
    CHECK(shareOf({10, 10}, 25) == 0);
}

} // namespace assay::test
