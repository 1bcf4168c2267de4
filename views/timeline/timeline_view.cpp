#include "views/timeline/timeline_view.h"

#include "models/qt_text.h"
#include "views/timeline/plots.h"

#include <QApplication>
#include <QMouseEvent>
#include <QScrollBar>
#include <QToolTip>

namespace assay {

namespace {

constexpr double kZoomPerNotch = 1.35;
constexpr double kPanPerNotch = 0.1;
/// A revealed slice narrower than this is zoomed until it takes kRevealedShare of the view.
constexpr double kNoticeablePixels = 8;
constexpr Nanoseconds kRevealedShare = 12;

} // namespace

TimelineView::TimelineView(const Theme& theme, TimelineModels models)
    : m_theme(theme)
    , m_models(models)
    , m_lanes(theme, models.state.tracks())
{
    setAccessibleName("Timeline");
    setFocusPolicy(Qt::StrongFocus);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    verticalScrollBar()->setSingleStep(kLaneHeight);
    viewport()->setMouseTracking(true);
    viewport()->setAttribute(Qt::WA_OpaquePaintEvent);

    const auto repaint = qOverload<>(&QWidget::update);
    connect(&models.state, &TimelineState::rowsChanged, this, &TimelineView::layOutRows);
    connect(&models.state, &TimelineState::viewChanged, viewport(), repaint);
    connect(&models.state, &TimelineState::marksChanged, viewport(), repaint);
    connect(&models.selection, &Selection::sliceChanged, viewport(), repaint);
    connect(&models.selection, &Selection::rangeChanged, viewport(), repaint);
    connect(&models.selection, &Selection::arrowsChanged, viewport(), repaint);
    connect(&models.search, &SliceSearch::changed, viewport(), repaint);
    connect(&theme, &Theme::changed, viewport(), repaint);
    connect(qApp, &QApplication::focusChanged, viewport(), repaint);
}

TimelineGeometry TimelineView::timelineGeometry() const
{
    const TimeScale scale{m_models.state.view(), kHeaderWidth,
                          std::max(1.0, static_cast<double>(viewport()->width() - kHeaderWidth))};
    return {m_models.state.tracks(), m_rows, scale, viewport()->size()};
}

Nanoseconds TimelineView::zoomAnchor() const
{
    if (m_pointer && m_pointer->x() >= kHeaderWidth) {
        return timelineGeometry().scale.timeAt(m_pointer->x());
    }
    const Interval view = m_models.state.view();
    const Interval selected = selectedTime().value_or(view).clippedTo(view);
    const Interval subject = selected.isNothing() ? view : selected;
    return subject.startNs + (subject.length() / 2);
}

std::optional<Interval> TimelineView::selectedTime() const
{
    const Tracks& tracks = m_models.state.tracks();
    if (tracks.locate(m_models.selection.slice())) {
        return tracks.slices->span(m_models.selection.slice());
    }
    const std::optional<TrackRange>& range = m_models.selection.range();
    return range ? std::optional(range->time) : std::nullopt;
}

const TrackGroup* TimelineView::clockGroup() const
{
    const Tracks& tracks = m_models.state.tracks();
    if (const SliceId slice = m_models.selection.slice(); slice != SliceId::None) {
        return tracks.clockGroupOf(tracks.slices->track[slice]);
    }
    if (const std::optional<TrackRange>& range = m_models.selection.range(); range && !range->tracks.empty()) {
        return tracks.clockGroupOf(range->tracks.front());
    }
    const std::vector<TrackRow> rows = m_rows.visible();
    return tracks.clock.isPerGroup && !rows.empty() ? &tracks.groups[rows.front().group] : nullptr;
}

Mark TimelineView::markAt(Interval time) const
{
    const TrackGroup* group = clockGroup();
    return {time, {}, group != nullptr ? group->key : ""};
}

void TimelineView::showTrack(TrackId track, std::size_t lane)
{
    TimelineState& state = m_models.state;
    for (const TrackGroup& group : state.tracks().groups) {
        if (!state.isPinned(track) && std::ranges::find(group.tracks, track) != group.tracks.end()) {
            state.setCollapsed(group.key, false);
        }
    }
    if (lane > 0) {
        state.setCollapsed(state.tracks()[track].key, false);
    }
    if (!m_rows.of(track)) {
        state.setTrackFilter({});
    }
    const std::optional<TrackRow> row = m_rows.of(track);
    if (!row) {
        return;
    }
    const int first = row->isPinned ? kRulerHeight : m_rows.scrollTop();
    const int last = row->isPinned ? m_rows.scrollTop() : viewport()->height();
    if (const int top = row->laneTop(lane); top < first || top + kLaneHeight > last) {
        const int shift = top - ((first + last) / 2);
        row->isPinned ? scrollPinnedBy(shift) : verticalScrollBar()->setValue(verticalScrollBar()->value() + shift);
    }
}

void TimelineView::scrollPinnedBy(int pixels)
{
    m_rows.scrollPinnedTo(m_rows.pinnedOffset() + pixels);
    viewport()->update();
}

void TimelineView::showSelection(bool mayPan)
{
    const Tracks& tracks = m_models.state.tracks();
    const SliceId slice = m_models.selection.slice();
    if (const std::optional<LanePosition> position = tracks.locate(slice)) {
        showTrack(tracks.slices->track[slice], position->lane);
        const Interval span = tracks.slices->span(slice);
        const Interval view = m_models.state.view();
        const Interval shown = span.clippedTo(view);
        if (mayPan && (shown.isNothing() || (shown != span && span.length() < view.length()))) {
            m_models.state.centre(span);
        }
    }
}

void TimelineView::revealSelection(std::optional<Interval> time)
{
    const std::optional<Interval> span = selectedTime();
    const TimeScale scale = timelineGeometry().scale;
    if (time) {
        m_models.state.fit(*time);
        m_models.state.setScratchMark(markAt(*time));
    } else if (span && span->length() > scale.view.length()) {
        m_models.state.fit(*span);
    } else if (span && span->length() > 0 &&
               static_cast<double>(span->length()) < kNoticeablePixels * scale.nsPerPixel()) {
        const Nanoseconds roomNs = span->length() * (kRevealedShare / 2);
        m_models.state.jumpTo(span->widenedBy(roomNs));
    }
    showSelection(!time);
}

std::vector<Export> TimelineView::exports()
{
    return pictureExports("Timeline", viewport()->size(), [this](QPainter& painter) { paint(painter); });
}

void TimelineView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(viewport());
    paint(painter);
}

void TimelineView::paint(QPainter& painter)
{
    const std::optional<TrackRange>& range = m_drag && m_drag->range ? m_drag->range : m_models.selection.range();
    paintTimeline(painter,
                  {.theme = m_theme,
                   .state = m_models.state,
                   .geometry = timelineGeometry(),
                   .matches = m_models.search.matches(),
                   .selected = m_models.selection.slice(),
                   .arrows = m_models.selection.arrows(),
                   .range = range ? &*range : nullptr,
                   .hoveredTrack = m_pointer ? trackAt(*m_pointer) : TrackId::None,
                   .hasFocus = hasFocus()},
                  m_lanes);
}

void TimelineView::resizeEvent(QResizeEvent* /*event*/)
{
    layOutRows();
}

void TimelineView::layOutRows()
{
    const int pinnedOffset = m_rows.pinnedOffset();
    m_rows = TrackRows(m_models.state, viewport()->height());
    m_rows.scrollPinnedTo(pinnedOffset);
    verticalScrollBar()->setRange(0, m_rows.scrollRange());
    verticalScrollBar()->setPageStep(viewport()->height() - m_rows.scrollTop());
    scrollContentsBy(0, 0);
}

void TimelineView::scrollContentsBy(int /*dx*/, int /*dy*/)
{
    m_rows.scrollTo(verticalScrollBar()->value());
    viewport()->update();
}

void TimelineView::wheelEvent(QWheelEvent* event)
{
    const QPointF notches = QPointF(event->angleDelta()) / QWheelEvent::DefaultDeltasPerStep;
    if (event->modifiers().testFlag(Qt::ControlModifier)) {
        m_models.state.zoom(std::pow(kZoomPerNotch, -notches.y()),
                            timelineGeometry().scale.timeAt(event->position().x()));
    } else if (event->modifiers().testFlag(Qt::ShiftModifier) || std::abs(notches.x()) > std::abs(notches.y())) {
        m_models.state.pan(-kPanPerNotch * (notches.x() + notches.y()));
    } else if (event->position().y() < m_rows.scrollTop() && m_rows.pinnedRange() > 0) {
        scrollPinnedBy(static_cast<int>(-notches.y() * QApplication::wheelScrollLines() * kLaneHeight));
    } else {
        QAbstractScrollArea::wheelEvent(event);
    }
}

void TimelineView::mousePressEvent(QMouseEvent* event)
{
    const TrackId track = trackAt(event->position());
    m_drag = Drag{.pans = event->button() != Qt::LeftButton || event->modifiers().testFlag(Qt::ShiftModifier),
                  .from = event->position(),
                  .view = m_models.state.view(),
                  .scroll = verticalScrollBar()->value(),
                  .anchorNs = edgeAt(*event),
                  .anchorTrack = track,
                  .reachedTrack = track};
    if (const std::optional<TrackRow> row = m_rows.at(static_cast<int>(event->position().y()))) {
        m_drag->anchorGroup = row->group;
    }
    if (m_drag->pans) {
        viewport()->setCursor(Qt::ClosedHandCursor);
    }
}

void TimelineView::mouseMoveEvent(QMouseEvent* event)
{
    const TrackId hovered = m_pointer ? trackAt(*m_pointer) : TrackId::None;
    m_pointer = event->position();
    if (m_drag && m_drag->pans) {
        pan(*m_drag, event->position());
    } else if (m_drag) {
        stretch(*m_drag, *event);
    } else if (QToolTip::isVisible()) {
        QHelpEvent help(QEvent::ToolTip, event->position().toPoint(), event->globalPosition().toPoint());
        viewportEvent(&help);
    }
    if (m_drag || trackAt(event->position()) != hovered) {
        viewport()->update();
    }
}

void TimelineView::mouseReleaseEvent(QMouseEvent* event)
{
    viewport()->unsetCursor();
    const std::optional<Drag> drag = std::exchange(m_drag, {});
    if (drag && drag->range && drag->range->time.length() > 0) {
        m_models.selection.selectRange(*drag->range);
    } else if (drag && !drag->pans) {
        click(event->position());
    }
    viewport()->update();
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent* event)
{
    const std::optional<Interval> time = selectedTime();
    if (time && event->button() == Qt::LeftButton && timelineGeometry().sliceAt(event->position()) != SliceId::None) {
        m_models.state.fit(*time);
    } else {
        mousePressEvent(event);
    }
}

bool TimelineView::viewportEvent(QEvent* event)
{
    if (event->type() == QEvent::Leave) {
        m_pointer.reset();
        viewport()->update();
    } else if (const auto* help = dynamic_cast<QHelpEvent*>(event);
               help != nullptr && event->type() == QEvent::ToolTip) {
        const QString text = describe(help->pos());
        QToolTip::showText(help->globalPos(), text.isEmpty() ? text : toToolTip(text), viewport());
        return true;
    }
    return QAbstractScrollArea::viewportEvent(event);
}

void TimelineView::click(QPointF point)
{
    TimelineState& state = m_models.state;
    const std::optional<TrackRow> row = m_rows.at(static_cast<int>(point.y()));
    if (row && row->track != TrackId::None && point.x() >= kHeaderWidth - kPinWidth && point.x() < kHeaderWidth) {
        state.togglePinned(row->track);
    } else if (row && (row->track == TrackId::None || point.x() < kHeaderWidth)) {
        const std::string& key =
            row->track == TrackId::None ? state.tracks().groups[row->group].key : state.tracks()[row->track].key;
        state.toggleCollapsed(key);
    } else if (const SliceId slice = timelineGeometry().sliceAt(point); slice != SliceId::None) {
        m_models.selection.pick(slice);
    } else if (const SliceId cause =
                   row ? peakCauseAt(state.tracks()[row->track], timelineGeometry().scale, point.x()) : SliceId::None;
               cause != SliceId::None) {
        m_models.selection.reveal(cause);
    } else {
        m_models.selection.clear();
    }
}

void TimelineView::pan(const Drag& drag, QPointF to)
{
    const QPointF moved = to - drag.from;
    const Nanoseconds shiftNs = std::llround(-moved.x() * timelineGeometry().scale.nsPerPixel());
    m_models.state.moveTo(drag.view.shiftedBy(shiftNs));
    verticalScrollBar()->setValue(drag.scroll - static_cast<int>(moved.y()));
}

void TimelineView::stretch(Drag& drag, const QMouseEvent& event)
{
    const bool hasStarted =
        drag.range || std::abs(event.position().x() - drag.from.x()) >= QApplication::startDragDistance() / 2.0;
    if (!hasStarted || drag.from.x() < kHeaderWidth) {
        return;
    }
    std::vector<TrackId> tracks = m_rows.tracks();
    if (const Tracks& all = m_models.state.tracks(); all.clock.isPerGroup) {
        if (!drag.anchorGroup) {
            return;
        }
        tracks = all.groups[*drag.anchorGroup].tracks;
    } else if (drag.anchorTrack != TrackId::None) {
        const TrackId under = trackAt(event.position());
        drag.reachedTrack = under == TrackId::None ? drag.reachedTrack : under;
        const auto [first, last] =
            std::minmax({std::ranges::find(tracks, drag.anchorTrack), std::ranges::find(tracks, drag.reachedTrack)});
        tracks = std::vector(first, last == tracks.end() ? last : last + 1);
    }
    const Nanoseconds edgeNs = edgeAt(event);
    drag.range = {{std::min(drag.anchorNs, edgeNs), std::max(drag.anchorNs, edgeNs)}, std::move(tracks)};
}

Nanoseconds TimelineView::edgeAt(const QMouseEvent& event) const
{
    const TimelineGeometry geometry = timelineGeometry();
    const std::optional<TrackRow> row = m_rows.at(static_cast<int>(event.position().y()));
    const bool isOnOtherClock = geometry.tracks.clock.isPerGroup && m_drag && row && m_drag->anchorGroup != row->group;
    return event.modifiers().testFlag(Qt::ControlModifier) || isOnOtherClock
               ? geometry.scale.timeAt(event.position().x())
               : geometry.snappedTimeAt(event.position());
}

TrackId TimelineView::trackAt(QPointF point) const
{
    return m_rows.at(static_cast<int>(point.y())).value_or(TrackRow()).track;
}

QString TimelineView::describe(QPointF point) const
{
    const TimelineGeometry geometry = timelineGeometry();
    const Tracks& tracks = geometry.tracks;
    if (const SliceId slice = geometry.sliceAt(point); slice != SliceId::None) {
        const bool isFinished = tracks.slices->track[slice] != TrackId::None;
        return toShown(tracks.slices->nameOf(slice), 300) + '\n' +
               (isFinished ? toQt(formatDuration(tracks.slices->durationNs[slice])) : "Did not end");
    }
    const std::optional<TrackRow> row = m_rows.at(static_cast<int>(point.y()));
    if (!row || row->track == TrackId::None) {
        return {};
    }
    return point.x() < kHeaderWidth ? toShown(tracks[row->track].name) + '\n' + toShown(tracks.groups[row->group].name)
                                    : describePlot(tracks[row->track], geometry.scale, point.x());
}

} // namespace assay
