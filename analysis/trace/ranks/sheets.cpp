#include "analysis/trace/ranks/sheets.h"

#include "analysis/core/io/files.h"
#include "analysis/core/table_writer.h"
#include "analysis/core/text.h"
#include "analysis/trace/ranks/overview.h"
#include "analysis/trace/ranks/sheet_parts.h"

#include <cmath>

namespace assay::trace::ranks {

namespace {

using enum CollectiveField;

constexpr auto kUntied = "It shares no synchronising collective with another rank";

Heading offsetHeading()
{
    return {.name = "clock_offset_us", .label = "Clock offset", .unit = Unit::Microseconds, .blankMeans = kUntied};
}

Cell offsetOf(const Rank& rank)
{
    return rank.offsetNs ? Cell(*rank.offsetNs) : Cell();
}

template <typename Row>
void addNode(TableBuilder<Row>& table, const Cluster& cluster, const auto& numberOf)
{
    if (cluster.gpusPerNode) {
        table.add(
            {.name = "node_id", .label = "Node", .unit = Unit::Count},
            [size = *cluster.gpusPerNode, numberOf](const Row& row) { return std::invoke(numberOf, row) / size; });
    }
}

Cell waitOf(const Cluster& /*cluster*/, const Match& match, const Call& call)
{
    return match.starts.endNs - call.startNs;
}

Cell correctedWaitOf(const Cluster& cluster, const Match& match, const Call& call)
{
    return match.correctedStarts.endNs - cluster.corrected(call, call.startNs);
}

RankSheet callsSheet(const ClusterPtr& cluster)
{
    std::vector<const Call*> rows;
    std::ranges::transform(cluster->calls, std::back_inserter(rows), [](const Call& call) { return &call; });
    CallTable<const Call*> table(cluster, std::move(rows),
                                 [](const Cluster&, const Call* const& row) -> const Call& { return *row; });
    const auto numberOf = [cluster](const Call* call) { return cluster->ranks[call->rank].number; };
    table.addId();
    table.add({.name = "index_in_group", .unit = Unit::Count, .isDetail = true},
              [](const Call* call) { return std::int64_t{call->indexInGroup}; });
    table.add({.name = "rank", .label = "Rank", .unit = Unit::Count}, numberOf);
    table.addFields({GroupName, GroupRanks, Name, GroupSize, Type, InCount});
    table.addSize(InCount);
    table.addFields({OutCount});
    table.addSize(OutCount);
    table.addFields({InSplit, OutSplit, Stream});
    table.add(microseconds("ts", "Start"), &Call::startNs);
    table.add(microseconds("dur", "Duration"), &Call::durationNs);
    addNode(table, *cluster, numberOf);
    table.addNodeSpan();
    for (const auto& [name, label, valueOf] :
         {std::tuple("wait_time", "Wait", &waitOf), {"corrected_wait_time", "Corrected wait", &correctedWaitOf}}) {
        table.addOfCall(microseconds(name, label), [wait = valueOf](const Cluster& all, const Call& call) {
            const Match* match = all.synchronisedMatchOf(call);
            return match != nullptr ? wait(all, *match, call) : Cell();
        });
    }
    table.addOfCall(microseconds("clock_offset_us"),
                    [](const Cluster& all, const Call& call) { return offsetOf(all.ranks[call.rank]); });
    return {{"nccl_long", table.finish()}, "Every call", [cluster](std::size_t row) {
                return leadTo(cluster->calls[row]);
            }};
}

RankSheet totalsSheet(const ClusterPtr& cluster)
{
    std::vector<CollectiveTotal> totals;
    std::vector<TimedCollective> timed;
    for (const Rank& rank : cluster->ranks) {
        timed.clear();
        std::ranges::transform(cluster->callsOf(rank), std::back_inserter(timed),
                               [](const Call& call) { return TimedCollective{call.call, call.durationNs}; });
        addCollectiveTotals(rank.number, timed, totals);
    }
    TableBuilder table = tabulateTotals(std::move(totals), {cluster, &cluster->signatures}, cluster->isOneGroup);
    addNode(table, *cluster, &CollectiveTotal::rank);
    if (cluster->gpusPerNode) {
        table.add({.name = "node_span", .isDetail = true},
                  [spans = nodeSpansOf(*cluster)](const CollectiveTotal& total) { return spans[total.signature]; });
    }
    return {{"nccl_summary_long", table.finish()}, "Calls by rank and size"};
}

/// The highest rank, of those that start together.
const Call& earliestOf(const Cluster& cluster, const Match& match, bool isCorrected)
{
    const auto startOf = [&](std::uint32_t member) {
        const Call& call = cluster.calls[member];
        return isCorrected ? cluster.corrected(call, call.startNs) : call.startNs;
    };
    return cluster.calls[std::ranges::min(cluster.membersOf(match) | std::views::reverse, {}, startOf)];
}

void append(Table& table, Table more)
{
    std::ranges::move(more.columns, std::back_inserter(table.columns));
}

RankSheet synchronisedSheet(const ClusterPtr& cluster, const std::vector<const Match*>& rows)
{
    using Row = const Match*;
    const auto firstOf = [](const Cluster& all, const Row& row) -> const Call& { return all.firstOf(*row); };
    CallTable<Row> table(cluster, rows, firstOf);
    table.addId();
    table.addFields({GroupName, GroupRanks, Name, GroupSize, Type, InCount, OutCount});
    table.addSize(InCount);
    table.addSize(OutCount);
    table.add(figure("Full msg size (MB)", "Size (MiB)"),
              [cluster](Row row) { return mebibytesOf(bandwidthOf(*cluster, *row).fullBytes); });
    table.add(microseconds("comm_latency", "Latency"), &Match::latencyNs);
    table.add(microseconds("skew in start time", "Start skew"), [](Row row) { return row->starts.length(); });
    table.add({.name = "earliest arrival rank", .label = "First rank", .unit = Unit::Count, .isDetail = true},
              [cluster](Row row) { return cluster->ranks[earliestOf(*cluster, *row, false).rank].number; });
    table.add(microseconds("avg_wait_time"), [cluster](Row row) {
        double sumNs = 0;
        for (const std::uint32_t member : cluster->membersOf(*row)) {
            sumNs += static_cast<double>(row->starts.endNs - cluster->calls[member].startNs);
        }
        return sumNs / row->memberCount;
    });
    table.add(microseconds("skew in end time"), [](Row row) { return row->ends.length(); });
    table.add(figure("algo bw (GB/s)", "Algorithm (GB/s)"),
              [cluster](Row row) { return numberOrBlank(bandwidthOf(*cluster, *row).algorithm); });
    table.add(figure("bus bw (GB/s)", "Bus (GB/s)"),
              [cluster](Row row) { return numberOrBlank(bandwidthOf(*cluster, *row).bus); });
    Table made = table.finish();
    addRankColumns(made, cluster, rows, timeColumns());
    addRankColumns(made, cluster, rows, std::array{RankColumn{"wait_time", Unit::Microseconds, waitOf}});

    CallTable<Row> further(cluster, rows, firstOf);
    further.addNodeSpan();
    further.add({.name = "ranks_present", .unit = Unit::Count, .isDetail = true},
                [](Row row) { return std::int64_t{row->memberCount}; });
    further.add(microseconds("corrected skew in start time", "Corrected skew"),
                [](Row row) { return row->correctedStarts.length(); });
    further.add({.name = "corrected earliest arrival rank", .unit = Unit::Count, .isDetail = true},
                [cluster](Row row) { return cluster->ranks[earliestOf(*cluster, *row, true).rank].number; });
    append(made, further.finish());
    addRankColumns(made, cluster, rows,
                   std::array{RankColumn{"corrected_wait_time", Unit::Microseconds, correctedWaitOf}});
    return {{"nccl_implicit_sync", std::move(made)}, "Matched collectives", [cluster, rows](std::size_t row) {
                return leadTo(cluster->shortestOf(*rows[row]));
            }};
}

RankSheet synchronisedSummary(const ClusterPtr& cluster, const std::vector<const Match*>& matches)
{
    enum Measures : std::uint8_t { Latency, StartSkew, EndSkew, Algorithm, Bus, CorrectedSkew };
    const std::array<Measure, 6> measures{
        [](const Match& match) { return match.latencyNs; },
        [](const Match& match) { return match.starts.length(); },
        [](const Match& match) { return match.ends.length(); },
        [&](const Match& match) { return bandwidthOf(*cluster, match).algorithm; },
        [&](const Match& match) { return bandwidthOf(*cluster, match).bus; },
        [](const Match& match) { return match.correctedStarts.length(); },
    };
    const std::vector<MatchGroup> groups = groupMatches(*cluster, matches, {Name, Type, InCount}, measures);
    CallTable<MatchGroup> table(cluster, groups, [](const Cluster& all, const MatchGroup& row) -> const Call& {
        return all.firstOf(*row.first);
    });
    table.addFields({Name, Type, InCount}, "Unknown");
    table.addFields({GroupName, GroupSize});
    table.add(figure("Full msg size (MB)", "Size (MiB)"),
              [cluster](const MatchGroup& row) { return mebibytesOf(bandwidthOf(*cluster, *row.first).fullBytes); });
    addStats(table, microseconds("comm_latency", "Latency"), Latency);
    addStats(table, microseconds("skew in start time", "Start skew"), StartSkew);
    addStats(table, microseconds("skew in end time"), EndSkew);
    if (std::ranges::any_of(groups, [](const MatchGroup& group) { return group.stats[Algorithm].count > 0; })) {
        addStats(table, figure("algo bw (GB/s)"), Algorithm);
        addStats(table, figure("bus bw (GB/s)", "Bus (GB/s)"), Bus);
    }
    table.add({.name = "count", .label = "Calls", .unit = Unit::Count},
              [](const MatchGroup& row) { return static_cast<std::int64_t>(row.stats[Latency].count); });
    table.add({.name = "Total comm latency (ms)", .label = "Total", .unit = Unit::Milliseconds, .isCost = true},
              [](const MatchGroup& row) { return sumOf(row.stats[Latency]); });
    addStats(table,
             microseconds("corrected skew in start time", cluster->alignment.clocksDisagree ? "Corrected skew" : ""),
             CorrectedSkew);
    return {{"nccl_summary_implicit_sync", table.finish()},
            "Collectives by kind and size",
            [cluster, groups](std::size_t row) { return leadTo(cluster->shortestOf(*groups[row].first)); }};
}

RankSheet stragglerSheet(const ClusterPtr& cluster)
{
    using Row = const Rank*;
    std::vector<Row> rows;
    for (const Rank& rank : cluster->ranks) {
        if (rank.synchronisedCount > 0) {
            rows.push_back(&rank);
        }
    }
    std::ranges::stable_sort(rows, {}, [&](Row rank) { return cluster->waitsOf(*rank).totalNs * rank->waitScale; });
    TableBuilder table(rows);
    const auto rounded = [](double value) { return std::nearbyint(value * 10) / 10; };
    const auto addWaits = [&](const std::string& prefix, const std::string& label, Waits Rank::* waits) {
        table.add(
            {.name = prefix + "total_wait_time_us", .label = label + " (µs)", .unit = Unit::Number, .isCost = true},
            [=](Row rank) { return rounded((rank->*waits).totalNs / kMicrosecond); });
        table.add(figure(prefix + "mean_wait_time_us"), [=](Row rank) {
            return rounded((rank->*waits).totalNs / kMicrosecond / static_cast<double>(rank->synchronisedCount));
        });
        table.add({.name = prefix + "times_arrived_last",
                   .label = prefix.empty() ? "Came last" : "Corrected last",
                   .unit = Unit::Count},
                  [=](Row rank) { return (rank->*waits).lastCount; });
        table.add({.name = prefix + "times_arrived_first", .unit = Unit::Count, .isDetail = true},
                  [=](Row rank) { return (rank->*waits).firstCount; });
    };
    const auto count = static_cast<std::int64_t>(cluster->synchronisedCount);
    table.add({.name = "rank", .label = "Rank", .unit = Unit::Count}, &Rank::number);
    addWaits("", "Wait", &Rank::recorded);
    table.add(figure("pct_arrived_last"),
              [=](Row rank) { return rounded(percentOf(rank->recorded.lastCount, count)); });
    table.add({.name = "num_collectives", .unit = Unit::Count, .isDetail = true}, [count](Row) { return count; });
    table.add(figure("total_nccl_dur_us", "In collectives (µs)"), [=](Row rank) {
        double totalNs = 0;
        std::ranges::for_each(cluster->callsOf(*rank),
                              [&](const Call& call) { totalNs += static_cast<double>(call.durationNs); });
        return rounded(totalNs / kMicrosecond);
    });
    addNode(table, *cluster, &Rank::number);
    table.add(offsetHeading(), [](Row rank) { return offsetOf(*rank); });
    addWaits("corrected_", "Corrected wait", &Rank::corrected);
    table.add({.name = "is_straggler", .isDetail = true},
              [cluster](Row rank) { return cluster->straggler && rank == &cluster->ranks[*cluster->straggler]; });
    return {{"straggler_summary", table.finish()}, "Waits by rank", [cluster, rows](std::size_t row) {
                return RankEvent{static_cast<std::size_t>(rows[row] - cluster->ranks.data())};
            }};
}

Table aboutTable(const Study& study)
{
    using Entry = std::pair<std::string, std::string>;
    const Verdict verdict = verdictOf(study);
    std::vector<Entry> entries{{"verdict", std::string(trimmed(verdict.headline + " " + verdict.explanation))},
                               {"clocks", describeClocks(*study.cluster)}};
    if (!hasRoomForRanks(*study.cluster, study.cluster->synchronisedCount)) {
        entries.emplace_back(
            "note", "There are too many ranks and collectives for columns by rank. nccl_long has the same figures.");
    }
    for (const Diagnostic& problem : study.problems) {
        const std::string file = std::filesystem::path(problem.file).filename();
        entries.emplace_back(nameOf(problem.severity), file + (file.empty() ? "" : ": ") + problem.message);
    }
    TableBuilder table(std::move(entries));
    table.add({"key"}, [](const Entry& entry) { return std::string_view(entry.first); });
    table.add({.name = "value", .isTitle = true, .isProse = true},
              [](const Entry& entry) { return std::string_view(entry.second); });
    return table.finish();
}

} // namespace

Table breakdownTable(const ClusterPtr& cluster)
{
    using Row = const Rank*;
    std::vector<Row> rows;
    std::ranges::transform(cluster->ranks, std::back_inserter(rows), [](const Rank& rank) { return &rank; });
    TableBuilder table(std::move(rows));
    const auto addTime = [&](std::string name, std::string label, Nanoseconds Breakdown::* part) {
        table.add({.name = std::move(name),
                   .label = std::move(label),
                   .unit = Unit::Milliseconds,
                   .isCost = part != &Breakdown::totalNs,
                   .blankMeans = "It has no GPU work"},
                  [part](Row rank) { return rank->profile.empty() ? Cell() : Cell(rank->facts.time.*part); });
    };
    table.add({.name = "rank", .label = "Rank", .unit = Unit::Count}, &Rank::number);
    addTime("computation_time_ms", "Computation", &Breakdown::computationNs);
    addTime("exposed_comm_time_ms", "Exposed comm", &Breakdown::exposedCommNs);
    addTime("exposed_memcpy_time_ms", "Exposed copies", &Breakdown::exposedMemcpyNs);
    addTime("idle_time_ms", "Idle", &Breakdown::idleNs);
    addTime("total_time_ms", "Window", &Breakdown::totalNs);
    table.add({.name = "collective_count", .label = "Collectives", .unit = Unit::Count, .isDetail = true},
              [](Row rank) { return std::int64_t{rank->callCount}; });
    table.add(offsetHeading(), [](Row rank) { return offsetOf(*rank); });
    table.add({.name = "is_damaged", .isDetail = true}, [](Row rank) { return rank->facts.damage != Damage::None; });
    table.add({.name = "host", .label = "Host", .isDetail = true, .blankMeans = kUnrecorded},
              [](Row rank) { return textOrBlank(rank->host); });
    table.add({.name = "file", .label = "File", .isTitle = true},
              [cluster](Row rank) { return rank->file.filename().string(); });
    return table.finish();
}

std::vector<RankSheet> sheetsOf(const Study& study)
{
    const ClusterPtr& cluster = study.cluster;
    const std::vector<const Match*> synchronised =
        matchesWhere(*cluster, [](const Match& match) { return match.synchronises(); });
    std::vector<RankSheet> sheets{synchronisedSummary(cluster, synchronised), synchronisedSheet(cluster, synchronised),
                                  stragglerSheet(cluster)};
    const Table activity = tableOf(study.lateness.value_or(Lateness()));
    sheets.push_back({{"straggler_activity", activity},
                      "What the straggler did",
                      [activity, rank = cluster->straggler.value_or(0)](std::size_t row) {
                          return RankEvent{rank, activity.slice(row)};
                      }});
    sheets.push_back({{"rank_breakdown", breakdownTable(cluster)}, "GPU time by rank", [](std::size_t row) {
                          return RankEvent{row};
                      }});
    std::ranges::move(allToAllSheets(cluster), std::back_inserter(sheets));
    sheets.push_back(totalsSheet(cluster));
    sheets.push_back(callsSheet(cluster));
    sheets.push_back({{"about", aboutTable(study)}, "About these sheets"});
    return sheets;
}

Result<std::vector<std::filesystem::path>> writeSheets(const Cluster& cluster, std::span<const RankSheet> sheets,
                                                       const std::filesystem::path& folder, const Progress& progress)
{
    progress.report("Writing sheets");
    Result<> outcome = makeFolder(folder);
    std::vector<std::filesystem::path> files;
    for (const auto& [sheet, title, leadOf] : sheets) {
        const std::filesystem::path file = folder / (sheet.name + ".csv");
        // A trace that happens to have the name of a sheet must stay. An earlier run's sheet is no rank.
        std::error_code error;
        const bool isTaken =
            std::filesystem::exists(file, error) && std::ranges::any_of(cluster.ranks, [&](const Rank& rank) {
                return std::filesystem::equivalent(rank.file, file, error);
            });
        if (outcome && sheet.table.rowCount > 0) {
            outcome = isTaken ? failure("read_only", file, "This file is one of the traces. Choose another folder.")
                              : saveCsv(sheet.table, files.emplace_back(file));
        } else if (outcome && !isTaken && (std::filesystem::remove(file, error), error)) {
            outcome = systemFailure(file, "remove this sheet of an earlier run", error.value());
        }
    }
    return outcome.map([&] { return files; });
}

} // namespace assay::trace::ranks
