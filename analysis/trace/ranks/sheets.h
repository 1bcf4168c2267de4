// The sheets of a cluster. Times are as recorded, in µs after the earliest collective; the estimated clock offsets, and
// the waits that follow from them, are further columns.
#pragma once

#include "analysis/trace/ranks/study.h"

namespace assay::trace::ranks {

struct RankEvent {
    std::size_t rank = 0;
    EventId event = EventId::None;
};

[[nodiscard]] inline RankEvent leadTo(const Call& call)
{
    return {call.rank, call.call.event};
}

struct RankSheet {
    Sheet sheet;
    std::string title;
    std::function<RankEvent(std::size_t row)> leadOf; ///< may be absent
};

/// In a fixed order, and perhaps without rows.
[[nodiscard]] std::vector<RankSheet> sheetsOf(const Study& study);

/// A row for each of Cluster::ranks.
[[nodiscard]] Table breakdownTable(const ClusterPtr& cluster);

/// `nccl_all2allv`, `nccl_summary_all2allv` and `nccl_all2allv_heatmap`.
[[nodiscard]] std::vector<RankSheet> allToAllSheets(const ClusterPtr& cluster);

/// A CSV file for each sheet that has rows. Those of an earlier run are replaced or removed, and no trace is.
[[nodiscard]] Result<std::vector<std::filesystem::path>> writeSheets(const Cluster& cluster,
                                                                     std::span<const RankSheet> sheets,
                                                                     const std::filesystem::path& folder,
                                                                     const Progress& progress = {});

} // namespace assay::trace::ranks
