#include "views/timeline/timeline_geometry.h"

namespace assay {

namespace {

constexpr double kPickPixels = 3;
constexpr double kSnapPixels = 6;

std::optional<std::size_t> laneAt(const std::optional<TrackRow>& row, double y)
{
    if (!row || row->track == TrackId::None) {
        return std::nullopt;
    }
    const int lastY = row->bottom() - kTrackPadding - 2;
    return std::max(0, std::min(static_cast<int>(y), lastY) - row->laneTop(0)) / kLaneHeight;
}

Interval around(const TimeScale& scale, double x, double pixels)
{
    return {scale.timeAt(x - pixels), scale.timeAt(x + pixels)};
}

} // namespace

QRect TimelineGeometry::areaOf(const TrackRow& row) const
{
    const int top = row.isPinned ? kRulerHeight : rows.scrollTop();
    const int bottom = row.isPinned ? rows.scrollTop() : size.height();
    return QRect(0, row.top, size.width(), row.height) & QRect(0, top, size.width(), std::max(0, bottom - top));
}

std::optional<QRectF> TimelineGeometry::rectOf(SliceId slice) const
{
    const std::optional<LanePosition> position = tracks.locate(slice);
    const std::optional<TrackRow> row = position ? rows.of(tracks.slices->track[slice]) : std::nullopt;
    if (!position || !row) {
        return std::nullopt;
    }
    const double left = scale.xOf(tracks.slices->startNs[slice]);
    const double width = std::max(1.0, scale.xOf(tracks.slices->endNs(slice)) - left);
    return QRectF(left, row->laneTop(std::min(position->lane, row->laneCount - 1)), width, kLaneHeight - 1);
}

SliceId TimelineGeometry::sliceAt(QPointF point) const
{
    const std::optional<TrackRow> row = rows.at(static_cast<int>(point.y()));
    const std::optional<std::size_t> lane = laneAt(row, point.y());
    if (!row || !lane || point.x() < scale.left) {
        return SliceId::None;
    }
    if (*lane >= row->laneCount) {
        SliceId latest = SliceId::None;
        for (const auto& [track, slice] : unfinishedOf(tracks, row->track)) {
            latest = tracks.slices->startNs[slice] <= scale.timeAt(point.x()) ? slice : latest;
        }
        return latest;
    }
    const Lane& slices = tracks[row->track].lanes[*lane];
    const SliceId under = slices.mostOverlapping(around(scale, point.x(), 0.5));
    return under != SliceId::None ? under : slices.mostOverlapping(around(scale, point.x(), kPickPixels));
}

Nanoseconds TimelineGeometry::snappedTimeAt(QPointF point) const
{
    const Nanoseconds timeNs = scale.timeAt(point.x());
    const std::optional<TrackRow> row = rows.at(static_cast<int>(point.y()));
    const std::optional<std::size_t> lane = laneAt(row, point.y());
    if (!row || !lane || *lane >= row->laneCount) {
        return timeNs;
    }
    const Lane& slices = tracks[row->track].lanes[*lane];
    Nanoseconds snappedNs = timeNs;
    double nearest = kSnapPixels;
    for (const SliceId slice :
         {slices.mostOverlapping(around(scale, point.x(), kSnapPixels)), slices.at(timeNs), slices.firstFrom(timeNs)}) {
        if (slice == SliceId::None) {
            continue;
        }
        for (const Nanoseconds edgeNs : {tracks.slices->startNs[slice], tracks.slices->endNs(slice)}) {
            if (const double distance = std::abs(scale.xOf(edgeNs) - point.x()); distance < nearest) {
                nearest = distance;
                snappedNs = edgeNs;
            }
        }
    }
    return snappedNs;
}

} // namespace assay
