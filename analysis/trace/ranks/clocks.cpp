// No rank can leave an all-reduce before the last has joined it, so all leave at nearly the same moment. The offset of
// a rank's clock is therefore the median distance of its ends from the others'. Drift is not modelled.
#include "analysis/trace/ranks/merge_steps.h"

#include <tbb/parallel_for.h>

namespace assay::trace::ranks {

namespace {

/// Below this, an offset cannot be told from the time that data takes to arrive.
constexpr Nanoseconds kLeastDisagreementNs = 20 * kMicrosecond;
constexpr Nanoseconds kResidualsInDisagreement = 4;

/// The lower one, of an even number.
Nanoseconds medianOf(std::vector<Nanoseconds>& values)
{
    const auto middle = values.begin() + ((std::ssize(values) - 1) / 2);
    std::ranges::nth_element(values, middle);
    return *middle;
}

class Aligner {
public:
    explicit Aligner(Cluster& cluster)
        : m_cluster(cluster)
        , m_endsNs(cluster.matches.size())
        , m_anchors(cluster.ranks.size(), kNoRow)
    {
    }

    void run()
    {
        Alignment& alignment = m_cluster.alignment;
        for (std::size_t anchor = 0; anchor < m_cluster.ranks.size(); ++anchor) {
            Rank& rank = m_cluster.ranks[anchor];
            if (!rank.offsetNs &&
                std::ranges::any_of(m_cluster.callsOf(rank), [&](const Call& call) { return ties(call); })) {
                rank.offsetNs = 0;
                spreadFrom(anchor);
                ++alignment.islandCount;
            }
        }
        refine();
        measure();
    }

private:
    [[nodiscard]] bool ties(const Call& call) const
    {
        const Match* match = m_cluster.synchronisedMatchOf(call);
        return match != nullptr && match->memberCount > 1;
    }

    /// From the ranks whose offsets are known.
    void placeEnd(std::size_t match)
    {
        std::vector<Nanoseconds> endsNs;
        for (const std::uint32_t member : m_cluster.membersOf(m_cluster.matches[match])) {
            if (const Call& call = m_cluster.calls[member]; m_cluster.ranks[call.rank].offsetNs && ties(call)) {
                endsNs.push_back(m_cluster.corrected(call, call.endNs()));
            }
        }
        m_endsNs[match] = endsNs.empty() ? std::nullopt : std::optional(medianOf(endsNs));
    }

    /// How much later than the others it recorded each end that is placed.
    [[nodiscard]] std::vector<Nanoseconds> lagsOf(const Rank& rank) const
    {
        std::vector<Nanoseconds> lagsNs;
        for (const Call& call : m_cluster.callsOf(rank)) {
            if (const std::optional<Nanoseconds> endNs = ties(call) ? m_endsNs[call.match] : std::nullopt) {
                lagsNs.push_back(Cluster::bounded(Cluster::bounded(call.endNs()) - *endNs));
            }
        }
        return lagsNs;
    }

    void placeRank(Rank& rank) const
    {
        if (std::vector<Nanoseconds> lagsNs = lagsOf(rank); !lagsNs.empty()) {
            rank.offsetNs = medianOf(lagsNs);
        }
    }

    /// Reaches the ranks that share a collective with one that is placed, level by level.
    void spreadFrom(std::size_t anchor)
    {
        m_anchors[anchor] = anchor;
        for (std::vector<std::size_t> level{anchor}; !level.empty();) {
            std::vector<std::size_t> next;
            for (const std::size_t rank : level) {
                reachFrom(m_cluster.ranks[rank], anchor, next);
            }
            std::ranges::for_each(next, [this](std::size_t rank) { placeRank(m_cluster.ranks[rank]); });
            level = std::move(next);
        }
    }

    void reachFrom(const Rank& rank, std::size_t anchor, std::vector<std::size_t>& reached)
    {
        for (const Call& call : m_cluster.callsOf(rank)) {
            if (!ties(call) || m_endsNs[call.match]) {
                continue;
            }
            placeEnd(call.match);
            for (const std::uint32_t member : m_cluster.membersOf(m_cluster.matches[call.match])) {
                if (const std::size_t other = m_cluster.calls[member].rank;
                    std::exchange(m_anchors[other], anchor) != anchor) {
                    reached.push_back(other);
                }
            }
        }
    }

    /// Once more against all the others, so that the anchor's own noise is not in every offset.
    void refine()
    {
        std::vector<Rank>& ranks = m_cluster.ranks;
        tbb::parallel_for(std::size_t{0}, m_endsNs.size(), [this](std::size_t match) { placeEnd(match); });
        tbb::parallel_for(std::size_t{0}, ranks.size(), [&](std::size_t rank) { placeRank(ranks[rank]); });
        // An anchor is the first of its island, so going backwards leaves it for last.
        for (std::size_t rank = ranks.size(); rank-- > 0;) {
            if (std::optional<Nanoseconds>& offsetNs = ranks[rank].offsetNs) {
                offsetNs = Cluster::bounded(*offsetNs - ranks[m_anchors[rank]].offsetNs.value_or(0));
            }
        }
        tbb::parallel_for(std::size_t{0}, m_endsNs.size(), [this](std::size_t match) { placeEnd(match); });
    }

    void measure()
    {
        Alignment& alignment = m_cluster.alignment;
        Interval offsets{0, 0};
        std::vector<Nanoseconds> residualsNs;
        for (const Rank& rank : m_cluster.ranks) {
            const Nanoseconds offsetNs = rank.offsetNs.value_or(0);
            offsets.include({offsetNs, offsetNs});
            for (const Nanoseconds lagNs : lagsOf(rank)) {
                residualsNs.push_back(std::abs(lagNs - offsetNs));
            }
        }
        alignment.matchCount =
            m_endsNs.size() - static_cast<std::size_t>(std::ranges::count(m_endsNs, std::optional<Nanoseconds>()));
        alignment.spreadNs = offsets.length();
        if (!residualsNs.empty()) {
            // Of two ranks, one is the median itself, so half of all residuals can be 0.
            const auto typical = residualsNs.begin() + (std::ssize(residualsNs) * 3 / 4);
            std::ranges::nth_element(residualsNs, typical);
            alignment.residualNs = *typical;
        }
        const bool isOneClock = m_cluster.ranks.front().file == m_cluster.ranks.back().file;
        alignment.clocksDisagree = !isOneClock && alignment.spreadNs > kLeastDisagreementNs &&
                                   alignment.spreadNs / kResidualsInDisagreement > alignment.residualNs;
    }

    Cluster& m_cluster;
    std::vector<std::optional<Nanoseconds>> m_endsNs; ///< of each match, on the common clock
    std::vector<std::size_t> m_anchors;               ///< of each rank, once it is reached
};

} // namespace

void alignClocks(Cluster& cluster)
{
    Aligner(cluster).run();
}

} // namespace assay::trace::ranks
