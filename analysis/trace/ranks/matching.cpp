#include "analysis/core/partition.h"
#include "analysis/core/text.h"
#include "analysis/trace/ranks/merge_steps.h"

#include <fmt/format.h>

namespace assay::trace::ranks {

namespace {

using enum CollectiveField;

Pattern patternNamed(std::string_view name, bool isOneGroup)
{
    static const std::map<std::string_view, Pattern> kPatterns{
        {"allreduce", Pattern::AllReduce},
        {"allreduce_coalesced", Pattern::AllReduce},
        {"reducescatter", Pattern::ReduceScatter},
        {"_reduce_scatter_base", Pattern::ReduceScatter},
        {"reduce_scatter_tensor_coalesced", Pattern::ReduceScatter},
        {"allgather", Pattern::AllGather},
        {"all_gather", Pattern::AllGather},
        {"_allgather_base", Pattern::AllGather},
        {"all_gather_into_tensor_coalesced", Pattern::AllGather},
        {"allgather_into_tensor_coalesced", Pattern::AllGather},
        {"all_to_all", Pattern::AllToAll},
        {"all_to_allv", Pattern::AllToAllV},
    };
    const auto found = kPatterns.find(name);
    if (found != kPatterns.end()) {
        return found->second;
    }
    return isOneGroup ? Pattern::Unnamed : Pattern::Other;
}

/// The calls of one rank in one group, as places in Cluster::calls.
using Sequence = std::span<const std::uint32_t>;

class Matcher {
public:
    explicit Matcher(Cluster& cluster)
        : m_cluster(cluster)
    {
        StringPool terms;
        GroupKey key;
        for (std::size_t signature = 0; signature < cluster.signatures.fields.size(); ++signature) {
            const Pattern pattern = patternNamed(cluster.signatures.text(signature, Name), cluster.isOneGroup);
            key.add(cluster.isOneGroup ? Pattern::Unnamed : pattern);
            for (const CollectiveField field : {GroupRanks, Name, Type, InCount, OutCount}) {
                if (!cluster.isOneGroup && pattern < Pattern::Unnamed) {
                    key.add(cluster.signatures.fields[signature][static_cast<std::size_t>(field)]);
                }
            }
            m_patterns.push_back(pattern);
            m_terms.push_back(key.takeNumber(terms));
        }
    }

    void run()
    {
        const Column<Call>& calls = m_cluster.calls;
        const Partition sequences(calls.size(),
                                  [&](std::size_t at, GroupKey& key) { key.add(calls[at].group, calls[at].rank); });
        std::vector<std::vector<Sequence>> groups(m_cluster.groupNames.size());
        for (std::size_t index = 0; index < sequences.size(); ++index) {
            const Sequence sequence = sequences[index];
            for (std::uint32_t at = 0; at < sequence.size(); ++at) {
                m_cluster.calls[sequence[at]].indexInGroup = at;
            }
            groups[calls[sequence[0]].group].push_back(sequence);
        }
        m_expectedCounts.resize(m_cluster.ranks.size());
        for (std::vector<Sequence>& group : groups) {
            leaveOutUnsure(group);
            matchGroup(group);
        }
        scaleDamaged();
    }

private:
    [[nodiscard]] const Rank& rankOf(Sequence sequence) const
    {
        return m_cluster.ranks[m_cluster.calls[sequence[0]].rank];
    }
    [[nodiscard]] std::uint32_t termsOf(std::uint32_t call) const
    {
        return m_terms[m_cluster.calls[call].call.signature];
    }
    [[nodiscard]] std::string_view groupOf(Sequence sequence) const
    {
        return m_cluster.groupNames[idAt<StringId>(m_cluster.calls[sequence[0]].group)];
    }

    /// A damaged rank takes part only if its calls are evidently in their places.
    void leaveOutUnsure(std::vector<Sequence>& group)
    {
        const auto trustOf = [&](Sequence each) {
            return std::pair(rankOf(each).facts.damage == Damage::None, each.size());
        };
        const Sequence model = std::ranges::max(group, {}, trustOf);
        std::erase_if(group, [&](Sequence sequence) {
            const Rank& rank = rankOf(sequence);
            const std::size_t shared = std::min(sequence.size(), model.size());
            const auto terms = [this](std::uint32_t call) { return termsOf(call); };
            const bool agrees = std::ranges::equal(sequence.first(shared), model.first(shared), {}, terms, terms);
            if (rank.facts.damage == Damage::None ||
                (agrees && (rank.facts.damage == Damage::Cut || sequence.size() >= model.size()))) {
                return false;
            }
            m_cluster.problems.push_back(
                {"unmatched_rank", Severity::Warning,
                 fmt::format("Rank {} is damaged, and has {} of group {} where rank {} has {}. It is left out of that "
                             "group's matching.",
                             rank.number, countOf(sequence.size(), "collective"), groupOf(sequence),
                             rankOf(model).number, formatCount(model.size())),
                 rank.file.string()});
            return true;
        });
    }

    void matchGroup(std::vector<Sequence>& group)
    {
        const std::vector<Sequence> all = group;
        const std::size_t before = m_cluster.synchronisedCount;
        noteUnequalCounts(group);
        for (std::size_t index = 0; !group.empty(); ++index) {
            leaveOutDissenters(group, index);
            if (!group.empty()) {
                addMatch(group, index);
            }
            std::erase_if(group, [&](Sequence sequence) { return sequence.size() == index + 1; });
        }
        for (const Sequence sequence : all) {
            m_expectedCounts[m_cluster.calls[sequence[0]].rank] += m_cluster.synchronisedCount - before;
        }
    }

    void noteUnequalCounts(std::span<const Sequence> group)
    {
        const std::size_t most = std::ranges::max(group, {}, &Sequence::size).size();
        std::vector<std::int64_t> shorter;
        for (const Sequence sequence : group) {
            if (sequence.size() < most && rankOf(sequence).facts.damage == Damage::None) {
                shorter.push_back(rankOf(sequence).number);
            }
        }
        if (!shorter.empty()) {
            m_cluster.problems.push_back(
                {"unequal_counts", Severity::Warning,
                 fmt::format(
                     "Group {} has {} on some ranks and fewer on {}. They are matched from the first on, which is "
                     "wrong if the profiles began at different collectives.",
                     groupOf(group[0]), countOf(most, "collective"), describeNumbers(shorter))});
        }
    }

    /// From a call that is not the majority's on, a rank's calls are out of step. Without a majority, all are.
    void leaveOutDissenters(std::vector<Sequence>& group, std::size_t index)
    {
        const auto termsAt = [&](Sequence sequence) { return termsOf(sequence[index]); };
        if (std::ranges::count(group, termsAt(group[0]), termsAt) == std::ssize(group)) {
            return;
        }
        std::map<std::uint32_t, std::size_t> votes;
        std::ranges::for_each(group, [&](Sequence sequence) { ++votes[termsAt(sequence)]; });
        const Sequence model = std::ranges::max(group, {}, [&](Sequence sequence) { return votes[termsAt(sequence)]; });
        const auto dissents = [&](Sequence sequence) { return termsAt(sequence) != termsAt(model); };
        const Sequence first = *std::ranges::find_if(group, dissents);
        std::vector<std::int64_t> leftOut;
        std::erase_if(group, [&, hasMajority = 2 * votes[termsAt(model)] > group.size()](Sequence sequence) {
            return (dissents(sequence) || !hasMajority) && (leftOut.push_back(rankOf(sequence).number), true);
        });
        m_cluster.problems.push_back(
            {"rank_mismatch", Severity::Error,
             fmt::format(
                 "Collective {} is {} on rank {}, but {} on rank {}. From there on, the group's matching leaves "
                 "out {} {}.",
                 m_cluster.idOf(m_cluster.calls[first[index]]), describeCall(first[index]), rankOf(first).number,
                 describeCall(model[index]), rankOf(model).number, leftOut.size() == 1 ? "rank" : "ranks",
                 describeNumbers(leftOut)),
             rankOf(first).file.string()});
    }

    [[nodiscard]] std::string describeCall(std::uint32_t call) const
    {
        const auto text = [&](CollectiveField field) {
            return m_cluster.signatures.text(m_cluster.calls[call].call.signature, field);
        };
        return fmt::format("{} of {} to {} {} among {:.40}", text(Name), text(InCount), text(OutCount), text(Type),
                           text(GroupRanks));
    }

    void addMatch(std::span<const Sequence> group, std::size_t index)
    {
        Match match{m_patterns[m_cluster.calls[group[0][index]].call.signature],
                    static_cast<std::uint32_t>(m_cluster.members.size()), static_cast<std::uint32_t>(group.size())};
        for (const Sequence sequence : group) {
            Call& call = m_cluster.calls[sequence[index]];
            call.match = static_cast<std::uint32_t>(m_cluster.matches.size());
            m_cluster.members.push(sequence[index]);
            match.latencyNs = std::min(match.latencyNs, call.durationNs);
            match.starts.include({call.startNs, call.startNs});
            match.ends.include({call.endNs(), call.endNs()});
            m_cluster.ranks[call.rank].synchronisedCount += match.synchronises() ? 1 : 0;
        }
        m_cluster.synchronisedCount += match.synchronises() ? 1 : 0;
        m_cluster.matches.push_back(match);
    }

    /// A rank that is known in only some of its collectives would otherwise seem to have waited least.
    void scaleDamaged()
    {
        for (std::size_t index = 0; index < m_cluster.ranks.size(); ++index) {
            Rank& rank = m_cluster.ranks[index];
            const bool isPartial = rank.facts.damage != Damage::None ||
                                   std::ranges::count(m_cluster.callsOf(rank), kNoRow, &Call::match) > 0;
            if (isPartial && rank.synchronisedCount > 0) {
                rank.waitScale =
                    static_cast<double>(m_expectedCounts[index]) / static_cast<double>(rank.synchronisedCount);
            }
        }
    }

    Cluster& m_cluster;
    std::vector<Pattern> m_patterns;    ///< by signature
    std::vector<std::uint32_t> m_terms; ///< by signature: a number for all that the ranks must agree on
    std::vector<std::size_t> m_expectedCounts;
};

} // namespace

void matchCalls(Cluster& cluster)
{
    Matcher(cluster).run();
}

} // namespace assay::trace::ranks
