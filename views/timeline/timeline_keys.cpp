#include "views/timeline/timeline_keys.h"

#include "views/controls.h"

#include <QInputDialog>
#include <QKeyEvent>
#include <QScrollBar>

namespace assay {

namespace {

constexpr int kFrameMs = 16;
/// While a key is held.
constexpr double kZoomPerSecond = 14;
constexpr double kViewsPerSecond = 1.1;
/// How far a tap goes at least, and how far a command goes, as the time for which the key would be held.
constexpr double kTapSeconds = 0.03;
constexpr double kCommandSeconds = 0.25;

} // namespace

TimelineKeys::TimelineKeys(TimelineView& view, TimelineModels models)
    : QObject(&view)
    , m_view(view)
    , m_models(models)
{
    view.installEventFilter(this);
    m_frames.setTimerType(Qt::PreciseTimer);
    m_frames.setInterval(kFrameMs);
    connect(&m_frames, &QTimer::timeout, this, &TimelineKeys::moveWhileHeld);
    addMotionCommands();
    addSelectionCommands();
    addTrackCommands();
}

void TimelineKeys::addMotionCommands()
{
    add("Zoom in", {Qt::Key_W, Qt::Key_Plus}, [this] { move(Motion::ZoomIn, kCommandSeconds); });
    add("Zoom out", {Qt::Key_S, Qt::Key_Minus}, [this] { move(Motion::ZoomOut, kCommandSeconds); });
    add("Pan left", {Qt::Key_A, Qt::Key_Left}, [this] { move(Motion::Left, kCommandSeconds); });
    add("Pan right", {Qt::Key_D, Qt::Key_Right}, [this] { move(Motion::Right, kCommandSeconds); });
    add("Fit everything", {Qt::Key_Home}, [this] { m_models.state.jumpTo(m_models.state.bounds()); });
    add("Centre the selection, then fit it", {Qt::Key_F}, [this] { focusSelection(); });
}

void TimelineKeys::addSelectionCommands()
{
    add("Select the previous slice", {Qt::Key_Comma}, [this] { stepAlongLane(-1); });
    add("Select the next slice", {Qt::Key_Period}, [this] { stepAlongLane(1); });
    add("Select the slice above", {Qt::Key_Up}, [this] { stepAcrossLanes(-1); });
    add("Select the slice below", {Qt::Key_Down}, [this] { stepAcrossLanes(1); });
    add("Follow the arrow back, to the launch", {Qt::Key_BracketLeft}, [this] { followArrow(false); });
    add("Follow the arrow on, to the kernel", {Qt::Key_BracketRight}, [this] { followArrow(true); });
    add("Select the slice, or the view, as a range", {Qt::Key_R}, [this] { selectAsRange(); });
    add("Clear the selection", {Qt::Key_Escape}, [this] { m_models.selection.clear(); });
    add("Mark the selection", {Qt::Key_M}, [this] {
        const std::optional<Interval> time = m_view.selectedTime();
        const std::optional<Mark> mark = time ? std::optional(m_view.markAt(*time)) : std::nullopt;
        m_models.state.setScratchMark(mark == m_models.state.scratchMark() ? std::nullopt : mark);
    });
    add("Keep a mark with a note", {Qt::SHIFT | Qt::Key_M}, [this] { keepMark(); });
}

void TimelineKeys::addTrackCommands()
{
    add("Pin or unpin the selected track", {Qt::Key_P}, [this] {
        if (selectedTrack() != TrackId::None) {
            m_models.state.togglePinned(selectedTrack());
        }
    });
    add("Collapse or expand the selected track", {Qt::Key_C}, [this] {
        if (selectedTrack() != TrackId::None) {
            m_models.state.toggleCollapsed(m_models.state.tracks()[selectedTrack()].key);
        }
    });
    add("Collapse or expand all groups", {Qt::SHIFT | Qt::Key_C}, [this] { m_models.state.toggleAllGroups(); });
}

void TimelineKeys::add(const QString& title, const QList<QKeySequence>& keys, const std::function<void()>& run)
{
    addCommand(&m_view, title, keys, run)->setShortcutContext(Qt::WidgetShortcut);
}

std::optional<TimelineKeys::Motion> TimelineKeys::motionOf(int key)
{
    switch (key) {
    case Qt::Key_W:
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        return Motion::ZoomIn;
    case Qt::Key_S:
    case Qt::Key_Minus:
    case Qt::Key_Underscore:
        return Motion::ZoomOut;
    case Qt::Key_A:
    case Qt::Key_Left:
        return Motion::Left;
    case Qt::Key_D:
    case Qt::Key_Right:
        return Motion::Right;
    default:
        return std::nullopt;
    }
}

/// The keys of motion are taken from their commands, so that they can run smoothly for as long as they are down.
bool TimelineKeys::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() == QEvent::FocusOut) {
        m_held.clear();
    }
    const auto* key = dynamic_cast<QKeyEvent*>(event);
    const std::optional<Motion> motion = key != nullptr ? motionOf(key->key()) : std::nullopt;
    if (!motion) {
        return false;
    }
    if (event->type() == QEvent::KeyRelease && !key->isAutoRepeat()) {
        m_held.erase(*motion);
    }
    if (key->modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier | Qt::MetaModifier)) {
        return false;
    }
    if (event->type() == QEvent::KeyPress && m_held.insert(*motion).second) {
        move(*motion, kTapSeconds);
        m_sinceFrame.start();
        m_frames.start();
    }
    event->accept();
    return true;
}

void TimelineKeys::move(Motion motion, double seconds)
{
    if (motion == Motion::ZoomIn || motion == Motion::ZoomOut) {
        m_models.state.zoom(std::pow(kZoomPerSecond, motion == Motion::ZoomIn ? -seconds : seconds),
                            m_view.zoomAnchor());
    } else {
        m_models.state.pan(kViewsPerSecond * (motion == Motion::Left ? -seconds : seconds));
    }
}

void TimelineKeys::moveWhileHeld()
{
    const double seconds = std::min(static_cast<double>(m_sinceFrame.restart()) / 1000, 0.1);
    for (const Motion motion : m_held) {
        move(motion, seconds);
    }
    if (m_held.empty()) {
        m_frames.stop();
    }
}

void TimelineKeys::focusSelection()
{
    if (const std::optional<Interval> time = m_view.selectedTime()) {
        const Interval before = m_models.state.view();
        m_models.state.centre(*time);
        if (m_models.state.view() == before) {
            m_models.state.fit(*time);
        }
        m_view.showSelection();
    }
}

void TimelineKeys::stepAlongLane(int steps)
{
    const Tracks& tracks = m_models.state.tracks();
    if (selectedTrack() != TrackId::None) {
        pick(tracks.neighbour(m_models.selection.slice(), steps));
        return;
    }
    for (const TrackRow& row : m_view.timelineGeometry().rows.visible()) {
        const SliceId slice =
            row.laneCount > 0 ? tracks[row.track].lanes.front().mostOverlapping(m_models.state.view()) : SliceId::None;
        if (slice != SliceId::None) {
            pick(slice);
            return;
        }
    }
}

/// To the nearest lane that has a slice at the same time or, on another track, anywhere in view.
void TimelineKeys::stepAcrossLanes(int steps)
{
    const Tracks& tracks = m_models.state.tracks();
    const SliceId from = m_models.selection.slice();
    const std::optional<LanePosition> position = tracks.locate(from);
    if (!position) {
        m_view.verticalScrollBar()->setValue(m_view.verticalScrollBar()->value() + (steps * 2 * kLaneHeight));
        return;
    }
    std::vector<std::pair<TrackId, std::size_t>> lanes;
    for (const TrackId track : m_view.timelineGeometry().rows.tracks()) {
        for (std::size_t lane = 0; lane < tracks[track].lanes.size(); ++lane) {
            lanes.emplace_back(track, lane);
        }
    }
    std::ptrdiff_t at = std::ranges::find(lanes, std::pair(selectedTrack(), position->lane)) - lanes.begin();
    for (at += steps; at >= 0 && at < std::ssize(lanes); at += steps) {
        const auto [track, index] = lanes[static_cast<std::size_t>(at)];
        const Lane& lane = tracks[track].lanes[index];
        SliceId slice = lane.mostOverlapping(tracks.slices->span(from));
        if (slice == SliceId::None && track != selectedTrack()) {
            slice = lane.mostOverlapping(m_models.state.view());
        }
        if (slice != SliceId::None) {
            pick(slice);
            return;
        }
    }
}

void TimelineKeys::followArrow(bool isForward)
{
    const SliceId selected = m_models.selection.slice();
    for (const Flow flow : m_models.selection.arrows()) {
        // An operator's arrows start at the launches inside it, so forward is any arrow that does not end here.
        if ((flow.to == selected) != isForward) {
            pick(isForward ? flow.to : flow.from);
            return;
        }
    }
}

void TimelineKeys::selectAsRange()
{
    const TrackGroup* group = m_view.clockGroup();
    m_models.selection.selectRange({m_view.selectedTime().value_or(m_models.state.view()),
                                    group != nullptr ? group->tracks : m_view.timelineGeometry().rows.tracks()});
}

void TimelineKeys::keepMark()
{
    const std::optional<Interval> time = m_view.selectedTime();
    const Mark mark =
        time ? m_view.markAt(*time) : m_models.state.scratchMark().value_or(m_view.markAt(m_models.state.view()));
    auto* dialog = new QInputDialog(&m_view);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Keep a mark");
    dialog->setLabelText("Note");
    dialog->setOkButtonText("Keep");
    dialog->resize(420, 0);
    connect(dialog, &QInputDialog::textValueSelected, this, [this, mark](const QString& note) {
        m_models.state.keepMark({mark.time, note.toStdString(), mark.group});
    });
    dialog->open();
}

void TimelineKeys::pick(SliceId slice)
{
    if (slice != SliceId::None) {
        m_models.selection.pick(slice);
        m_view.showSelection();
    }
}

TrackId TimelineKeys::selectedTrack() const
{
    const SliceId slice = m_models.selection.slice();
    return slice == SliceId::None ? TrackId::None : m_models.state.tracks().slices->track[slice];
}

} // namespace assay
