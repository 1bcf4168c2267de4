// Moving through a timeline by keyboard. Each key is also a command, and acts only while the timeline has focus.
#pragma once

#include "views/timeline/timeline_view.h"

#include <QElapsedTimer>
#include <QTimer>

#include <set>

namespace assay {

class TimelineKeys : public QObject {
    Q_OBJECT

public:
    /// It belongs to `view`.
    TimelineKeys(TimelineView& view, TimelineModels models);

    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    enum class Motion : std::uint8_t { ZoomIn, ZoomOut, Left, Right };

    void addMotionCommands();
    void addSelectionCommands();
    void addTrackCommands();
    void add(const QString& title, const QList<QKeySequence>& keys, const std::function<void()>& run);

    [[nodiscard]] static std::optional<Motion> motionOf(int key);
    void move(Motion motion, double seconds);
    void moveWhileHeld();

    void focusSelection();
    void stepAlongLane(int steps);
    void stepAcrossLanes(int steps);
    void followArrow(bool isForward);
    void selectAsRange();
    void keepMark();
    void pick(SliceId slice);
    [[nodiscard]] TrackId selectedTrack() const;

    TimelineView& m_view;
    TimelineModels m_models;
    std::set<Motion> m_held;
    QTimer m_frames;
    QElapsedTimer m_sinceFrame;
};

} // namespace assay
