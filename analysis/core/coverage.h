// The union of a set of intervals. Overlaps count once and touching intervals merge.
// How much of any range is covered is answered in O(log n), from running totals.
#pragma once

#include "analysis/core/column.h"
#include "analysis/core/interval.h"

#include <vector>

namespace assay {

class Coverage {
public:
    Coverage() { m_coveredBeforeNs.push(0); }

    /// Intervals must be added in order of their starts. Empty ones add nothing.
    void add(Interval interval);

    [[nodiscard]] Nanoseconds totalNs() const { return m_coveredBeforeNs.back(); }
    [[nodiscard]] Nanoseconds within(Interval range) const;
    /// Covered time before `timeNs`.
    [[nodiscard]] Nanoseconds before(Nanoseconds timeNs) const;
    /// The uncovered parts of `range`, in order.
    [[nodiscard]] std::vector<Interval> gaps(Interval range) const;

private:
    [[nodiscard]] Interval run(std::size_t index) const;
    [[nodiscard]] std::size_t runsStartedBy(Nanoseconds timeNs) const;

    Column<Nanoseconds> m_startNs;
    Column<Nanoseconds> m_coveredBeforeNs; ///< one more than there are runs
};

} // namespace assay
