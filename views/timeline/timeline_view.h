// The timeline widget: it draws any Tracks and answers the mouse. Its keys are in timeline_keys.h.
#pragma once

#include "models/slice_search.h"
#include "views/exporter.h"
#include "views/timeline/timeline_painter.h"

#include <QAbstractScrollArea>

namespace assay {

/// The models behind one timeline. They outlive its widgets.
struct TimelineModels {
    TimelineState& state;
    Selection& selection;
    SliceSearch& search;
};

class TimelineView : public QAbstractScrollArea, public Exporter {
    Q_OBJECT

public:
    TimelineView(const Theme& theme, TimelineModels models);

    /// In the coordinates of the viewport.
    [[nodiscard]] TimelineGeometry timelineGeometry() const;
    /// The time under the pointer or, if that is elsewhere, of the selection or the middle of the view.
    [[nodiscard]] Nanoseconds zoomAnchor() const;
    /// The selected range, or the span of the selected slice.
    [[nodiscard]] std::optional<Interval> selectedTime() const;
    /// The group whose ruler the selection is on, or else the first on screen; null if one ruler serves all.
    [[nodiscard]] const TrackGroup* clockGroup() const;
    [[nodiscard]] Mark markAt(Interval time) const;

    /// Scrolls to a lane, first undoing whatever hides it.
    void showTrack(TrackId track, std::size_t lane = 0);
    /// Brings the selected slice into view, without zooming.
    void showSelection(bool mayPan = true);
    /// Also zooms, if the slice would be too small or too large to make out, or to show and mark `time`.
    void revealSelection(std::optional<Interval> time);

    [[nodiscard]] std::vector<Export> exports() override;

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    struct Drag {
        bool pans = false;
        QPointF from;
        Interval view;
        int scroll = 0;
        Nanoseconds anchorNs = 0;
        TrackId anchorTrack = TrackId::None; ///< None if it began on the ruler or a heading, and takes every track
        TrackId reachedTrack = TrackId::None;
        std::optional<std::size_t> anchorGroup;
        std::optional<TrackRange> range;
    };

    void layOutRows();
    void scrollPinnedBy(int pixels);
    void paint(QPainter& painter);
    void click(QPointF point);
    void pan(const Drag& drag, QPointF to);
    void stretch(Drag& drag, const QMouseEvent& event);
    [[nodiscard]] Nanoseconds edgeAt(const QMouseEvent& event) const;
    [[nodiscard]] TrackId trackAt(QPointF point) const;
    [[nodiscard]] QString describe(QPointF point) const;

    const Theme& m_theme;
    TimelineModels m_models;
    TrackRows m_rows;
    LanePainter m_lanes;
    std::optional<Drag> m_drag;
    std::optional<QPointF> m_pointer;
};

} // namespace assay
