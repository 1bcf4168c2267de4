// What part of a timeline is looked at and how: the zoom, pinned and collapsed tracks, the track filter and marks.
#pragma once

#include "analysis/core/tracks/tracks.h"
#include "analysis/core/view_state.h"
#include "models/history.h"

#include <QObject>

namespace assay {

class TimelineState : public QObject {
    Q_OBJECT

public:
    TimelineState(std::shared_ptr<const Tracks> tracks, History& history, ViewState stored = {});

    [[nodiscard]] const Tracks& tracks() const { return *m_tracks; }
    [[nodiscard]] const std::shared_ptr<const Tracks>& sharedTracks() const { return m_tracks; }
    /// What survives reopening.
    [[nodiscard]] const ViewState& stored() const { return m_stored; }

    /// The widest view.
    [[nodiscard]] Interval bounds() const { return m_bounds; }
    [[nodiscard]] Interval view() const { return m_stored.view.value_or(m_bounds); }
    /// A jump, which is one step of the history. The view is kept within the bounds.
    void jumpTo(Interval view);
    /// A part of a continuous gesture.
    void moveTo(Interval view);
    /// A factor below 1 zooms in; `anchorNs` stays where it is.
    void zoom(double factor, Nanoseconds anchorNs);
    /// By a fraction of the view.
    void pan(double fraction);
    /// Shows `time` with some room on either side.
    void fit(Interval time);
    void centre(Interval time);

    [[nodiscard]] bool isPinned(TrackId track) const;
    void togglePinned(TrackId track);
    [[nodiscard]] bool isCollapsed(const std::string& key) const { return m_stored.collapsed.contains(key); }
    void setCollapsed(const std::string& key, bool isCollapsed);
    void toggleCollapsed(const std::string& key) { setCollapsed(key, !isCollapsed(key)); }
    /// Collapses every group, or expands them all if any is collapsed.
    void toggleAllGroups();
    [[nodiscard]] const QString& trackFilter() const { return m_trackFilter; }
    void setTrackFilter(const QString& filter);

    /// The mark that the next one replaces.
    [[nodiscard]] const std::optional<Mark>& scratchMark() const { return m_scratchMark; }
    void setScratchMark(std::optional<Mark> mark);
    void keepMark(Mark mark);
    void removeMark(std::size_t index);

Q_SIGNALS:
    void viewChanged();
    void rowsChanged();
    void marksChanged();

private:
    void setView(Interval view, const void* gesture);
    [[nodiscard]] Interval withinBounds(Interval view) const;

    std::shared_ptr<const Tracks> m_tracks;
    History& m_history;
    Interval m_bounds;
    ViewState m_stored;
    QString m_trackFilter;
    std::optional<Mark> m_scratchMark;
};

} // namespace assay
