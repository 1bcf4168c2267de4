#include "analysis/ppu/joint/overlap.h"

namespace assay::ppu {

void SiteRanges::add(Interval range)
{
    m_latestEndNs.push_back(m_ranges.empty() ? range.endNs : std::max(range.endNs, m_latestEndNs.back()));
    m_ranges.push_back(range);
}

Overlap SiteRanges::overlapWith(Interval window, double leastNs, double mostNs) const
{
    // Of the ranges that start before the window ends, does any end after it starts?
    const auto meets = [&](double startShiftNs, double endShiftNs) {
        const auto late = std::ranges::partition_point(m_ranges, [&](Interval range) {
            return static_cast<double>(range.startNs) + startShiftNs < static_cast<double>(window.endNs);
        });
        const auto count = static_cast<std::size_t>(late - m_ranges.begin());
        return count > 0 &&
               static_cast<double>(window.startNs) < static_cast<double>(m_latestEndNs[count - 1]) + endShiftNs;
    };
    if (meets(mostNs, leastNs)) {
        return Overlap::Guaranteed;
    }
    return meets(leastNs, mostNs) ? Overlap::Possible : Overlap::None;
}

} // namespace assay::ppu
