// The sheets `coll_analysis` and `nccl_summary_long`: collective kernels, by rank and by what they were asked to do.
#pragma once

#include "analysis/core/stats.h"
#include "analysis/trace/gpu/collective_calls.h"
#include "analysis/trace/gpu/scope.h"

namespace assay::trace {

inline constexpr auto kUnrecorded = "The trace does not record this";

/// The calls of one rank that have one signature.
struct CollectiveTotal {
    std::int64_t rank = 0;
    std::uint32_t signature = 0;
    EventId longest = EventId::None;
    Nanoseconds totalNs = 0;
    Stats stats;
};

struct TimedCollective {
    CollectiveCall call;
    Nanoseconds durationNs = 0;
};

void addCollectiveTotals(std::int64_t rank, std::span<const TimedCollective> calls,
                         std::vector<CollectiveTotal>& totals);

/// What a group without a name is called. Older traces name none; if one stream carries all the collectives of each
/// rank, they are taken for one group.
[[nodiscard]] constexpr std::string_view unnamedGroup(bool isOneGroup)
{
    return isOneGroup ? "all" : "Unknown_Group";
}
[[nodiscard]] bool isOneGroup(const CollectiveSignatures& ofOneRank);

[[nodiscard]] Heading headingOf(CollectiveField field);

/// Sorts the totals. Further columns can be added.
[[nodiscard]] TableBuilder<CollectiveTotal>
tabulateTotals(std::vector<CollectiveTotal> totals, const std::shared_ptr<const CollectiveSignatures>& signatures,
               bool isOneGroup);

[[nodiscard]] Table collectivesTable(const AnalysisPtr& analysis, const Scope& scope);

} // namespace assay::trace
