// Paints one frame of a timeline, on screen or into an export.
#pragma once

#include "analysis/core/tracks/range_summary.h"
#include "views/timeline/lane_painter.h"
#include "views/timeline/timeline_geometry.h"

namespace assay {

struct TimelineFrame {
    const Theme& theme;
    const TimelineState& state;
    TimelineGeometry geometry;
    const Matches* matches = nullptr;
    SliceId selected = SliceId::None;
    std::span<const Flow> arrows;
    const TrackRange* range = nullptr; ///< selected, or being dragged
    TrackId hoveredTrack = TrackId::None;
    bool hasFocus = false;
};

void paintTimeline(QPainter& painter, const TimelineFrame& frame, LanePainter& lanes);

/// What lies over the tracks: marks, the range, the selected slice and its arrows.
void paintOverlays(QPainter& painter, const TimelineFrame& frame);

} // namespace assay
