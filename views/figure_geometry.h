// Where the parts of a figure of curves, or a forest, lie. It draws nothing, so it is tested without a window.
#pragma once

#include "analysis/core/figure.h"

#include <QRectF>
#include <QString>

namespace assay {

/// The stretch of x that is shown, lesser end first; nothing for all of it.
using Zoom = std::optional<std::pair<double, double>>;

/// Between values and pixels along one axis.
class AxisScale {
public:
    AxisScale() = default;
    /// `range` is not empty, and above 0 on a logarithmic axis.
    AxisScale(const FigureAxis& axis, std::pair<double, double> range, std::pair<double, double> pixels);

    /// Whether the axis has a place for the value, on screen or not.
    [[nodiscard]] bool canShow(double value) const;
    [[nodiscard]] bool shows(double value) const { return value >= m_range.first && value <= m_range.second; }
    [[nodiscard]] double pixelOf(double value) const;
    [[nodiscard]] double valueAt(double pixel) const;
    [[nodiscard]] std::pair<double, double> range() const { return m_range; }

private:
    bool m_isLog = false;
    std::pair<double, double> m_range{0, 1};
    double m_origin = 0; ///< the pixel of the range's start
    double m_start = 0;  ///< that start, or its logarithm
    double m_slope = 1;
};

struct Tick {
    double value = 0;
    QString text;
};

struct LegendEntry {
    QString text;
    QPointF at;
    const Curve* curve = nullptr; ///< or else a span
    const FigureSpan* span = nullptr;
};

/// It points into the figure, which must outlive it.
class FigureGeometry {
public:
    FigureGeometry(const Figure& shown, QSize size, const Zoom& zoom = {});

    /// Nothing for a gap, or a value that the axes have no place for.
    [[nodiscard]] std::optional<QPointF> pixelOf(const FigurePoint& point) const;

    struct Hit {
        const Curve* curve = nullptr;
        const FigurePoint* point = nullptr;
    };
    /// The nearest point within reach of the pixel, or else the nearest step above or below it.
    [[nodiscard]] Hit hitAt(QPointF pixel) const;

    const Figure& figure;
    QRectF area;
    AxisScale x;
    AxisScale y;
    std::vector<Tick> xTicks;
    std::vector<Tick> yTicks;
    std::vector<LegendEntry> legend;
};

/// Where the step of a curve's point ends.
[[nodiscard]] double endOfStep(const Curve& curve, std::size_t index);

} // namespace assay
