// The sheet `kernel_summary`, and the calls behind each of its rows.
#pragma once

#include "analysis/core/duration_stats.h"
#include "analysis/core/figure.h"
#include "analysis/core/table.h"
#include "analysis/trace/gpu/kernel_groups.h"
#include "analysis/trace/gpu/scope.h"

namespace assay::trace {

struct KernelRow {
    KernelGroupId group = KernelGroupId::None;
    DurationStats stats;
    Nanoseconds inWindowNs = 0;
    Nanoseconds windowNs = 0; ///< of its device
    std::int64_t suspectCount = 0;
    EventId longest = EventId::None;
};

struct KernelSummary {
    std::shared_ptr<const std::vector<KernelRow>> rows; ///< the largest total first, as in the table
    DurationStats all;
    Table table;
};

/// Kernels of every kind count, collectives and unlinked ones too. `Device` is a further column where there are
/// several, and `Suspect durations` where there are any.
[[nodiscard]] KernelSummary summarizeKernels(const KernelGroupsPtr& groups, const Scope& scope);

struct KernelCalls {
    Table table; ///< in time order
    Figure histogram;
};

[[nodiscard]] KernelCalls listKernelCalls(const KernelGroupsPtr& groups, const Scope& scope, KernelGroupId group);

} // namespace assay::trace
