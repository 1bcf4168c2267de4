#include "views/figure_geometry.h"

#include "models/qt_text.h"
#include "views/axis_steps.h"
#include "views/theme.h"

#include <QFontMetrics>
#include <QLineF>
#include <QLocale>

#include <set>

namespace assay {

namespace {

using Range = std::pair<double, double>;

constexpr double kLineHeight = 16;
constexpr double kSwatchWidth = 22;
/// Enough for most numbers, so that the plots of figures above one another line up.
constexpr double kLeastLabelWidth = 44;

class Extent {
public:
    explicit Extent(const FigureAxis& axis)
        : m_axis(axis)
    {
        include(axis.from);
        include(axis.to);
    }

    void include(std::optional<double> value)
    {
        if (value && std::isfinite(*value) && (!m_axis.isLog || *value > 0)) {
            m_range = {std::min(m_range.first, *value), std::max(m_range.second, *value)};
        }
    }

    /// With a `margin`, as a share, beyond each end that the axis does not fix.
    [[nodiscard]] Range range(double margin) const
    {
        const auto [least, greatest] = m_range.first <= m_range.second ? m_range : Range(1, 1);
        const bool isPoint = least == greatest;
        const double before = least == m_axis.from && !isPoint ? 0 : 1;
        const double after = greatest == m_axis.to && !isPoint ? 0 : 1;
        if (m_axis.isLog) {
            const double factor = isPoint ? 2 : std::pow(greatest / least, margin);
            return {least / std::pow(factor, before), greatest * std::pow(factor, after)};
        }
        const double room = isPoint ? std::max(1.0, std::abs(least) / 10) : (greatest - least) * margin;
        return {least == m_axis.from ? least : least - (room * before), greatest + (room * after)};
    }

private:
    const FigureAxis& m_axis;
    Range m_range{HUGE_VAL, -HUGE_VAL};
};

std::pair<Range, Range> rangesOf(const Figure& figure)
{
    const bool isForest = figure.kind == Figure::Kind::Forest;
    Extent x(figure.x);
    Extent y(figure.y);
    bool hasPoints = false;
    for (const Curve& curve : figure.curves) {
        hasPoints = hasPoints || curve.style != Curve::Style::Steps;
        for (const FigurePoint& point : curve.points) {
            x.include(point.x);
            x.include(point.until);
            y.include(point.y);
            if (point.interval) {
                (isForest ? x : y).include(point.interval->first);
                (isForest ? x : y).include(point.interval->second);
            }
        }
    }
    for (const FigureMarker& marker : figure.markers) {
        (marker.isLevel ? y : x).include(marker.at);
    }
    for (const FigureSpan& span : figure.spans) {
        x.include(span.from);
        x.include(span.to);
    }
    const Range rows(-0.5, std::max(1.0, static_cast<double>(figure.categories.size())) - 0.5);
    return {x.range(hasPoints ? 0.04 : 0), isForest ? rows : y.range(0.08)};
}

std::vector<double> evenTicks(Range range, double most, bool isWhole)
{
    const double step = roundStep(std::max((range.second - range.first) / most, isWhole ? 1 : 1e-300));
    const double first = std::ceil(range.first / step);
    std::vector<double> ticks;
    for (int index = 0; index <= most && (first + index) * step <= range.second + (step / 1e6); ++index) {
        ticks.push_back((first + index) * step);
    }
    return ticks;
}

std::vector<double> logTicks(Range range, double most, bool isWhole)
{
    const double decades = std::log10(range.second / range.first);
    if (decades < 1) {
        return evenTicks(range, most, isWhole);
    }
    const bool hasRoom = 3 * decades <= most;
    std::vector<double> ticks;
    for (auto power = std::lround(std::floor(std::log10(range.first))); std::pow(10.0, power) <= range.second;
         power += std::lround(std::ceil(decades / most))) {
        for (const double factor : hasRoom ? std::vector{1.0, 2.0, 5.0} : std::vector{1.0}) {
            ticks.push_back(factor * std::pow(10.0, power));
        }
    }
    return ticks;
}

/// Short and exact. It takes the suffix that suits `scale`, so that an axis can have just one.
QString axisText(double value, double scale)
{
    const QLocale grouping(QLocale::English);
    for (const auto& [size, suffix] : {std::pair(1e12, "T"), {1e9, "G"}, {1e6, "M"}}) {
        if (scale >= size && scale < 1e15 && value != 0 && std::fmod(value, size / 100) == 0) {
            return grouping.toString(value / size, 'g', 6) + suffix;
        }
    }
    return grouping.toString(value + 0.0, 'g', 12);
}

std::vector<Tick> ticksOf(const FigureAxis& axis, Range range, double room)
{
    const double most = std::max(3.0, room);
    const std::vector<double> values =
        axis.ticks.empty() ? (axis.isLog ? logTicks : evenTicks)(range, most, axis.isWhole) : axis.ticks;
    const double slack = (range.second - range.first) / 1e9;
    std::vector<Tick> ticks;
    for (const double value : values) {
        if (value >= range.first - slack && value <= range.second + slack) {
            ticks.push_back({value, axisText(value, axis.isLog ? value : std::max(-range.first, range.second))});
        }
    }
    return ticks;
}

std::vector<Tick> rowTicks(const Figure& figure, const QFontMetrics& metrics, int width)
{
    std::vector<Tick> ticks;
    ticks.reserve(figure.categories.size());
    for (const std::string& category : figure.categories) {
        ticks.push_back(
            {static_cast<double>(ticks.size()), metrics.elidedText(toShown(category), Qt::ElideMiddle, width)});
    }
    return ticks;
}

/// In as many lines as it takes.
std::vector<LegendEntry> legendOf(const Figure& figure, const QFontMetrics& metrics, double left, double right)
{
    std::vector<LegendEntry> entries;
    QPointF next(left, kLineHeight / 2);
    const auto add = [&](std::string_view name, const Curve* curve, const FigureSpan* span) {
        const QString text = metrics.elidedText(toShown(name), Qt::ElideMiddle, qRound(right - left - kSwatchWidth));
        const double width = kSwatchWidth + metrics.horizontalAdvance(text);
        if (next.x() > left && next.x() + width > right) {
            next = {left, next.y() + kLineHeight};
        }
        entries.push_back({text, next, curve, span});
        next.rx() += width + 16;
    };
    for (const Curve& curve : figure.curves) {
        if (figure.curves.size() > 1 && !curve.name.empty()) {
            add(curve.name, &curve, nullptr);
        }
    }
    constexpr std::size_t kMostSpanLabels = 6;
    std::set<std::string_view> labels{""};
    for (const FigureSpan& span : figure.spans) {
        if (labels.size() <= kMostSpanLabels && labels.insert(span.label).second) {
            add(span.label, nullptr, &span);
        }
    }
    return entries;
}

} // namespace

AxisScale::AxisScale(const FigureAxis& axis, Range range, Range pixels)
    : m_isLog(axis.isLog)
    , m_range(range)
    , m_origin(axis.isReversed ? pixels.second : pixels.first)
    , m_start(m_isLog ? std::log(range.first) : range.first)
    , m_slope((axis.isReversed ? pixels.first - pixels.second : pixels.second - pixels.first) /
              ((m_isLog ? std::log(range.second) : range.second) - m_start))
{
}

bool AxisScale::canShow(double value) const
{
    return std::isfinite(value) && (!m_isLog || value > 0);
}

double AxisScale::pixelOf(double value) const
{
    // The raster engine drops shapes whose coordinates are huge.
    constexpr double kFarthest = 1e6;
    const double along = m_isLog ? std::log(std::max(value, 1e-300)) : value;
    return std::clamp(m_origin + ((along - m_start) * m_slope), -kFarthest, kFarthest);
}

double AxisScale::valueAt(double pixel) const
{
    const double along = m_start + ((pixel - m_origin) / m_slope);
    return m_isLog ? std::exp(along) : along;
}

FigureGeometry::FigureGeometry(const Figure& shown, QSize size, const Zoom& zoom)
    : figure(shown)
{
    const bool isForest = figure.kind == Figure::Kind::Forest;
    const QFontMetrics metrics(Theme::captionFont());
    const auto [allX, yRange] = rangesOf(figure);
    const Range xRange = zoom.value_or(allX);

    yTicks = isForest ? rowTicks(figure, metrics, size.width() * 2 / 5)
                      : ticksOf(figure.y, yRange, (size.height() - 60) / 32.0);
    double labelWidth = kLeastLabelWidth;
    for (const Tick& tick : yTicks) {
        labelWidth = std::max<double>(labelWidth, metrics.horizontalAdvance(tick.text));
    }
    const double left = labelWidth + 8 + (figure.y.title.empty() ? 0 : kLineHeight);
    const double right = std::max(left + 1, size.width() - 16.0);
    legend = legendOf(figure, metrics, left, right);
    const bool hasLabelsAbove = std::ranges::any_of(
        figure.markers, [](const FigureMarker& marker) { return !marker.isLevel && !marker.label.empty(); });
    const double top = (legend.empty() ? 8 : legend.back().at.y() + 14) + (hasLabelsAbove ? kLineHeight - 6 : 0);
    area = QRectF(QPointF(left, top), QPointF(right, std::max(top + 1, size.height() - (2 * kLineHeight) - 8)));

    x = AxisScale(figure.x, xRange, {area.left(), area.right()});
    y = AxisScale(isForest ? FigureAxis{.isReversed = true} : figure.y, yRange, {area.bottom(), area.top()});
    xTicks = ticksOf(figure.x, xRange, area.width() / 70);
}

std::optional<QPointF> FigureGeometry::pixelOf(const FigurePoint& point) const
{
    if (!point.y || !x.canShow(point.x) || !y.canShow(*point.y)) {
        return std::nullopt;
    }
    return QPointF(x.pixelOf(point.x), y.pixelOf(*point.y));
}

FigureGeometry::Hit FigureGeometry::hitAt(QPointF pixel) const
{
    constexpr double kReach = 10;
    Hit hit;
    double nearest = HUGE_VAL;
    for (const Curve& curve : figure.curves) {
        for (std::size_t index = 0; index < curve.points.size(); ++index) {
            const std::optional<QPointF> at = pixelOf(curve.points[index]);
            if (!at) {
                continue;
            }
            double distance = QLineF(pixel, *at).length();
            bool isInReach = distance <= kReach;
            if (curve.style == Curve::Style::Steps) {
                const double end = x.pixelOf(endOfStep(curve, index));
                distance = std::abs(pixel.y() - at->y());
                isInReach = pixel.x() >= std::min(at->x(), end) - 0.5 && pixel.x() <= std::max(at->x(), end) + 0.5;
            }
            if (isInReach && distance < nearest) {
                nearest = distance;
                hit = {&curve, &curve.points[index]};
            }
        }
    }
    return hit;
}

double endOfStep(const Curve& curve, std::size_t index)
{
    return curve.points[index].until.value_or(curve.points[std::min(index + 1, curve.points.size() - 1)].x);
}

} // namespace assay
