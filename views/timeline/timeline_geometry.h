// Where things are in a timeline view, and what is at a point. It paints nothing.
#pragma once

#include "views/timeline/time_scale.h"
#include "views/timeline/track_rows.h"

#include <QRectF>

namespace assay {

inline constexpr int kHeaderWidth = 196;
inline constexpr int kPinWidth = 24;

struct TimelineGeometry {
    const Tracks& tracks;
    const TrackRows& rows;
    TimeScale scale;
    QSize size;

    /// The part of the view in which a row may be drawn.
    [[nodiscard]] QRect areaOf(const TrackRow& row) const;
    /// At least a pixel wide, and not limited to the view. In a collapsed track it is on the lane that is shown.
    [[nodiscard]] std::optional<QRectF> rectOf(SliceId slice) const;

    /// The slice under the point or, failing that, within a few pixels of it.
    [[nodiscard]] SliceId sliceAt(QPointF point) const;
    /// The time at the point, or the edge of a slice if one is near.
    [[nodiscard]] Nanoseconds snappedTimeAt(QPointF point) const;
};

} // namespace assay
