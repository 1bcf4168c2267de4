// The steps of merge(), in order.
#pragma once

#include "analysis/trace/ranks/cluster.h"

namespace assay::trace::ranks {

struct Numbered {
    std::int64_t number = 0;
    FileSummary* file = nullptr;
    RankSummary* summary = nullptr;
};

/// Decides which rank each summary is, and says what is missing, repeated or unreadable. By number.
[[nodiscard]] std::vector<Numbered> numberRanks(std::span<FileSummary> summaries, bool isFolder, Cluster& cluster);

/// Fills in the matches. The n-th call of a group on one rank is the n-th on the others.
void matchCalls(Cluster& cluster);

/// Estimates each rank's offset from the ends of the synchronising collectives.
void alignClocks(Cluster& cluster);

} // namespace assay::trace::ranks
