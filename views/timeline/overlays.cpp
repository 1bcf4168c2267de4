#include "models/qt_text.h"
#include "views/timeline/timeline_painter.h"

#include <QPainterPath>

namespace assay {

namespace {

/// Points further off screen than this are drawn as if they were there.
constexpr double kFarAway = 4000;

/// What a ruler's times hold for, with the ruler at its top: the whole view, or the rows on screen of one group.
QRect reachOf(const TimelineGeometry& geometry, std::string_view group)
{
    QRect reach;
    for (const TrackRow& row : geometry.rows.visible()) {
        reach |= geometry.tracks.groups[row.group].key == group && (reach.isEmpty() || reach.bottom() + 1 == row.top)
                     ? geometry.areaOf(row)
                     : QRect();
    }
    return geometry.tracks.clock.isPerGroup ? reach : QRect({}, geometry.size);
}

/// Two edges down from the ruler, and a tag on it.
void paintSpan(QPainter& painter, const TimelineFrame& frame, const Mark& mark, const QColor& colour)
{
    const Interval time = mark.time;
    const QRect reach = reachOf(frame.geometry, mark.group);
    const TimeScale& scale = frame.geometry.scale;
    if (reach.isEmpty() || time.clippedTo(scale.view).isNothing()) {
        return;
    }
    for (const Nanoseconds edgeNs : {time.startNs, time.endNs}) {
        if (edgeNs >= scale.view.startNs && edgeNs <= scale.view.endNs) {
            painter.fillRect(QRectF(std::floor(scale.xOf(edgeNs)), reach.top(), 1, reach.height()), colour);
        }
    }
    const double left = scale.clampedXOf(time.startNs);
    const double right = scale.clampedXOf(time.endNs);
    painter.fillRect(QRectF(left, reach.top() + kRulerHeight - 3, right - left, 3), colour);

    const QString tag = (mark.note.empty() ? "" : toShown(mark.note) + " · ") + toQt(formatDuration(time.length()));
    const QString text = painter.fontMetrics().elidedText(tag, Qt::ElideMiddle, 260);
    const double width = painter.fontMetrics().horizontalAdvance(text) + 12;
    const QRectF pill(std::max(scale.left, std::min((left + right - width) / 2, scale.right() - width)),
                      reach.top() + 2, width, kRulerHeight - 5);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawRoundedRect(pill, 4, 4);
    painter.setPen(textOn(colour));
    painter.drawText(pill, Qt::AlignCenter, text);
    painter.restore();
}

void paintRange(QPainter& painter, const TimelineFrame& frame, const TrackRange& range)
{
    const TimelineGeometry& geometry = frame.geometry;
    const double left = geometry.scale.clampedXOf(range.time.startNs);
    const double width = geometry.scale.clampedXOf(range.time.endNs) - left;
    const QColor accent = frame.theme.colour(Token::Accent);
    for (const TrackRow& row : geometry.rows.visible()) {
        if (std::ranges::find(range.tracks, row.track) != range.tracks.end()) {
            const QRect area = geometry.areaOf(row);
            painter.fillRect(QRectF(left, area.top(), width, area.height()), translucent(accent, 0.22F));
        }
    }
    const TrackGroup* group = range.tracks.empty() ? nullptr : geometry.tracks.clockGroupOf(range.tracks.front());
    paintSpan(painter, frame, {range.time, {}, group != nullptr ? group->key : ""}, accent);
}

void paintSelected(QPainter& painter, const TimelineFrame& frame, const QRectF& rect)
{
    const TimelineGeometry& geometry = frame.geometry;
    const std::optional<TrackRow> row = geometry.rows.of(geometry.tracks.slices->track[frame.selected]);
    const QRectF near = rect & QRectF(-kFarAway, rect.top(), geometry.size.width() + (2 * kFarAway), rect.height());
    if (!row || near.isEmpty()) {
        return;
    }
    painter.save();
    painter.setClipRect(geometry.areaOf(*row), Qt::IntersectClip);
    painter.setPen(QPen(frame.theme.colour(Token::Canvas), 1));
    painter.drawRect(near.width() > 6 ? near.adjusted(0.5, 1.5, -1.5, -1.5) : QRectF());
    painter.setPen(QPen(frame.theme.colour(Token::Text), 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
    painter.drawRect(near.adjusted(-1, 0, 0, 0));
    painter.restore();
}

void paintArrow(QPainter& painter, const TimelineFrame& frame, const QRectF& from, const QRectF& to)
{
    const auto nearby = [&](double x, double y) {
        return QPointF(std::clamp(x, -kFarAway, frame.geometry.size.width() + kFarAway),
                       std::clamp(y, -kFarAway, kFarAway));
    };
    const QPointF start = nearby(std::clamp(to.left(), from.left(), from.right()), from.center().y());
    const QPointF tip = nearby(to.left(), to.center().y());
    const QPointF end = tip - QPointF(6, 0);
    const QPointF bend(std::clamp(std::abs(end.x() - start.x()) / 2, 20.0, 80.0), 0);
    QPainterPath curve(start);
    curve.cubicTo(start + bend, end - bend, end);

    const QColor colour = frame.theme.colour(Token::Text);
    painter.strokePath(curve, QPen(translucent(frame.theme.colour(Token::Canvas), 0.7F), 3.5));
    painter.strokePath(curve, QPen(colour, 1.5));
    painter.setPen(frame.theme.colour(Token::Canvas));
    painter.setBrush(colour);
    painter.drawEllipse(start, 3, 3);
    painter.drawPolygon(QPolygonF({tip, tip + QPointF(-9, -5), tip + QPointF(-9, 5)}));
}

} // namespace

void paintOverlays(QPainter& painter, const TimelineFrame& frame)
{
    for (const Mark& mark : frame.state.stored().marks) {
        paintSpan(painter, frame, mark, frame.theme.colour(Token::Ok));
    }
    if (const std::optional<Mark>& scratch = frame.state.scratchMark()) {
        paintSpan(painter, frame, *scratch, frame.theme.colour(Token::Muted));
    }
    if (frame.range != nullptr) {
        paintRange(painter, frame, *frame.range);
    }
    if (const std::optional<QRectF> selected = frame.geometry.rectOf(frame.selected)) {
        paintSelected(painter, frame, *selected);
    }

    painter.setClipRect(QRect({}, frame.geometry.size).adjusted(kHeaderWidth, kRulerHeight, 0, 0));
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Flow flow : frame.arrows) {
        const std::optional<QRectF> from = frame.geometry.rectOf(flow.from);
        const std::optional<QRectF> to = frame.geometry.rectOf(flow.to);
        if (from && to) {
            paintArrow(painter, frame, *from, *to);
        }
    }
}

} // namespace assay
