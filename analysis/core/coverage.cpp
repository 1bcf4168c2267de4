#include "analysis/core/coverage.h"

namespace assay {

void Coverage::add(Interval interval)
{
    if (interval.length() == 0) {
        return;
    }
    if (!m_startNs.empty()) {
        const Interval last = run(m_startNs.size() - 1);
        assert(interval.startNs >= last.startNs);
        if (interval.startNs <= last.endNs) {
            m_coveredBeforeNs.back() += std::max<Nanoseconds>(0, interval.endNs - last.endNs);
            return;
        }
    }
    m_startNs.push(interval.startNs);
    m_coveredBeforeNs.push(totalNs() + interval.length());
}

Nanoseconds Coverage::within(Interval range) const
{
    return range.isNothing() ? 0 : before(range.endNs) - before(range.startNs);
}

Nanoseconds Coverage::before(Nanoseconds timeNs) const
{
    const std::size_t started = runsStartedBy(timeNs);
    if (started == 0) {
        return 0;
    }
    const Interval last = run(started - 1);
    return m_coveredBeforeNs[started - 1] + (std::min(timeNs, last.endNs) - last.startNs);
}

std::vector<Interval> Coverage::gaps(Interval range) const
{
    std::vector<Interval> gaps;
    std::size_t next = runsStartedBy(range.startNs);
    Nanoseconds fromNs = next == 0 ? range.startNs : std::max(range.startNs, run(next - 1).endNs);
    for (; next < m_startNs.size() && m_startNs[next] < range.endNs; ++next) {
        gaps.push_back({fromNs, m_startNs[next]});
        fromNs = run(next).endNs;
    }
    if (fromNs < range.endNs) {
        gaps.push_back({fromNs, range.endNs});
    }
    return gaps;
}

Interval Coverage::run(std::size_t index) const
{
    return {m_startNs[index], m_startNs[index] + (m_coveredBeforeNs[index + 1] - m_coveredBeforeNs[index])};
}

std::size_t Coverage::runsStartedBy(Nanoseconds timeNs) const
{
    return static_cast<std::size_t>(std::ranges::upper_bound(m_startNs, timeNs) - m_startNs.begin());
}

} // namespace assay
