// What a rank was doing while others waited for it. This needs its events, so it is worked out for one rank at a time.
#pragma once

#include "analysis/trace/ranks/cluster.h"

namespace assay::trace::ranks {

struct Occupation {
    std::string name;
    Series series = Series::Idle; ///< Idle if the GPU was, and the name is the host's
    Nanoseconds timeNs = 0;
    EventId longest = EventId::None;
    Nanoseconds longestNs = 0;
};

struct Lateness {
    std::size_t rank = 0;
    /// From the first rank's arrival to its own, at the collectives where it came last.
    Nanoseconds totalNs = 0;
    std::vector<Occupation> occupations; ///< they add up to that; the largest first
};

/// `analysis` is of that rank's file.
[[nodiscard]] Lateness explainLateness(const Cluster& cluster, std::size_t rank, const TraceAnalysis& analysis);

[[nodiscard]] Table tableOf(const Lateness& lateness);
/// "ran gemm", or "left its GPU idle while the host was in dataloader".
[[nodiscard]] std::string describe(const Occupation& occupation);

} // namespace assay::trace::ranks
