// The vertical layout of a timeline: a ruler, the pinned tracks, and below them the groups and tracks that scroll.
#pragma once

#include "models/timeline_state.h"

namespace assay {

inline constexpr int kRulerHeight = 24;
inline constexpr int kLaneHeight = 20;
inline constexpr int kTrackPadding = 2;

struct TrackRow {
    std::size_t group = 0;
    TrackId track = TrackId::None; ///< None for the heading of a group
    int top = 0;
    int height = 0;
    std::size_t laneCount = 0; ///< of those shown; the lane of unfinished slices comes on top
    bool isPinned = false;

    [[nodiscard]] int bottom() const { return top + height; }
    [[nodiscard]] int laneTop(std::size_t lane) const
    {
        return top + kTrackPadding + (static_cast<int>(lane) * kLaneHeight);
    }
};

class TrackRows {
public:
    TrackRows() = default;
    TrackRows(const TimelineState& state, int viewHeight);

    /// Where the scrolling part starts. Pinned tracks get at most half of the view.
    [[nodiscard]] int scrollTop() const { return m_scrollTop; }
    [[nodiscard]] int scrollRange() const;
    void scrollTo(int offset) { m_offset = offset; }
    /// Pinned tracks that do not fit scroll on their own.
    [[nodiscard]] int pinnedRange() const;
    [[nodiscard]] int pinnedOffset() const { return m_pinnedOffset; }
    void scrollPinnedTo(int offset);

    /// All positions are in the view, as it is scrolled now. Pinned rows come first.
    [[nodiscard]] std::vector<TrackRow> visible() const;
    [[nodiscard]] std::optional<TrackRow> at(int y) const;
    /// On screen or not; nothing if it is filtered out or its group is collapsed.
    [[nodiscard]] std::optional<TrackRow> of(TrackId track) const;
    /// From top to bottom.
    [[nodiscard]] std::vector<TrackId> tracks() const;
    [[nodiscard]] bool isEmpty() const { return m_pinned.empty() && m_scrolling.empty(); }

private:
    [[nodiscard]] TrackRow inView(TrackRow row) const;

    std::vector<TrackRow> m_pinned;
    std::vector<TrackRow> m_scrolling;
    int m_viewHeight = 0;
    int m_scrollTop = kRulerHeight;
    int m_offset = 0;
    int m_pinnedOffset = 0;
};

/// The unfinished slices of one track, in time order.
[[nodiscard]] std::span<const std::pair<TrackId, SliceId>> unfinishedOf(const Tracks& tracks, TrackId track);

} // namespace assay
