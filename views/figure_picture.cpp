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

} // namespace

std::string figurePicture(const Figure& figure, PictureFormat format)
{
    constexpr int kSharpness = 2;

    if (figure.graph && format == PictureFormat::Png) {
        return graphPng(*figure.graph);
    }
    const QRect area({}, figure.graph ? wholeSize({*figure.graph, layOut(*figure.graph)})
                                      : QSize(kPictureWidth, heightOf(figure)));
    if (format == PictureFormat::Png) {
        QImage image(area.size() * kSharpness, QImage::Format_RGB32);
        image.setDevicePixelRatio(kSharpness);
        paintFigure(image, figure, area);
        return toPng(image);
    }
    QBuffer buffer;
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setResolution(QImage(1, 1, QImage::Format_RGB32).logicalDpiX());
    svg.setSize(area.size());
    svg.setViewBox(area);
    paintFigure(svg, figure, area);
    return buffer.data().toStdString();
}

} // namespace assay
