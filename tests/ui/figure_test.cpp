#include "analysis/core/report/picture_pipe.h"
#include "analysis/core/text.h"
#include "tests/support/catch.h"
#include "tests/support/workbench.h"
#include "views/figure_canvas.h"
#include "views/figure_picture.h"
#include "views/figure_view.h"

#include <QImage>
#include <QSignalSpy>
#include <QTest>

#include <cmath>

namespace assay::test {

namespace {

Figure logScatter()
{
    return {.kind = Figure::Kind::Curves,
            .x = {.title = "Bytes", .isLog = true, .from = 1, .to = 1e4},
            .y = {.title = "Time", .from = 0, .to = 10},
            .curves = {{.style = Curve::Style::Points,
                        .points = {{.x = 100, .y = 5, .interval = {{4, 7}}, .id = 7}, {.x = 0, .y = 5, .id = 8}}}}};
}

/// Level at 5, with the middle fifth unknown.
Figure manySteps()
{
    constexpr int kWindows = 100'000;
    Figure figure{.kind = Figure::Kind::Curves,
                  .y = {.from = 0, .to = 10},
                  .curves = {{.colour = Series::Stall, .style = Curve::Style::Steps}}};
    for (int window = 0; window < kWindows; ++window) {
        const bool isKnown = window / (kWindows / 5) != 2;
        figure.curves[0].points.push_back(
            {.x = 1.0 * window, .y = isKnown ? std::optional(5.0) : std::nullopt, .until = window + 1});
    }
    return figure;
}

} // namespace

TEST_CASE("A logarithmic axis puts powers of ten at equal distances, and has no place for 0", "[ui][figure]")
{
    const Offscreen application;
    const Figure figure = logScatter();
    const FigureGeometry geometry(figure, {600, 300});
    const QPointF at = geometry.pixelOf(figure.curves[0].points[0]).value();
    CHECK(at.x() == Approx(geometry.area.center().x()));
    CHECK(at.y() == Approx(geometry.area.center().y()));
    CHECK(geometry.x.valueAt(geometry.area.left() + (geometry.area.width() / 4)) == Approx(10));
    CHECK_FALSE(geometry.pixelOf(figure.curves[0].points[1]));
}

TEST_CASE("A click on a point reports its id, and a drag zooms linked figures", "[ui][figure]")
{
    const Offscreen application;
    const Theme theme(true);
    JobRunner jobs;
    FigureView view(theme, jobs, "First");
    FigureView other(theme, jobs, "Second");
    view.setFigure(logScatter());
    other.setFigure(logScatter());
    view.zoomWith(other);
    view.resize(640, 360);
    view.show();
    auto* canvas = view.findChild<FigureCanvas*>();
    const QRect area = canvas->figureGeometry().area.toRect();

    const QSignalSpy chosen(&view, &FigureView::chosen);
    QTest::mouseClick(canvas, Qt::LeftButton, {}, area.topLeft());
    QTest::mouseClick(canvas, Qt::LeftButton, {}, area.center());
    REQUIRE(chosen.size() == 1);
    CHECK(chosen[0][0].toInt() == 7);

    QTest::mousePress(canvas, Qt::LeftButton, {}, area.center());
    QTest::mouseMove(canvas, area.topRight());
    QTest::mouseRelease(canvas, Qt::LeftButton, {}, area.topRight());
    CHECK(other.findChild<FigureCanvas*>()->figureGeometry().x.range().first == Approx(100).epsilon(0.05));
}

TEST_CASE("Steps are thinned to the pixels, and a gap stays empty", "[ui][figure]")
{
    const Offscreen application;
    const Figure figure = manySteps();
    const QImage image =
        QImage::fromData(QByteArray::fromStdString(figurePictures({&figure, 1}, PictureFormat::Png)().at(0)));
    const FigureGeometry geometry(figure, image.size() / 2);
    const auto isRedAt = [&](double x) {
        const QColor colour = image.pixelColor((QPointF(geometry.x.pixelOf(x), geometry.y.pixelOf(5)) * 2).toPoint());
        return colour.red() > colour.blue() + 50;
    };
    CHECK(isRedAt(20'000));
    CHECK_FALSE(isRedAt(50'000));
    CHECK(isRedAt(80'000));
    CHECK(figurePictures({&figure, 1}, PictureFormat::Svg)().at(0).size() < 1'000'000);
}

TEST_CASE("A figure's table has its points, and no number for an unknown bar", "[figure]")
{
    const Table points = tableOf(logScatter());
    REQUIRE(points.rowCount == 2);
    CHECK(numberIn(findColumn(points, "High")->cell(0)) == 7);
    CHECK(isBlank(findColumn(points, "High")->cell(1)));
    CHECK(idOfRow(logScatter(), 1) == 8);

    const Table bars = tableOf(
        Figure{.kind = Figure::Kind::Grouped, .categories = {"a", "b"}, .series = {{.name = "s", .values = {1, NAN}}}});
    CHECK(isBlank(findColumn(bars, "s")->cell(1)));
}

TEST_CASE("The window's program draws every kind of figure for the command line", "[figure]")
{
    const Figure forest{.kind = Figure::Kind::Forest,
                        .categories = {"first <pair>"},
                        .curves = {{.style = Curve::Style::Points, .points = {{.x = 1, .y = 0, .interval = {{0, 2}}}}}},
                        .markers = {{1, "no change"}}};
    const Figure bars{.kind = Figure::Kind::Grouped, .categories = {"a"}, .series = {{.name = "s", .values = {NAN}}}};
    const std::vector<std::string> pictures =
        drawElsewhere(std::array{forest, bars, logScatter()}, PictureFormat::Svg).value();
    CHECK(contains(pictures.at(0), "first &lt;pair&gt;"));
    CHECK(contains(pictures.at(0), "no change"));
    CHECK(contains(pictures.at(1), "a (unknown)"));
    CHECK(contains(pictures.at(2), "Bytes"));
}

} // namespace assay::test
