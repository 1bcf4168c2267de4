// The whole capture in one strip, with the part in view framed. Dragging the frame pans; dragging elsewhere zooms to
// that stretch.
#pragma once

#include "views/timeline/timeline_view.h"

namespace assay {

class OverviewStrip : public QWidget {
    Q_OBJECT

public:
    OverviewStrip(const Theme& theme, TimelineModels models);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    [[nodiscard]] TimeScale scale() const;
    [[nodiscard]] QPixmap drawActivity() const;

    const Theme& m_theme;
    TimelineModels m_models;
    QPixmap m_activity; ///< it changes only with the size and the theme
    double m_pressX = 0;
    std::optional<Interval> m_draggedView;
    bool m_hasMoved = false;
};

} // namespace assay
