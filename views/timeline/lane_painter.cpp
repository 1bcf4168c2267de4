#include "views/timeline/lane_painter.h"

#include "models/qt_text.h"
#include "views/timeline/track_rows.h"

#include <tbb/parallel_for.h>

namespace assay {

namespace {

constexpr int kSliceHeight = kLaneHeight - 1;
/// From this width a slice is drawn on its own, with a gap after it.
constexpr double kSeparateFrom = 4;
constexpr int kLabelPadding = 4;
constexpr int kNarrowestLabel = 32;
constexpr int kLabelStep = 8;
/// In less room than this, the start of a name says more than both of its ends.
constexpr int kBothEndsFrom = 112;
constexpr std::size_t kMostLabels = 16384;

} // namespace

LanePainter::LanePainter(const Theme& theme, const Tracks& tracks)
    : m_theme(theme)
    , m_tracks(tracks)
{
}

void LanePainter::paint(QPainter& painter, const TimeScale& scale, std::span<const LaneOnScreen> lanes,
                        const Matches* matches)
{
    mixInks();
    m_blocks.resize(std::max(m_blocks.size(), lanes.size()));
    tbb::parallel_for(std::size_t{0}, lanes.size(), [&](std::size_t index) {
        m_blocks[index].clear();
        lanes[index].lane->collectBlocks(scale.view, scale.bucketNs(), m_blocks[index]);
    });
    for (std::size_t index = 0; index < lanes.size(); ++index) {
        painter.setClipRect(lanes[index].clip);
        paintLane(painter, scale, lanes[index].top, m_blocks[index], matches);
    }
}

void LanePainter::paintUnfinished(QPainter& painter, const TimeScale& scale, int top, SliceId slice)
{
    const double left = scale.clampedXOf(m_tracks.slices->startNs[slice]);
    const QRectF rect(left, top, scale.right() - left, kSliceHeight);
    painter.fillRect(rect, m_theme.colour(Token::Raised));
    painter.fillRect(rect, QBrush(m_theme.colour(Token::Line), Qt::BDiagPattern));
    paintLabel(painter, rect, slice, m_theme.colour(Token::Text));
}

void LanePainter::mixInks()
{
    const QColor canvas = m_theme.colour(Token::Canvas);
    m_inks.clear();
    for (std::size_t series = 0; series <= static_cast<std::size_t>(Series::Idle); ++series) {
        const QColor base = m_theme.colour(static_cast<Series>(series));
        for (std::size_t shade = 0; shade < kShades; ++shade) {
            const QColor fill = blend(base, canvas, 0.075F * static_cast<float>(shade));
            m_inks.push_back({fill, textOn(fill)});
        }
        m_inks.push_back({blend(base, canvas, 0.82F), m_theme.colour(Token::Muted)});
    }
}

const LanePainter::Ink& LanePainter::inkOf(SliceId slice, const Matches* matches) const
{
    const bool isDimmed = matches != nullptr && !matches->contains(slice);
    const std::size_t shade = isDimmed ? kShades : indexOf(m_tracks.slices->name[slice]) % kShades;
    return m_inks[(static_cast<std::size_t>(m_tracks.series[slice]) * (kShades + 1)) + shade];
}

void LanePainter::paintLane(QPainter& painter, const TimeScale& scale, int top, std::span<const Block> blocks,
                            const Matches* matches)
{
    QRectF run;
    const Ink* runInk = nullptr;
    const auto flush = [&] {
        if (const Ink* ink = std::exchange(runInk, nullptr)) {
            painter.fillRect(run, ink->fill);
        }
    };
    for (const Block& block : blocks) {
        const Ink& ink = inkOf(block.longest, matches);
        const double left = std::min(std::floor(scale.clampedXOf(block.span.startNs)), scale.right() - 1);
        const double right = std::max(left + 1, std::floor(scale.clampedXOf(block.span.endNs)));
        if (right - left >= kSeparateFrom && block.count == 1) {
            flush();
            const QRectF rect(left, top, right - left - 1, kSliceHeight);
            painter.fillRect(rect, ink.fill);
            paintLabel(painter, rect, block.longest, ink.text);
        } else if (&ink == runInk && left <= run.right()) {
            run.setRight(right);
        } else {
            flush();
            run = QRectF(left, top, right - left, kSliceHeight);
            runInk = &ink;
        }
    }
    flush();
}

void LanePainter::paintLabel(QPainter& painter, const QRectF& rect, SliceId slice, const QColor& colour)
{
    const int room = (static_cast<int>(rect.width()) - kLabelPadding - 1) / kLabelStep * kLabelStep;
    if (room < kNarrowestLabel) {
        return;
    }
    if (m_labels.size() > kMostLabels) {
        m_labels.clear();
    }
    const StringId name = m_tracks.slices->name[slice];
    const auto [entry, isNew] =
        m_labels.try_emplace((std::uint64_t{indexOf(name)} << 32) | static_cast<unsigned>(room));
    QStaticText& label = entry->second;
    if (isNew) {
        const std::string_view text = m_tracks.slices->strings[name];
        // No letter is under three pixels wide, so this much of either end is enough to measure.
        const QString candidate = toShown(m_tracks.abbreviate != nullptr ? m_tracks.abbreviate(text) : text,
                                          static_cast<std::size_t>(room * 2 / 3));
        label.setTextFormat(Qt::PlainText);
        label.setText(
            painter.fontMetrics().elidedText(candidate, room < kBothEndsFrom ? Qt::ElideRight : Qt::ElideMiddle, room));
    }
    painter.setPen(colour);
    painter.drawStaticText(QPointF(rect.left() + kLabelPadding, rect.top() + 2), label);
}

} // namespace assay
