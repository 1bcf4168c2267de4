#include "views/figure_canvas.h"

#include "models/qt_text.h"
#include "views/figure_painter.h"

#include <QApplication>
#include <QLocale>
#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace assay {

namespace {

QString valueText(double value)
{
    return std::abs(value) >= 1e5 ? QLocale(QLocale::English).toString(value, 'f', 0)
                                  : QLocale(QLocale::English).toString(value, 'g', 6);
}

QStringList describe(const Figure& figure, const Curve& curve, const FigurePoint& point)
{
    QStringList lines{toShown(point.label, 300), figure.curves.size() > 1 ? toShown(curve.name, 300) : QString()};
    lines << toShown(figure.x.title) + ": " + valueText(point.x) +
                 (point.until ? " to " + valueText(*point.until) : QString());
    if (figure.kind == Figure::Kind::Curves && point.y) {
        lines << toShown(figure.y.title) + ": " + valueText(*point.y);
    }
    if (point.interval) {
        lines.back() += QString(" (%1 to %2)").arg(valueText(point.interval->first), valueText(point.interval->second));
    }
    return lines;
}

} // namespace

FigureCanvas::FigureCanvas(const Theme& theme)
    : m_theme(theme)
{
    connect(&theme, &Theme::changed, this, qOverload<>(&QWidget::update));
}

void FigureCanvas::setFigure(std::shared_ptr<const Figure> figure)
{
    m_figure = std::move(figure);
    setZoom({});
    setCurrent({});
}

void FigureCanvas::setCurrent(std::optional<std::size_t> id)
{
    m_current = id;
    update();
}

void FigureCanvas::setZoom(const Zoom& zoom)
{
    if (std::exchange(m_zoom, zoom) != zoom) {
        update();
        Q_EMIT zoomed(m_zoom);
    }
}

void FigureCanvas::paint(QPainter& painter) const
{
    paintCurves(painter, m_theme, figureGeometry());
}

QString FigureCanvas::tipAt(QPointF pixel) const
{
    const FigureGeometry geometry = figureGeometry();
    const auto [curve, point] = geometry.hitAt(pixel);
    QStringList lines = point != nullptr ? describe(*m_figure, *curve, *point) : QStringList();
    const double x = geometry.x.valueAt(pixel.x());
    const auto span =
        std::ranges::find_if(m_figure->spans, [x](const FigureSpan& each) { return each.from <= x && x < each.to; });
    lines << (span != m_figure->spans.end() ? toShown(span->label, 300) : QString());
    lines.removeAll(QString());
    return lines.isEmpty() ? QString() : toToolTip(lines.join('\n'));
}

bool FigureCanvas::isDragging() const
{
    return m_drag && std::abs(m_drag->second - m_drag->first) >= QApplication::startDragDistance();
}

bool FigureCanvas::event(QEvent* event)
{
    const auto* help = event->type() == QEvent::ToolTip ? dynamic_cast<QHelpEvent*>(event) : nullptr;
    if (help == nullptr) {
        return QWidget::event(event);
    }
    QToolTip::showText(help->globalPos(), tipAt(help->pos()), this);
    return true;
}

void FigureCanvas::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    const FigureGeometry geometry = figureGeometry();
    paintCurves(painter, m_theme, geometry, m_current);
    if (m_drag && isDragging()) {
        const QRectF dragged(QPointF(m_drag->first, 0), QPointF(m_drag->second, height()));
        painter.fillRect(dragged.normalized() & geometry.area, translucent(m_theme.colour(Token::Accent), 0.2F));
    }
}

void FigureCanvas::mousePressEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton) {
        m_drag = {event->position().x(), event->position().x()};
    }
}

void FigureCanvas::mouseMoveEvent(QMouseEvent* event)
{
    if (m_drag) {
        m_drag->second = event->position().x();
        update();
    }
}

void FigureCanvas::mouseReleaseEvent(QMouseEvent* event)
{
    const bool wasDragging = isDragging();
    const auto drag = std::exchange(m_drag, std::nullopt);
    if (!drag) {
        return;
    }
    update();
    const FigureGeometry geometry = figureGeometry();
    if (wasDragging) {
        const auto valueAt = [&](double pixel) {
            return geometry.x.valueAt(std::clamp(pixel, geometry.area.left(), geometry.area.right()));
        };
        const auto [from, to] = std::minmax({valueAt(drag->first), valueAt(drag->second)});
        if (to - from > std::abs(to) * 1e-11) { // beyond that, doubles cannot tell pixels apart
            setZoom(std::pair(from, to));
        }
    } else if (const FigurePoint* point = geometry.hitAt(event->position()).point) {
        Q_EMIT chosen(point->id, false);
    }
}

void FigureCanvas::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (const FigurePoint* point = figureGeometry().hitAt(event->position()).point) {
        Q_EMIT chosen(point->id, true);
    }
}

} // namespace assay
