#include "views/timeline/track_rows.h"

#include "analysis/core/text.h"

namespace assay {

namespace {

constexpr int kGroupHeight = 26;
constexpr int kCounterHeight = 2 * kLaneHeight;
/// Keeps positions within an int. Only millions of slices open at once can reach it.
constexpr int kTallest = 1 << 30;

void append(std::vector<TrackRow>& rows, TrackRow row)
{
    row.top = rows.empty() ? 0 : std::min(rows.back().bottom(), kTallest);
    rows.push_back(row);
}

/// A pinned track takes its group's ruler along.
void appendRuler(std::vector<TrackRow>& pinned, const Tracks& tracks, std::size_t group)
{
    if (tracks.clock.isPerGroup && (pinned.empty() || pinned.back().group != group)) {
        append(pinned, {.group = group, .height = kGroupHeight, .isPinned = true});
    }
}

TrackRow rowFor(const TimelineState& state, std::size_t group, TrackId id)
{
    const Track& track = state.tracks()[id];
    const bool isCollapsed = state.isCollapsed(track.key);
    TrackRow row{.group = group, .track = id, .isPinned = state.isPinned(id)};
    row.laneCount = std::min<std::size_t>(track.lanes.size(), isCollapsed ? 1 : kTallest / kLaneHeight / 2);
    const int lanes = static_cast<int>(row.laneCount) + (unfinishedOf(state.tracks(), id).empty() ? 0 : 1);
    row.height =
        (track.counter && !isCollapsed ? kCounterHeight : std::max(1, lanes) * kLaneHeight) + (2 * kTrackPadding) + 1;
    return row;
}

} // namespace

TrackRows::TrackRows(const TimelineState& state, int viewHeight)
    : m_viewHeight(viewHeight)
{
    const Tracks& tracks = state.tracks();
    const std::string filter = lowerCased(state.trackFilter().trimmed().toStdString());
    for (std::size_t index = 0; index < tracks.groups.size(); ++index) {
        const TrackGroup& group = tracks.groups[index];
        bool hasHeading = false;
        for (const TrackId id : group.tracks) {
            if (state.isPinned(id)) {
                appendRuler(m_pinned, tracks, index);
                append(m_pinned, rowFor(state, index, id));
            } else if (filter.empty() || containsIgnoringCase(group.name + ' ' + tracks[id].name, filter)) {
                if (!std::exchange(hasHeading, true)) {
                    append(m_scrolling, {.group = index, .height = kGroupHeight});
                }
                if (!state.isCollapsed(group.key)) {
                    append(m_scrolling, rowFor(state, index, id));
                }
            }
        }
    }
    const int room = m_scrolling.empty() ? std::max(0, viewHeight - kRulerHeight) : viewHeight / 2;
    m_scrollTop += m_pinned.empty() ? 0 : std::min(m_pinned.back().bottom(), room);
}

int TrackRows::scrollRange() const
{
    return m_scrolling.empty() ? 0 : std::max(0, m_scrollTop + m_scrolling.back().bottom() - m_viewHeight);
}

int TrackRows::pinnedRange() const
{
    return m_pinned.empty() ? 0 : kRulerHeight + m_pinned.back().bottom() - m_scrollTop;
}

void TrackRows::scrollPinnedTo(int offset)
{
    m_pinnedOffset = std::clamp(offset, 0, pinnedRange());
}

std::vector<TrackRow> TrackRows::visible() const
{
    std::vector<TrackRow> rows;
    for (auto row = std::ranges::upper_bound(m_pinned, m_pinnedOffset, {}, &TrackRow::bottom);
         row != m_pinned.end() && inView(*row).top < m_scrollTop; ++row) {
        rows.push_back(inView(*row));
    }
    auto row = std::ranges::upper_bound(m_scrolling, m_offset, {}, &TrackRow::bottom);
    for (; row != m_scrolling.end() && inView(*row).top < m_viewHeight; ++row) {
        rows.push_back(inView(*row));
    }
    return rows;
}

std::optional<TrackRow> TrackRows::at(int y) const
{
    for (const TrackRow& row : visible()) {
        if (row.isPinned == (y < m_scrollTop) && std::max(row.top, kRulerHeight) <= y && y < row.bottom()) {
            return row;
        }
    }
    return std::nullopt;
}

std::optional<TrackRow> TrackRows::of(TrackId track) const
{
    for (const std::vector<TrackRow>* rows : {&m_pinned, &m_scrolling}) {
        if (const auto row = std::ranges::find(*rows, track, &TrackRow::track);
            track != TrackId::None && row != rows->end()) {
            return inView(*row);
        }
    }
    return std::nullopt;
}

std::vector<TrackId> TrackRows::tracks() const
{
    std::vector<TrackId> tracks;
    for (const std::vector<TrackRow>* rows : {&m_pinned, &m_scrolling}) {
        std::ranges::transform(*rows, std::back_inserter(tracks), &TrackRow::track);
    }
    std::erase(tracks, TrackId::None);
    return tracks;
}

TrackRow TrackRows::inView(TrackRow row) const
{
    row.top += row.isPinned ? kRulerHeight - m_pinnedOffset : m_scrollTop - m_offset;
    return row;
}

std::span<const std::pair<TrackId, SliceId>> unfinishedOf(const Tracks& tracks, TrackId track)
{
    return std::ranges::equal_range(tracks.unfinished, track, {}, &std::pair<TrackId, SliceId>::first);
}

} // namespace assay
