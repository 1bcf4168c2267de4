#include "views/figure_painter.h"

#include "models/qt_text.h"

#include <QPainter>

#include <cmath>
#include <set>

namespace assay {

namespace {

constexpr double kLineHeight = 16;
/// A line with fewer pixels than this for each point goes without their marks.
constexpr double kRoomForMark = 12;

/// A line with gaps. Of the corners in one column of pixels it keeps the first, lowest, highest and last.
class ThinnedLine {
public:
    explicit ThinnedLine(QPainter& painter)
        : m_painter(painter)
    {
    }

    void add(QPointF at)
    {
        if (m_column && std::floor(at.x()) == std::floor(m_column->last.x())) {
            *m_column = {at, std::min(m_column->top, at.y()), std::max(m_column->bottom, at.y()), true};
            return;
        }
        closeColumn();
        m_corners << at;
        m_column = {at, at.y(), at.y()};
    }

    /// Draws what has been added; the next corner starts a new line.
    void lift()
    {
        closeColumn();
        // Apart, since stroking one long path that crosses itself takes far longer.
        QList<QLineF> lines;
        for (qsizetype at = 1; at < m_corners.size(); ++at) {
            const bool staysLevel =
                !lines.isEmpty() && lines.back().dy() == 0 && lines.back().y2() == m_corners[at].y();
            if (staysLevel) {
                lines.back().setP2(m_corners[at]);
            } else {
                lines << QLineF(m_corners[at - 1], m_corners[at]);
            }
        }
        m_painter.drawLines(lines);
        m_corners.clear();
    }

private:
    struct Column {
        QPointF last;
        double top = 0;
        double bottom = 0;
        bool hasSeveral = false;
    };

    void closeColumn()
    {
        if (m_column && m_column->hasSeveral) {
            const double x = m_column->last.x();
            m_corners << QPointF(x, m_column->top) << QPointF(x, m_column->bottom) << m_column->last;
        }
        m_column.reset();
    }

    QPainter& m_painter;
    QPolygonF m_corners;
    std::optional<Column> m_column;
};

class CurvePainter {
public:
    CurvePainter(QPainter& painter, const Colours& colours, const FigureGeometry& geometry)
        : m_painter(painter)
        , m_colours(colours)
        , m_geometry(geometry)
        , m_figure(geometry.figure)
        , m_area(geometry.area)
    {
    }

    void paintAxes();
    void paintSpans();
    void paintMarkers();
    void paintLine(const Curve& curve);
    void paintPoints(const Curve& curve);
    void paintRings(const Curve& curve, std::optional<std::size_t> current);
    void paintLegend();

private:
    [[nodiscard]] double widthOf(const QString& text) const { return m_painter.fontMetrics().horizontalAdvance(text); }
    /// `share` of the text's width lies to the left of `at`.
    void write(QPointF at, const QString& text, double share);
    void fillSpan(const QRectF& box, bool isUnknown);
    void paintMark(const Curve& curve, QPointF at, double radius);
    void paintInterval(QPointF at, std::pair<double, double> interval);
    [[nodiscard]] double clamped(double x) const
    {
        return std::clamp(m_geometry.x.pixelOf(x), m_area.left(), m_area.right());
    }

    QPainter& m_painter;
    const Colours& m_colours;
    const FigureGeometry& m_geometry;
    const Figure& m_figure;
    QRectF m_area;
};

void CurvePainter::write(QPointF at, const QString& text, double share)
{
    const double width = widthOf(text) + 2;
    m_painter.drawText(QRectF(at.x() - (width * share), at.y() - (kLineHeight / 2), width, kLineHeight),
                       Qt::AlignCenter, text);
}

void CurvePainter::paintAxes()
{
    const bool isForest = m_figure.kind == Figure::Kind::Forest;
    const QColor line = m_colours.colour(Token::Line);
    m_painter.setPen(m_colours.colour(isForest ? Token::Text : Token::Muted));
    for (const Tick& tick : m_geometry.yTicks) {
        const double y = m_geometry.y.pixelOf(tick.value);
        m_painter.fillRect(QRectF(m_area.left(), std::floor(y), m_area.width(), 1), translucent(line, 0.45F));
        write({m_area.left() - 6, y}, tick.text, 1);
    }
    m_painter.setPen(m_colours.colour(Token::Muted));
    m_painter.fillRect(QRectF(m_area.left(), std::floor(m_area.bottom()), m_area.width(), 1), line);
    std::optional<double> previous;
    for (const Tick& tick : m_geometry.xTicks) {
        const double x = m_geometry.x.pixelOf(tick.value);
        m_painter.fillRect(QRectF(std::floor(x), m_area.bottom(), 1, 4), line);
        if (!previous || std::abs(x - *previous) > widthOf(tick.text) + 8) {
            write({std::min(x, m_area.right() + 14 - (widthOf(tick.text) / 2)), m_area.bottom() + 13}, tick.text, 0.5);
            previous = x;
        }
    }
    const auto fitted = [&](std::string_view title, double room) {
        return m_painter.fontMetrics().elidedText(toShown(title), Qt::ElideMiddle, qRound(room));
    };
    write({m_area.center().x(), m_area.bottom() + 30}, fitted(m_figure.x.title, m_area.width() + 24), 0.5);
    m_painter.save();
    m_painter.translate(kLineHeight / 2, m_area.center().y());
    m_painter.rotate(-90);
    write({0, 0}, fitted(m_figure.y.title, m_area.height() + 16), 0.5);
    m_painter.restore();
}

void CurvePainter::fillSpan(const QRectF& box, bool isUnknown)
{
    const QColor muted = m_colours.colour(Token::Muted);
    m_painter.fillRect(box, translucent(muted, isUnknown ? 0.08F : 0.18F));
    if (isUnknown) {
        m_painter.fillRect(box, QBrush(translucent(muted, 0.6F), Qt::BDiagPattern));
    }
}

void CurvePainter::paintSpans()
{
    for (const bool isUnknown : {false, true}) {
        std::vector<bool> isCovered(static_cast<std::size_t>(m_area.width()) + 2);
        const auto columnOf = [&](double x) { return isCovered.begin() + std::lround(clamped(x) - m_area.left()); };
        for (const FigureSpan& span : m_figure.spans) {
            const auto [least, greatest] = m_geometry.x.range();
            if (span.isUnknown == isUnknown && span.to > least && span.from < greatest) {
                const auto [first, last] = std::minmax({columnOf(span.from), columnOf(span.to)});
                std::fill(first, std::max(last, first + 1), true);
            }
        }
        for (auto from = isCovered.begin(); (from = std::find(from, isCovered.end(), true)) != isCovered.end();) {
            const auto to = std::find(from, isCovered.end(), false);
            fillSpan({m_area.left() + static_cast<double>(from - isCovered.begin()), m_area.top(),
                      static_cast<double>(to - from), m_area.height()},
                     isUnknown);
            from = to;
        }
    }
}

/// A label that would cover an earlier one moves down a line.
void CurvePainter::paintMarkers()
{
    std::vector<QRectF> taken;
    for (const FigureMarker& marker : m_figure.markers) {
        const AxisScale& scale = marker.isLevel ? m_geometry.y : m_geometry.x;
        if (!scale.shows(marker.at)) {
            continue;
        }
        const double at = std::floor(scale.pixelOf(marker.at)) + 0.5;
        const QString label = toShown(marker.label, 80);
        m_painter.setPen(QPen(m_colours.colour(Token::Muted), 1, Qt::DashLine));
        m_painter.drawLine(marker.isLevel ? QLineF(m_area.left(), at, m_area.right(), at)
                                          : QLineF(at, m_area.top(), at, m_area.bottom()));
        QRectF box(0, (marker.isLevel ? at : m_area.top()) - kLineHeight + 1, widthOf(label) + 6, kLineHeight - 2);
        box.moveRight(marker.isLevel ? m_area.right() : std::min(at + (box.width() / 2), m_area.right() + 12));
        box.moveLeft(std::max(box.left(), m_area.left()));
        while (std::ranges::any_of(taken, [&](const QRectF& other) { return other.intersects(box); })) {
            box.translate(0, kLineHeight - 2);
        }
        if (!label.isEmpty() && box.bottom() <= m_area.bottom()) {
            write(box.center(), label, 0.5);
            taken.push_back(box);
        }
    }
}

void CurvePainter::paintLine(const Curve& curve)
{
    const bool isSteps = curve.style == Curve::Style::Steps;
    const bool isDense = static_cast<double>(curve.points.size()) > m_area.width();
    const auto [least, greatest] = m_geometry.x.range();
    m_painter.setPen(QPen(m_colours.colour(curve.colour), isDense ? 1 : 1.6, Qt::SolidLine, Qt::RoundCap));
    ThinnedLine line(m_painter);
    std::optional<double> lastX; ///< of the corner before a gap
    bool isInGap = false;
    for (std::size_t index = 0; index < curve.points.size(); ++index) {
        const FigurePoint& point = curve.points[index];
        const std::optional<QPointF> at = m_geometry.pixelOf(point);
        const double end = isSteps ? endOfStep(curve, index) : point.x;
        if (!at || (isSteps && (end < least || point.x > greatest))) {
            isInGap = true;
            continue;
        }
        const double x = isSteps ? clamped(point.x) : at->x();
        // A gap under a pixel wide cannot be seen, and lifting the pen for each would undo the thinning.
        if (lastX && (isInGap || isSteps) && std::abs(x - *lastX) >= 1) {
            line.lift();
        }
        line.add({x, at->y()});
        lastX = isSteps ? clamped(end) : x;
        line.add({*lastX, at->y()});
        isInGap = false;
    }
    line.lift();
}

/// Each curve has a shape of its own, so that colour is not the only sign.
void CurvePainter::paintMark(const Curve& curve, QPointF at, double radius)
{
    const double reach = radius * 1.3;
    switch ((&curve - m_figure.curves.data()) % 4) {
    case 0:
        return m_painter.drawEllipse(at, radius, radius);
    case 1:
        return m_painter.drawPolygon(QPolygonF({{reach, 0}, {0, reach}, {-reach, 0}, {0, -reach}}).translated(at));
    case 2:
        return m_painter.drawRect(QRectF(-radius, -radius, 2 * radius, 2 * radius).translated(at));
    default:
        return m_painter.drawPolygon(QPolygonF({{0, -reach}, {reach, radius}, {-reach, radius}}).translated(at));
    }
}

void CurvePainter::paintInterval(QPointF at, std::pair<double, double> interval)
{
    const bool isForest = m_figure.kind == Figure::Kind::Forest;
    const QLineF bar =
        isForest ? QLineF(clamped(interval.first), at.y(), clamped(interval.second), at.y())
                 : QLineF(at.x(), m_geometry.y.pixelOf(interval.first), at.x(), m_geometry.y.pixelOf(interval.second));
    const QPointF cap = isForest ? QPointF(0, 6) : QPointF(6, 0);
    m_painter.drawLines(QList{bar, QLineF(bar.p1() - cap, bar.p1() + cap), QLineF(bar.p2() - cap, bar.p2() + cap)});
}

void CurvePainter::paintPoints(const Curve& curve)
{
    const bool isCrowded = static_cast<double>(curve.points.size()) * kRoomForMark > m_area.width();
    if (curve.style == Curve::Style::Steps || (curve.style == Curve::Style::Line && isCrowded)) {
        return;
    }
    const QColor colour = m_colours.colour(curve.colour);
    m_painter.setPen(isCrowded ? Qt::NoPen : QPen(colour, 1));
    m_painter.setBrush(translucent(colour, isCrowded ? 0.6F : 1));
    std::set<std::pair<long, long>> drawn; ///< cells of two pixels
    for (const FigurePoint& point : curve.points) {
        const std::optional<QPointF> at = m_geometry.pixelOf(point);
        if (at && m_geometry.x.shows(point.x) &&
            drawn.emplace(std::lround(at->x() / 2), std::lround(at->y() / 2)).second) {
            if (point.interval) {
                m_painter.setPen(QPen(colour, 1));
                paintInterval(*at, *point.interval);
            }
            paintMark(curve, *at, isCrowded ? 2.5 : 3);
        }
    }
}

void CurvePainter::paintRings(const Curve& curve, std::optional<std::size_t> current)
{
    constexpr int kMostRings = 200;
    m_painter.setBrush(Qt::NoBrush);
    int rings = 0;
    for (const FigurePoint& point : curve.points) {
        const bool isCurrent = point.id == current;
        const std::optional<QPointF> at = point.isRinged || isCurrent ? m_geometry.pixelOf(point) : std::nullopt;
        if (at && m_geometry.x.shows(point.x) && ++rings <= kMostRings) {
            m_painter.setPen(QPen(m_colours.colour(isCurrent ? Token::Accent : Token::Text), isCurrent ? 2 : 1.25));
            m_painter.drawEllipse(*at, isCurrent ? 8 : 7, isCurrent ? 8 : 7);
        }
    }
}

void CurvePainter::paintLegend()
{
    for (const LegendEntry& entry : m_geometry.legend) {
        if (entry.curve == nullptr) {
            fillSpan(QRectF(0, -5, 16, 10).translated(entry.at), entry.span->isUnknown);
        } else {
            m_painter.setPen(QPen(m_colours.colour(entry.curve->colour), 1.6));
            m_painter.setBrush(m_painter.pen().color());
            if (entry.curve->style != Curve::Style::Points) {
                m_painter.drawLine(entry.at, entry.at + QPointF(16, 0));
            }
            if (entry.curve->style != Curve::Style::Steps) {
                paintMark(*entry.curve, entry.at + QPointF(8, 0), 2.5);
            }
        }
        m_painter.setPen(m_colours.colour(Token::Text));
        write(entry.at + QPointF(21, 0), entry.text, 0);
    }
}

} // namespace

void paintCurves(QPainter& painter, const Colours& colours, const FigureGeometry& geometry,
                 std::optional<std::size_t> current)
{
    CurvePainter parts(painter, colours, geometry);
    painter.save();
    painter.setFont(Theme::captionFont());
    parts.paintSpans();
    parts.paintAxes();
    painter.setRenderHint(QPainter::Antialiasing);
    parts.paintMarkers();
    parts.paintLegend();
    painter.setClipRect(geometry.area.adjusted(-10, -10, 10, 10));
    for (const Curve& curve : geometry.figure.curves) {
        if (curve.style != Curve::Style::Points) {
            parts.paintLine(curve);
        }
        parts.paintPoints(curve);
        parts.paintRings(curve, current);
    }
    painter.restore();
}

} // namespace assay
