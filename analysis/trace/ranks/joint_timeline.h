// Some ranks on one timeline, each moved to the cluster's common axis.
#pragma once

#include "analysis/trace/inspect.h"
#include "analysis/trace/ranks/cluster.h"

namespace assay::trace::ranks {

struct LoadedRank {
    std::size_t rank = 0; ///< in Cluster::ranks
    AnalysisPtr analysis;
};

class JointTimeline {
public:
    static constexpr std::size_t kMostRanks = 16;

    /// The GPUs of all come first, so that they can be compared, and then the hosts.
    JointTimeline(ClusterPtr cluster, std::vector<LoadedRank> ranks);

    [[nodiscard]] const std::shared_ptr<const Tracks>& tracks() const { return m_tracks; }
    [[nodiscard]] const std::vector<LoadedRank>& ranks() const { return m_ranks; }
    /// None unless that rank is here.
    [[nodiscard]] SliceId sliceOf(std::size_t rank, EventId event) const;
    /// Its place in ranks(), and its event there.
    [[nodiscard]] std::pair<std::size_t, EventId> sourceOf(SliceId slice) const;

    /// Its span; for a collective, from the first arrival of any rank.
    [[nodiscard]] Interval timeAround(SliceId slice) const;
    /// A collective also links to the same one on the other ranks.
    [[nodiscard]] Inspection inspect(SliceId slice) const;
    [[nodiscard]] Result<Matches> search(std::string_view text, const Progress& progress) const;

private:
    [[nodiscard]] SliceId moved(std::size_t place, EventId event) const;
    void addSlices(std::size_t place, Slices& slices, Tracks& tracks) const;
    void addTracks(std::size_t place, Tracks& tracks, std::vector<TrackGroup>& hosts) const;
    /// Null unless it is a collective that was matched.
    [[nodiscard]] const Call* matchedCallOf(SliceId slice) const;
    [[nodiscard]] DetailSection peersOf(const Call& own) const;

    ClusterPtr m_cluster;
    std::vector<LoadedRank> m_ranks;
    std::vector<std::size_t> m_firstSlices{0};
    std::vector<std::size_t> m_firstTracks{0};
    std::shared_ptr<const Tracks> m_tracks;
};

} // namespace assay::trace::ranks
