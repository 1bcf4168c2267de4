// One owner's ranges against the windows of one counter, with the owner's origin at a chosen offset. A window is solid
// where the overlap is guaranteed and hatched where it is possible, and a dot marks those that overlap at this offset.
#pragma once

#include "analysis/ppu/joint/joint.h"
#include "views/exporter.h"
#include "views/theme.h"
#include "views/timeline/time_scale.h"

#include <QWidget>

namespace assay::ppu {

class OverlapPlot : public QWidget, public Exporter {
    Q_OBJECT

public:
    OverlapPlot(const Theme& theme, std::shared_ptr<const Joint> joint);

    void setStream(const Stream& stream);
    void setOffset(double offsetNs);

    [[nodiscard]] std::vector<Export> exports() override;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    /// A window, or all of those that share a pixel.
    struct Column {
        Interval time;
        double left = 0;
        double width = 0;
        std::optional<double> value; ///< the greatest that is usable
    };

    [[nodiscard]] TimeScale scale() const;
    [[nodiscard]] std::vector<Column> columns() const;
    [[nodiscard]] QString describe(double x) const;
    void zoom(double factor, Nanoseconds anchorNs);
    void moveTo(Interval view);
    void paint(QPainter& painter) const;
    void paintRuler(QPainter& painter) const;
    void paintCounter(QPainter& painter, std::span<const Column> shown) const;
    void paintSite(QPainter& painter, const SiteRanges& site, int top, std::span<const Column> shown) const;
    void paintLegend(QPainter& painter) const;

    const Theme& m_theme;
    std::shared_ptr<const Joint> m_joint;
    const Stream* m_stream = nullptr;
    std::vector<Sample> m_samples; ///< by time
    Interval m_whole;
    Interval m_view;
    double m_offsetNs = 0;
    Nanoseconds m_grabbedNs = 0;
};

/// The plot, with a choice of counter and the slider of the offset.
[[nodiscard]] QWidget* makeOverlapCard(const Theme& theme, const std::shared_ptr<const Joint>& joint);

} // namespace assay::ppu
