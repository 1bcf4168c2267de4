// The sheet `idle_gaps`: when a device had nothing to do, and what the host was doing meanwhile.
#pragma once

#include "analysis/core/table.h"
#include "analysis/trace/gpu/scope.h"

namespace assay::trace {

inline constexpr std::size_t kListedGaps = 10'000;

struct IdleGap {
    Interval span;
    StringId device = StringId::None;
    EventId next = EventId::None; ///< the GPU event that ends it
    /// On the thread that launched `next`, the innermost slice that lasts for at least half of the gap, or failing that
    /// the one that shares the most time with it.
    EventId hostActivity = EventId::None;
};

struct IdleGaps {
    std::shared_ptr<const std::vector<IdleGap>> longest; ///< at most kListedGaps, longest first, as in the table
    std::size_t count = 0;
    Nanoseconds totalNs = 0;
    Table table;
};

[[nodiscard]] IdleGaps findIdleGaps(const AnalysisPtr& analysis, const Scope& scope);

/// "Idle for 4 ms in 12 gaps", and how many are listed if not all.
[[nodiscard]] std::string describe(const IdleGaps& gaps);

} // namespace assay::trace
