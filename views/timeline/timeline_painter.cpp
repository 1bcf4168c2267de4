#include "views/timeline/timeline_painter.h"

#include "models/qt_text.h"
#include "views/timeline/plots.h"

namespace assay {

namespace {

constexpr double kTickSpacing = 104;
constexpr int kIconSize = 12;
constexpr int kHeadingHeight = kLaneHeight + (2 * kTrackPadding) + 1;

void paintTicks(QPainter& painter, const TimelineFrame& frame, const QRect& ruler)
{
    const TimeScale& scale = frame.geometry.scale;
    const Clock& clock = frame.geometry.tracks.clock;
    painter.setPen(frame.theme.colour(Token::Muted));
    const auto labelOf = [&](Nanoseconds timeNs) {
        return timeNs == clock.originNs ? "0" : toQt(formatExact(timeNs - clock.originNs));
    };
    std::vector<Nanoseconds> ticks = scale.ticks(clock.originNs, kTickSpacing);
    int widest = 0;
    for (const Nanoseconds tickNs : ticks) {
        widest = std::max(widest, painter.fontMetrics().horizontalAdvance(labelOf(tickNs)) + 12);
    }
    for (const Nanoseconds tickNs : scale.ticks(clock.originNs, std::max<double>(kTickSpacing, widest))) {
        const int x = static_cast<int>(scale.xOf(tickNs));
        painter.fillRect(x, ruler.top() + 6, 1, ruler.height() - 7, frame.theme.colour(Token::Line));
        const QRect room = ruler.adjusted(x + 5, 0, 0, 0);
        if (const QString label = labelOf(tickNs); painter.fontMetrics().horizontalAdvance(label) <= room.width()) {
            painter.drawText(room, Qt::AlignVCenter, label);
        }
    }
}

void paintRuler(QPainter& painter, const TimelineFrame& frame)
{
    const Clock& clock = frame.geometry.tracks.clock;
    const QRect ruler(0, 0, frame.geometry.size.width(), kRulerHeight);
    painter.fillRect(ruler, frame.theme.colour(Token::Panel));
    painter.fillRect(0, ruler.bottom(), ruler.width(), 1,
                     frame.theme.colour(frame.hasFocus ? Token::Accent : Token::Line));
    painter.setPen(frame.theme.colour(Token::Muted));
    painter.drawText(ruler.adjusted(8, 0, 0, 0), Qt::AlignVCenter, toShown(clock.name));
    if (!clock.isPerGroup) {
        paintTicks(painter, frame, ruler);
    }
}

void paintIcon(QPainter& painter, const QIcon& icon, int left, int top)
{
    icon.paint(&painter, QRect(left, top + ((kHeadingHeight - kIconSize) / 2), kIconSize, kIconSize));
}

void paintName(QPainter& painter, const QRect& rect, const QString& name)
{
    painter.drawText(rect, Qt::AlignVCenter, painter.fontMetrics().elidedText(name, Qt::ElideMiddle, rect.width()));
}

void paintGroupHeading(QPainter& painter, const TimelineFrame& frame, const TrackRow& row)
{
    const TrackGroup& group = frame.geometry.tracks.groups[row.group];
    const QRect rect(0, row.top, frame.geometry.size.width(), row.height - 1);
    painter.fillRect(rect, frame.theme.colour(Token::Raised));
    paintIcon(painter, frame.theme.icon(frame.state.isCollapsed(group.key) ? "chevron-right" : "chevron-down"), 8,
              row.top);
    QFont font = Theme::captionFont();
    font.setWeight(QFont::DemiBold);
    painter.setFont(font);
    painter.setPen(frame.theme.colour(Token::Text));
    const bool hasRuler = frame.geometry.tracks.clock.isPerGroup;
    paintName(painter, QRect(26, rect.top(), (hasRuler ? kHeaderWidth : rect.width()) - 34, rect.height()),
              toShown(group.name, 200));
    painter.setFont(Theme::captionFont());
    if (hasRuler) {
        paintTicks(painter, frame, rect);
    }
}

void paintTrackHeading(QPainter& painter, const TimelineFrame& frame, const TrackRow& row)
{
    const Track& track = frame.geometry.tracks[row.track];
    const bool isInRange =
        frame.range != nullptr && std::ranges::find(frame.range->tracks, row.track) != frame.range->tracks.end();
    const QRect area = frame.geometry.areaOf(row);
    painter.fillRect(QRect(0, row.top, kHeaderWidth - 1, row.height - 1) & area,
                     frame.theme.colour(isInRange ? Token::Selection : Token::Panel));
    painter.fillRect(kHeaderWidth - 1, row.top, 1, row.height, frame.theme.colour(Token::Line));

    // The name of a tall track stays in view while the track scrolls past.
    const int top = std::min(area.top(), row.bottom() - kHeadingHeight);
    if (track.lanes.size() > 1 || track.counter) {
        paintIcon(painter, frame.theme.icon(frame.state.isCollapsed(track.key) ? "chevron-right" : "chevron-down"), 8,
                  top);
    }
    const bool showsPin = row.isPinned || row.track == frame.hoveredTrack;
    if (showsPin) {
        paintIcon(painter,
                  row.isPinned ? frame.theme.icon("pin-angle-fill", Token::Accent) : frame.theme.icon("pin-angle"),
                  kHeaderWidth - kPinWidth + 4, top);
    }
    const std::size_t hidden = track.lanes.size() - row.laneCount;
    painter.setPen(frame.theme.colour(Token::Text));
    paintName(painter, QRect(26, top, kHeaderWidth - 26 - (showsPin ? kPinWidth : 6), kHeadingHeight - 1),
              toShown(track.name, 200) + (hidden > 0 ? QString(" +%1").arg(hidden) : QString()));
    if (track.counter && row.height > kHeadingHeight) {
        painter.setPen(frame.theme.colour(Token::Muted));
        paintName(painter, QRect(26, top + kLaneHeight, kHeaderWidth - 32, kLaneHeight),
                  "max " + counterText(track, track.counter->greatest()));
    }
}

/// Paints all but the row's lanes, which it adds to `lanes`.
void paintTrack(QPainter& painter, const TimelineFrame& frame, const TrackRow& row, LanePainter& lanePainter,
                std::vector<LaneOnScreen>& lanes)
{
    const TimelineGeometry& geometry = frame.geometry;
    const Track& track = geometry.tracks[row.track];
    const QRect area = geometry.areaOf(row);
    const QRect plot(kHeaderWidth, row.laneTop(0), static_cast<int>(geometry.scale.width),
                     row.height - (2 * kTrackPadding) - 1);
    paintBusy(painter, frame.theme, geometry.scale, plot, track.busy);
    if (track.counter) {
        paintCounter(painter, frame.theme, geometry.scale, plot, track);
    }

    int paintedX = -1;
    for (const auto& [id, slice] : unfinishedOf(geometry.tracks, row.track)) {
        const int x = static_cast<int>(geometry.scale.clampedXOf(geometry.tracks.slices->startNs[slice]));
        if (std::exchange(paintedX, x) != x) {
            lanePainter.paintUnfinished(painter, geometry.scale, row.laneTop(row.laneCount), slice);
        }
    }

    auto lane = static_cast<std::size_t>(std::max(0, area.top() - row.laneTop(0)) / kLaneHeight);
    for (; lane < row.laneCount && row.laneTop(lane) <= area.bottom(); ++lane) {
        lanes.push_back({&track.lanes[lane], row.laneTop(lane), area});
    }
}

} // namespace

void paintTimeline(QPainter& painter, const TimelineFrame& frame, LanePainter& lanes)
{
    const TimelineGeometry& geometry = frame.geometry;
    const QRect whole({}, geometry.size);
    painter.setFont(Theme::captionFont());
    painter.fillRect(whole, frame.theme.colour(Token::Canvas));

    std::vector<LaneOnScreen> onScreen;
    for (const TrackRow& row : geometry.rows.visible()) {
        painter.setClipRect(geometry.areaOf(row));
        painter.fillRect(0, row.bottom() - 1, whole.width(), 1, frame.theme.colour(Token::Raised));
        if (row.track == TrackId::None) {
            paintGroupHeading(painter, frame, row);
        } else {
            paintTrackHeading(painter, frame, row);
            paintTrack(painter, frame, row, lanes, onScreen);
        }
    }
    lanes.paint(painter, geometry.scale, onScreen, frame.matches);

    painter.setClipRect(whole);
    paintRuler(painter, frame); // last, because Qt writes SVG without clipping
    if (geometry.rows.scrollTop() > kRulerHeight) {
        painter.fillRect(0, geometry.rows.scrollTop() - 1, whole.width(), 1, frame.theme.colour(Token::Muted));
    }
    if (geometry.rows.isEmpty()) {
        painter.setPen(frame.theme.colour(Token::Muted));
        painter.drawText(whole, Qt::AlignCenter,
                         geometry.tracks.groups.empty() ? "There is nothing to draw." : "No tracks match the filter.");
    }
    painter.setClipRect(whole.adjusted(kHeaderWidth, 0, 0, 0));
    paintOverlays(painter, frame);
}

} // namespace assay
