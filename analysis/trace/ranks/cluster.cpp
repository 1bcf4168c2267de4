#include "analysis/trace/ranks/cluster.h"

#include "analysis/core/text.h"
#include "analysis/trace/ranks/merge_steps.h"
#include "analysis/trace/sheets/collectives.h"

#include <fmt/format.h>

namespace assay::trace::ranks {

namespace {

Nanoseconds absoluteStartOf(const RecordedCall& call, const RankFacts& facts)
{
    return Cluster::bounded(saturatingAdd(call.span.startNs, facts.baseTimeNs));
}

/// Moves the summaries into the cluster, under one numbering of signatures and groups.
void gather(std::span<const Numbered> entries, Cluster& cluster)
{
    cluster.isOneGroup =
        std::ranges::all_of(entries, [](const Numbered& entry) { return isOneGroup(entry.summary->signatures); });
    std::optional<Nanoseconds> originNs;
    for (const auto& [number, file, summary] : entries) {
        if (!summary->calls.empty()) {
            originNs = std::min(originNs.value_or(kLatest), absoluteStartOf(summary->calls[0], summary->facts));
        }
    }
    cluster.originNs = originNs.value_or(0);

    CollectiveSignaturesBuilder signatures;
    StringPool groups;
    for (const auto& [number, file, place] : entries) {
        RankSummary summary = std::move(*place);
        std::vector<std::pair<std::uint32_t, StringId>> renumbered;
        for (const CollectiveSignatures::Fields& fields : summary.signatures.fields) {
            std::array<std::string_view, kCollectiveFieldCount> texts;
            std::ranges::transform(fields, texts.begin(),
                                   [&](StringId text) { return summary.signatures.texts[text]; });
            std::string_view& group = texts[static_cast<std::size_t>(CollectiveField::GroupName)];
            group = group.empty() ? unnamedGroup(cluster.isOneGroup) : group;
            renumbered.emplace_back(signatures.numberOf(texts), groups.intern(group));
        }
        const auto rank = static_cast<std::uint32_t>(cluster.ranks.size());
        cluster.ranks.push_back({number, file->file, file->identity, summary.host, summary.facts,
                                 std::move(summary.profile), static_cast<std::uint32_t>(cluster.calls.size()),
                                 static_cast<std::uint32_t>(summary.calls.size())});
        for (const RecordedCall& call : summary.calls) {
            const auto [signature, group] = renumbered[call.call.signature];
            cluster.calls.push({Cluster::bounded(absoluteStartOf(call, summary.facts) - cluster.originNs),
                                call.span.length(),
                                {call.call.event, signature},
                                rank,
                                static_cast<std::uint32_t>(group)});
        }
    }
    cluster.signatures = std::move(signatures).finish();
    cluster.groupNames = std::move(groups).release();
}

/// Returns the range of the starts. Of ranks that arrive together, the lowest is the last and the highest the first.
Interval addWaits(Cluster& cluster, const Match& match, Waits Rank::* waits, const auto& startOf)
{
    Interval starts = Interval::nothing();
    std::pair<std::size_t, std::size_t> firstAndLast;
    for (const std::uint32_t member : cluster.membersOf(match)) {
        const Call& call = cluster.calls[member];
        const Nanoseconds startNs = startOf(call);
        firstAndLast = {startNs <= starts.startNs ? call.rank : firstAndLast.first,
                        startNs > starts.endNs ? call.rank : firstAndLast.second};
        starts.include({startNs, startNs});
    }
    if (match.synchronises()) {
        for (const std::uint32_t member : cluster.membersOf(match)) {
            const Call& call = cluster.calls[member];
            (cluster.ranks[call.rank].*waits).totalNs += static_cast<double>(starts.endNs - startOf(call));
        }
        ++(cluster.ranks[firstAndLast.first].*waits).firstCount;
        ++(cluster.ranks[firstAndLast.second].*waits).lastCount;
    }
    return starts;
}

void findStraggler(Cluster& cluster)
{
    for (Match& match : cluster.matches) {
        addWaits(cluster, match, &Rank::recorded, [](const Call& call) { return call.startNs; });
        match.correctedStarts = addWaits(cluster, match, &Rank::corrected,
                                         [&](const Call& call) { return cluster.corrected(call, call.startNs); });
    }
    // A rank without an offset shares no collective, and so never waited.
    const auto waitOf = [&](const Rank& rank) {
        return std::pair(!rank.offsetNs, cluster.waitsOf(rank).totalNs * rank.waitScale);
    };
    if (const auto least = std::ranges::min_element(cluster.ranks, {}, waitOf); least->offsetNs) {
        cluster.straggler = static_cast<std::size_t>(least - cluster.ranks.begin());
    }
}

void noteWhatIsMissing(Cluster& cluster)
{
    const auto note = [&](const char* rule, std::string message) {
        cluster.problems.push_back({rule, Severity::Note, std::move(message)});
    };
    std::vector<std::int64_t> silent;
    for (const Rank& rank : cluster.ranks) {
        if (rank.callCount == 0) {
            silent.push_back(rank.number);
        }
    }
    if (cluster.calls.empty()) {
        note("no_collectives", "No rank has a collective kernel, so there is nothing to match.");
    } else if (!silent.empty()) {
        note("no_collectives", fmt::format("No collective was recorded on {} {}.",
                                           silent.size() == 1 ? "rank" : "ranks", describeNumbers(silent)));
    }
    const auto isUnnamed = [&](const Call& call) {
        return cluster.signatures.text(call.call.signature, CollectiveField::Name).empty();
    };
    if (const auto count = static_cast<std::uint64_t>(std::ranges::count_if(cluster.calls, isUnnamed)); count > 0) {
        note(
            "unnamed_collectives",
            cluster.isOneGroup
                ? "The traces record no groups or message sizes. All ranks are taken for one group, and there are no "
                  "bandwidths."
                : fmt::format("{} name no collective, and there may be several groups, so no waits are given for them.",
                              countOf(count, "kernel")));
    }
}

} // namespace

Interval Cluster::windowOf(const Rank& rank) const
{
    const Interval moved = rank.facts.window.shiftedBy(shiftOf(rank));
    return rank.facts.window.isNothing() ? Interval::nothing() : Interval{bounded(moved.startNs), bounded(moved.endNs)};
}

Interval Cluster::window() const
{
    Interval all = Interval::nothing();
    std::ranges::for_each(ranks, [&](const Rank& rank) { all.include(windowOf(rank)); });
    return all.isNothing() ? Interval() : all;
}

std::string Cluster::idOf(const Call& call) const
{
    return isOneGroup ? fmt::to_string(call.indexInGroup)
                      : fmt::format("{}_{}", groupNames[idAt<StringId>(call.group)], call.indexInGroup);
}

Result<ClusterPtr> merge(std::vector<FileSummary> summaries, const MergeOptions& options)
{
    Cluster cluster{.gpusPerNode = options.gpusPerNode};
    for (const FileSummary& summary : summaries) {
        cluster.files.push_back(summary.file);
        cluster.bytes += summary.bytes;
    }
    const auto first =
        std::ranges::find_if(summaries, [](const FileSummary& summary) { return !summary.ranks.empty(); });
    if (first == summaries.end()) {
        return summaries.empty() ? failure("empty", {}, "No trace was given.")
                                 : Failure(summaries.front().problems.front());
    }
    if (const std::size_t count = first->ranks.front().facts.describedGpuCount; count > 0 && !cluster.gpusPerNode) {
        cluster.gpusPerNode = count;
    }
    gather(numberRanks(summaries, options.isFolder, cluster), cluster);
    matchCalls(cluster);
    alignClocks(cluster);
    findStraggler(cluster);
    noteWhatIsMissing(cluster);
    return std::make_shared<const Cluster>(std::move(cluster));
}

Bandwidth bandwidthOf(const Cluster& cluster, const Match& match)
{
    if (match.pattern >= Pattern::Unnamed) {
        return {};
    }
    const std::uint32_t signature = cluster.firstOf(match).call.signature;
    Bandwidth bandwidth{cluster.signatures.bytes(
        signature, match.pattern == Pattern::AllGather ? CollectiveField::OutCount : CollectiveField::InCount)};
    if (bandwidth.fullBytes && match.latencyNs > 0) {
        bandwidth.algorithm = *bandwidth.fullBytes / static_cast<double>(match.latencyNs);
        if (const double size = toDouble(cluster.signatures.text(signature, CollectiveField::GroupSize)).value_or(0);
            size > 0) {
            bandwidth.bus = *bandwidth.algorithm * (match.pattern == Pattern::AllReduce ? 2 : 1) * (size - 1) / size;
        }
    }
    return bandwidth;
}

} // namespace assay::trace::ranks
