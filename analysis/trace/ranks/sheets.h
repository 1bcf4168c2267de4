// The sheets of a cluster. Times are as recorded, in µs after the earliest collective; the estimated clock offsets, and
// the waits that follow from them, are further columns.
#pragma once

#include "analysis/trace/ranks/study.h"

namespace assay::trace::ranks {

/// A call of the cluster, or null.
using CallOfRow = std::function<const Call*(std::size_t row)>;

struct RankSheet {
    Sheet sheet;
    std::string title;
    CallOfRow callOf; ///< may be absent
};

/// In a fixed order, and perhaps without rows.
[[nodiscard]] std::vector<RankSheet> sheetsOf(const Study& study);

/// A row for each of Cluster::ranks.
[[nodiscard]] Table breakdownTable(const ClusterPtr& cluster);

/// `nccl_all2allv`, `nccl_summary_all2allv` and `nccl_all2allv_heatmap`.
[[nodiscard]] std::vector<RankSheet> allToAllSheets(const ClusterPtr& cluster);

/// A CSV file for each sheet that has rows. Those of an earlier run are replaced or removed, and no trace is.
[[nodiscard]] Result<std::vector<std::filesystem::path>> writeSheets(const Cluster& cluster, std::span<const RankSheet> sheets, const std::filesystem::path& folder,
                                                                     const Progress& progress = {});

} // namespace assay::trace::ranks
