#include "views/figure_picture.h"

#include "analysis/core/report/export.h"
#include "views/exporter.h"
#include "views/figure_chart.h"
#include "views/figure_painter.h"
#include "views/graph_painter.h"

#include <QBuffer>
#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QPainter>
#include <QSvgGenerator>
#include <QThreadPool>

namespace assay {

namespace {

void paintFigure(QPaintDevice& device, const Figure& figure, const QRect& area)
{
    const Colours light(false);
    QPainter painter(&device);
    painter.fillRect(area, light.colour(Token::Canvas));
    if (figure.graph) {
        paintWholeGraph(painter, light, {*figure.graph, layOut(*figure.graph)});
        return;
    }
    if (!figure.hasBars()) {
        paintCurves(painter, light, FigureGeometry(figure, area.size()));
        return;
    }
    QGraphicsScene scene(area);
    QChart* chart = makeChart(light, figure, area.width());
    scene.addItem(chart);
    chart->setGeometry(area);
    chart->layout()->activate();
    scene.render(&painter, area, area);
}

QRect areaOf(const Figure& figure)
{
    return {{},
            figure.graph ? wholeSize({*figure.graph, layOut(*figure.graph)}) : QSize(kPictureWidth, heightOf(figure))};
}

QImage imageOf(const Figure& figure)
{
    constexpr int kSharpness = 2;

    const QRect area = areaOf(figure);
    QImage image(area.size() * kSharpness, QImage::Format_RGB32);
    image.setDevicePixelRatio(kSharpness);
    paintFigure(image, figure, area);
    return image;
}

std::string svgOf(const Figure& figure)
{
    const QRect area = areaOf(figure);
    QBuffer buffer;
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setResolution(QImage(1, 1, QImage::Format_RGB32).logicalDpiX());
    svg.setSize(area.size());
    svg.setViewBox(area);
    paintFigure(svg, figure, area);
    return buffer.data().toStdString();
}

/// Charts and the icons of a graph belong to the UI thread.
std::function<std::string()> startPicture(const Figure& figure, PictureFormat format)
{
    if (format == PictureFormat::Svg || figure.graph) {
        return [file = format == PictureFormat::Svg ? svgOf(figure) : graphPng(*figure.graph)] { return file; };
    }
    if (figure.hasBars()) {
        return [image = imageOf(figure)] { return toPng(image); };
    }
    return [figure] { return toPng(imageOf(figure)); };
}

} // namespace

std::function<std::vector<std::string>()> figurePictures(std::span<const Figure> figures, PictureFormat format)
{
    std::vector<std::function<std::string()>> started;
    for (const Figure& figure : figures) {
        started.push_back(startPicture(figure, format));
    }
    return [started = std::move(started)] {
        std::vector<std::string> files(started.size());
        QThreadPool pool; // whose threads end here, and their fonts with them
        for (std::size_t at = 0; at < files.size(); ++at) {
            pool.start([&, at] { files[at] = started[at](); });
        }
        pool.waitForDone();
        return files;
    };
}

} // namespace assay
