// The one selection that the timeline, tables and charts of a document share: a slice, a range of time on some
// tracks, or both.
#pragma once

#include "analysis/core/tracks/range_summary.h"

#include <QObject>

namespace assay {

class Selection : public QObject {
    Q_OBJECT

public:
    [[nodiscard]] SliceId slice() const { return m_slice; }
    [[nodiscard]] const std::optional<TrackRange>& range() const { return m_range; }
    /// To and from the slice. They arrive a moment after it is selected.
    [[nodiscard]] const std::vector<Flow>& arrows() const { return m_arrows; }

    /// Keeps the range, so that one can go through what is in it.
    void select(SliceId slice);
    /// Selects the slice in place of everything else, as the subject of what follows.
    void pick(SliceId slice);
    void selectRange(TrackRange range);
    void clear();
    void setArrows(std::vector<Flow> arrows);

    /// Selects the slice and asks for it, or for `time` on its track, to be brought on screen.
    void reveal(SliceId slice, std::optional<Interval> time = {});

Q_SIGNALS:
    void sliceChanged();
    void rangeChanged();
    void arrowsChanged();
    void picked(assay::SliceId slice);
    void cleared();
    void revealRequested(std::optional<assay::Interval> time);

private:
    void setRange(std::optional<TrackRange> range);

    SliceId m_slice = SliceId::None;
    std::optional<TrackRange> m_range;
    std::vector<Flow> m_arrows;
};

} // namespace assay
