// The pictures of a cluster, as plain data. They need only the summaries.
#pragma once

#include "analysis/core/figure.h"
#include "analysis/core/matrix.h"
#include "analysis/trace/ranks/cluster.h"

namespace assay::trace::ranks {

enum class HeatOf : std::uint8_t { Communication, Computation, Idle };

inline constexpr std::size_t kHeatColumns = 96;

/// A row for each rank and a column for each stretch of the common axis, with the share of that time in percent.
[[nodiscard]] Matrix heatMap(const ClusterPtr& cluster, HeatOf measure);
[[nodiscard]] Interval timeOfHeatColumn(const Cluster& cluster, std::size_t column);

struct RankBars {
    Figure figure;
    std::vector<std::size_t> ranks; ///< of each bar
};

/// Of many ranks, only those with the least and the most exposed communication.
[[nodiscard]] RankBars breakdownBars(const Cluster& cluster);

/// The median bus bandwidth of each kind of collective, group size and message size, with its range. A point's id is
/// the match with that median.
[[nodiscard]] Figure bandwidthFigure(const Cluster& cluster);

} // namespace assay::trace::ranks
