#include "models/timeline_state.h"

#include <cmath>

namespace assay {

namespace {

constexpr Nanoseconds kNarrowestViewNs = 100;

Nanoseconds scaled(Nanoseconds lengthNs, double factor)
{
    constexpr double kLimit = 9e18;
    return std::llround(std::clamp(static_cast<double>(lengthNs) * factor, -kLimit, kLimit));
}

Interval startingAt(Nanoseconds startNs, Nanoseconds lengthNs)
{
    return {startNs, saturatingAdd(startNs, lengthNs)};
}

} // namespace

TimelineState::TimelineState(std::shared_ptr<const Tracks> tracks, History& history, ViewState stored)
    : m_tracks(std::move(tracks))
    , m_history(history)
    , m_bounds(startingAt(m_tracks->extent.startNs, std::max(m_tracks->extent.length(), kNarrowestViewNs)))
    , m_stored(std::move(stored))
{
    // The capture may have been recorded anew under the same name.
    if (m_stored.view &&
        (m_stored.view->clippedTo(m_bounds) != m_stored.view || m_stored.view->length() < kNarrowestViewNs)) {
        m_stored.view.reset();
    }
}

void TimelineState::jumpTo(Interval view)
{
    setView(view, nullptr);
}

void TimelineState::moveTo(Interval view)
{
    setView(view, &m_stored);
}

void TimelineState::zoom(double factor, Nanoseconds anchorNs)
{
    const Interval from = view();
    const Nanoseconds lengthNs = std::clamp(scaled(from.length(), factor), kNarrowestViewNs, m_bounds.length());
    const double actual = static_cast<double>(lengthNs) / static_cast<double>(from.length());
    moveTo(startingAt(saturatingAdd(anchorNs, -scaled(anchorNs - from.startNs, actual)), lengthNs));
}

void TimelineState::pan(double fraction)
{
    const Interval from = view();
    moveTo(startingAt(saturatingAdd(from.startNs, scaled(from.length(), fraction)), from.length()));
}

void TimelineState::fit(Interval time)
{
    const Nanoseconds roomNs = std::max(time.length() / 8, (kNarrowestViewNs - time.length()) / 2);
    jumpTo(time.widenedBy(roomNs).clippedTo(m_bounds));
}

void TimelineState::centre(Interval time)
{
    jumpTo(startingAt(saturatingAdd(time.startNs, (time.length() - view().length()) / 2), view().length()));
}

void TimelineState::setView(Interval view, const void* gesture)
{
    const Interval before = this->view();
    view = withinBounds(view);
    if (view != before) {
        m_history.record([this, before] { jumpTo(before); }, gesture);
        m_stored.view = view == m_bounds ? std::nullopt : std::optional(view);
        Q_EMIT viewChanged();
    }
}

Interval TimelineState::withinBounds(Interval view) const
{
    const Nanoseconds lengthNs = std::min(std::max(view.length(), kNarrowestViewNs), m_bounds.length());
    return startingAt(std::clamp(view.startNs, m_bounds.startNs, m_bounds.endNs - lengthNs), lengthNs);
}

bool TimelineState::isPinned(TrackId track) const
{
    return std::ranges::find(m_stored.pinned, tracks()[track].key) != m_stored.pinned.end();
}

void TimelineState::togglePinned(TrackId track)
{
    if (std::erase(m_stored.pinned, tracks()[track].key) == 0) {
        m_stored.pinned.push_back(tracks()[track].key);
    }
    Q_EMIT rowsChanged();
}

void TimelineState::setCollapsed(const std::string& key, bool isCollapsed)
{
    if (isCollapsed ? m_stored.collapsed.insert(key).second : m_stored.collapsed.erase(key) > 0) {
        Q_EMIT rowsChanged();
    }
}

void TimelineState::toggleAllGroups()
{
    std::size_t expanded = 0;
    for (const TrackGroup& group : tracks().groups) {
        expanded += m_stored.collapsed.erase(group.key);
    }
    if (expanded == 0) {
        std::ranges::transform(tracks().groups, std::inserter(m_stored.collapsed, m_stored.collapsed.end()),
                               &TrackGroup::key);
    }
    Q_EMIT rowsChanged();
}

void TimelineState::setTrackFilter(const QString& filter)
{
    if (filter != m_trackFilter) {
        m_history.record([this, before = m_trackFilter] { setTrackFilter(before); }, &m_trackFilter);
        m_trackFilter = filter;
        Q_EMIT rowsChanged();
    }
}

void TimelineState::setScratchMark(std::optional<Mark> mark)
{
    m_scratchMark = std::move(mark);
    Q_EMIT marksChanged();
}

void TimelineState::keepMark(Mark mark)
{
    m_stored.marks.push_back(std::move(mark));
    std::ranges::stable_sort(m_stored.marks, {}, [](const Mark& kept) { return kept.time.startNs; });
    setScratchMark({});
}

void TimelineState::removeMark(std::size_t index)
{
    const auto mark = m_stored.marks.begin() + static_cast<std::ptrdiff_t>(index);
    m_history.record([this, removed = *mark] { keepMark(removed); });
    m_stored.marks.erase(mark);
    Q_EMIT marksChanged();
}

} // namespace assay
