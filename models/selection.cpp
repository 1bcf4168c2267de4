#include "models/selection.h"

namespace assay {

void Selection::select(SliceId slice)
{
    if (std::exchange(m_slice, slice) != slice) {
        m_arrows.clear();
        Q_EMIT sliceChanged();
    }
}

void Selection::pick(SliceId slice)
{
    setRange({});
    select(slice);
    Q_EMIT picked(slice);
}

void Selection::selectRange(TrackRange range)
{
    select(SliceId::None);
    setRange(std::move(range));
}

void Selection::clear()
{
    setRange({});
    select(SliceId::None);
    Q_EMIT cleared();
}

void Selection::setArrows(std::vector<Flow> arrows)
{
    m_arrows = std::move(arrows);
    Q_EMIT arrowsChanged();
}

void Selection::reveal(SliceId slice, std::optional<Interval> time)
{
    select(slice);
    Q_EMIT revealRequested(time);
}

void Selection::setRange(std::optional<TrackRange> range)
{
    if (range != m_range) {
        m_range = std::move(range);
        Q_EMIT rangeChanged();
    }
}

} // namespace assay
