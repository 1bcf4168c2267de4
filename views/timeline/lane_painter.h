// Paints lanes of slices. The cost follows pixels, not slices: the index folds what is too small to see, neighbours
// of one colour are filled together, and labels are laid out once and kept.
#pragma once

#include "analysis/core/tracks/matches.h"
#include "views/theme.h"
#include "views/timeline/time_scale.h"

#include <QPainter>
#include <QStaticText>

#include <unordered_map>

namespace assay {

struct LaneOnScreen {
    const Lane* lane = nullptr;
    int top = 0;
    QRect clip;
};

class LanePainter {
public:
    LanePainter(const Theme& theme, const Tracks& tracks);

    /// With `matches`, all other slices are dimmed.
    void paint(QPainter& painter, const TimeScale& scale, std::span<const LaneOnScreen> lanes, const Matches* matches);
    /// Hatched, from its start to the right edge.
    void paintUnfinished(QPainter& painter, const TimeScale& scale, int top, SliceId slice);

private:
    /// Neighbouring names differ a little in shade, so that their slices can be told apart.
    static constexpr std::size_t kShades = 4;

    struct Ink {
        QColor fill;
        QColor text;
    };

    void mixInks();
    [[nodiscard]] const Ink& inkOf(SliceId slice, const Matches* matches) const;
    void paintLane(QPainter& painter, const TimeScale& scale, int top, std::span<const Block> blocks,
                   const Matches* matches);
    void paintLabel(QPainter& painter, const QRectF& rect, SliceId slice, const QColor& colour);

    const Theme& m_theme;
    const Tracks& m_tracks;
    std::vector<Ink> m_inks; ///< by series and shade; the last shade is the dimmed one
    std::vector<std::vector<Block>> m_blocks;
    std::unordered_map<std::uint64_t, QStaticText> m_labels; ///< by name and width
};

} // namespace assay
