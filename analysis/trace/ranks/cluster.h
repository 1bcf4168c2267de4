// The ranks of one run, with their collectives matched. It is a pure function of the files' summaries, in their order.
#pragma once

#include "analysis/trace/ranks/summary.h"

namespace assay::trace::ranks {

/// What the name of a collective says of its traffic. All but the last two end on every rank at nearly the same time.
enum class Pattern : std::uint8_t { AllReduce, ReduceScatter, AllGather, AllToAll, Unnamed, AllToAllV, Other };

/// How long a rank waited for the others, over the synchronising collectives.
struct Waits {
    double totalNs = 0;
    std::int64_t lastCount = 0;
    std::int64_t firstCount = 0;
};

struct Rank {
    std::int64_t number = 0;
    std::filesystem::path file;
    std::string identity;
    std::string host;
    RankFacts facts;
    Column<Shares> profile;
    std::uint32_t firstCall = 0;
    std::uint32_t callCount = 0;

    std::int64_t synchronisedCount = 0;
    /// By how much its waits are scaled to rank it, since a damaged rank lacks some.
    double waitScale = 1;
    Waits recorded;
    Waits corrected;
    /// How far its clock is ahead of the first rank's that it is tied to. Nothing if it shares no collective.
    std::optional<Nanoseconds> offsetNs;
};

struct Call {
    Nanoseconds startNs = 0; ///< as recorded, after the earliest of the cluster
    Nanoseconds durationNs = 0;
    CollectiveCall call;
    std::uint32_t rank = 0; ///< its place in Cluster::ranks
    std::uint32_t group = 0;
    std::uint32_t indexInGroup = 0;
    std::uint32_t match = kNoRow;

    [[nodiscard]] Nanoseconds endNs() const { return saturatingAdd(startNs, durationNs); }
};

/// One collective, as the ranks saw it.
struct Match {
    Pattern pattern = Pattern::Other;
    std::uint32_t firstMember = 0;
    std::uint32_t memberCount = 0;
    Nanoseconds latencyNs = kLatest; ///< the shortest duration
    Interval starts = Interval::nothing();
    Interval ends = Interval::nothing();
    Interval correctedStarts = Interval::nothing();

    [[nodiscard]] bool synchronises() const { return pattern < Pattern::AllToAllV; }
};

struct Alignment {
    std::size_t matchCount = 0;  ///< that the offsets rest on
    Nanoseconds spreadNs = 0;    ///< between the clocks furthest apart
    Nanoseconds residualNs = 0;  ///< how far an end typically lies from the others', once corrected
    std::size_t islandCount = 0; ///< sets of ranks that share no collective with each other
    bool clocksDisagree = false;
};

struct Cluster {
    std::vector<Rank> ranks;                  ///< by number
    std::vector<std::filesystem::path> files; ///< all that were given
    std::uint64_t bytes = 0;
    std::optional<std::int64_t> gpusPerNode;
    std::int64_t missingCount = 0;
    std::vector<Diagnostic> problems;

    CollectiveSignatures signatures;
    bool isOneGroup = false;
    StringList groupNames;
    Nanoseconds originNs = 0; ///< the absolute time of the earliest collective
    Column<Call> calls;       ///< by rank, and then in time order
    std::vector<Match> matches;
    Column<std::uint32_t> members; ///< the calls of each match, by rank
    std::size_t synchronisedCount = 0;

    Alignment alignment;
    /// The rank that waited least: by corrected times if the clocks disagree. Nothing without matched collectives.
    std::optional<std::size_t> straggler;

    [[nodiscard]] std::span<const Call> callsOf(const Rank& rank) const
    {
        return {calls.data() + rank.firstCall, rank.callCount};
    }
    [[nodiscard]] std::span<const std::uint32_t> membersOf(const Match& match) const
    {
        return {members.data() + match.firstMember, match.memberCount};
    }
    [[nodiscard]] const Call& firstOf(const Match& match) const { return calls[members[match.firstMember]]; }
    /// That of the rank which the others waited for.
    [[nodiscard]] const Call& shortestOf(const Match& match) const
    {
        return calls[std::ranges::min(membersOf(match), {},
                                      [this](std::uint32_t call) { return calls[call].durationNs; })];
    }
    /// Null unless the call is a part of a synchronising collective.
    [[nodiscard]] const Match* synchronisedMatchOf(const Call& call) const
    {
        return call.match != kNoRow && matches[call.match].synchronises() ? &matches[call.match] : nullptr;
    }
    [[nodiscard]] Nanoseconds corrected(const Call& call, Nanoseconds timeNs) const
    {
        return bounded(saturatingAdd(timeNs, -ranks[call.rank].offsetNs.value_or(0)));
    }
    /// The waits that the straggler is named by.
    [[nodiscard]] const Waits& waitsOf(const Rank& rank) const
    {
        return alignment.clocksDisagree ? rank.corrected : rank.recorded;
    }
    /// Likewise, by corrected times only if the clocks disagree.
    [[nodiscard]] Nanoseconds arrivalOf(const Call& call) const
    {
        return alignment.clocksDisagree ? corrected(call, call.startNs) : call.startNs;
    }
    [[nodiscard]] Interval arrivalsOf(const Match& match) const
    {
        return alignment.clocksDisagree ? match.correctedStarts : match.starts;
    }
    /// What to add to a time of the rank's trace to put it on the common axis.
    [[nodiscard]] Nanoseconds shiftOf(const Rank& rank) const
    {
        return bounded(bounded(rank.facts.baseTimeNs) - originNs) -
               (alignment.clocksDisagree ? rank.offsetNs.value_or(0) : 0);
    }
    /// Of a rank's GPU work, and of all, on that axis.
    [[nodiscard]] Interval windowOf(const Rank& rank) const;
    [[nodiscard]] Interval window() const;
    [[nodiscard]] std::string idOf(const Call& call) const;

    /// Keeps a time where the difference of two cannot overflow: within 126 years.
    [[nodiscard]] static constexpr Nanoseconds bounded(Nanoseconds timeNs)
    {
        constexpr Nanoseconds kBoundNs = 4'000'000'000 * kSecond;
        return std::clamp(timeNs, -kBoundNs, kBoundNs);
    }
};

using ClusterPtr = std::shared_ptr<const Cluster>;

struct MergeOptions {
    std::optional<std::int64_t> gpusPerNode; ///< by default, as many as the first file describes
    /// A file that is no trace, and is not named like those that are, is then passed over.
    bool isFolder = false;
};

/// Fails only if no file could be read.
[[nodiscard]] Result<ClusterPtr> merge(std::vector<FileSummary> summaries, const MergeOptions& options);

/// Nothing where the size or the group's is not recorded, or the collective took no time.
struct Bandwidth {
    std::optional<double> fullBytes;
    std::optional<double> algorithm; ///< GB/s
    std::optional<double> bus;
};

[[nodiscard]] Bandwidth bandwidthOf(const Cluster& cluster, const Match& match);

/// "0, 2 to 5, 9", of ascending numbers. A long list ends in "…".
[[nodiscard]] std::string describeNumbers(std::span<const std::int64_t> numbers);

} // namespace assay::trace::ranks
