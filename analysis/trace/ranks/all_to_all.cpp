// An all-to-allv sends each rank a different amount, so it is judged by its wall time and its imbalance.
#include "analysis/core/text.h"
#include "analysis/trace/ranks/sheet_parts.h"
#include "analysis/trace/ranks/sheets.h"

namespace assay::trace::ranks {

namespace {

using enum CollectiveField;
using Row = const Match*;

constexpr double kMebibyte = 1 << 20;

struct Traffic {
    Stats bytes;
    Stats elements;
    Stats durationsNs;
    Stats throughputs; ///< of each rank
    Nanoseconds wallNs = 0;

    [[nodiscard]] std::optional<double> mebibytes() const
    {
        return bytes.count > 0 ? std::optional(sumOf(bytes) / kMebibyte) : std::nullopt;
    }
    [[nodiscard]] std::optional<double> throughput() const
    {
        return bytes.count > 0 && wallNs > 0 ? std::optional(sumOf(bytes) / static_cast<double>(wallNs)) : std::nullopt;
    }
    [[nodiscard]] std::optional<double> imbalance() const
    {
        return elements.mean > 0 ? std::optional(elements.greatest / elements.mean) : std::nullopt;
    }
};

using Traffics = std::map<Row, Traffic>;

Traffic trafficOf(const Cluster& cluster, const Match& match)
{
    std::array<std::vector<double>, 4> values;
    auto& [bytes, elements, durationsNs, throughputs] = values;
    for (const std::uint32_t member : cluster.membersOf(match)) {
        const Call& call = cluster.calls[member];
        durationsNs.push_back(static_cast<double>(call.durationNs));
        if (const std::optional<double> count = toDouble(cluster.signatures.text(call.call.signature, InCount))) {
            elements.push_back(*count);
        }
        if (const std::optional<double> sent = cluster.signatures.bytes(call.call.signature, InCount)) {
            bytes.push_back(*sent);
            throughputs.insert(throughputs.end(), call.durationNs > 0 ? 1 : 0,
                               *sent / std::max(durationsNs.back(), 1.0));
        }
    }
    return {statsOf(bytes), statsOf(elements), statsOf(durationsNs), statsOf(throughputs),
            saturatingAdd(match.ends.endNs, -match.starts.startNs)};
}

template <CollectiveField Field>
Cell fieldOf(const Cluster& cluster, const Match& /*match*/, const Call& call)
{
    return cluster.signatures.cell(call.call.signature, Field);
}

template <CollectiveField Count>
Cell sizeOf(const Cluster& cluster, const Match& /*match*/, const Call& call)
{
    return mebibytesOf(cluster.signatures.bytes(call.call.signature, Count));
}

void addEachRank(Table& table, const ClusterPtr& cluster, const std::vector<Row>& rows)
{
    std::vector<RankColumn> columns = timeColumns();
    columns.insert(columns.end(), {{"In msg nelems", Unit::Count, fieldOf<InCount>},
                                   {"Out msg nelems", Unit::Count, fieldOf<OutCount>},
                                   {"In msg size (MB)", Unit::Number, sizeOf<InCount>},
                                   {"Out msg size (MB)", Unit::Number, sizeOf<OutCount>},
                                   {"In split size", Unit::Text, fieldOf<InSplit>},
                                   {"Out split size", Unit::Text, fieldOf<OutSplit>}});
    addRankColumns(table, cluster, rows, columns);
    columns = {{"skew in start time", Unit::Microseconds,
                [](const Cluster&, const Match& match, const Call& call) {
                    return Cell(call.startNs - match.starts.startNs);
                }},
               {"skew in end time", Unit::Microseconds, [](const Cluster&, const Match& match, const Call& call) {
                    return Cell(match.ends.endNs - call.endNs());
                }}};
    addRankColumns(table, cluster, rows, columns);
}

RankSheet eachExchange(const ClusterPtr& cluster, std::vector<Row> rows,
                       const std::shared_ptr<const Traffics>& traffics)
{
    std::ranges::stable_sort(rows, std::greater(), [&](Row row) { return traffics->at(row).mebibytes(); });
    const auto firstOf = [](const Cluster& all, const Row& row) -> const Call& { return all.firstOf(*row); };
    CallTable<Row> table(cluster, rows, firstOf);
    const auto add = [&](Heading heading, const std::function<Cell(const Traffic&)>& valueOf) {
        table.add(std::move(heading), [traffics, valueOf](Row row) { return valueOf(traffics->at(row)); });
    };
    const auto addStat = [&](Heading heading, Stats Traffic::* stats, Stat stat) {
        add(std::move(heading), [=](const Traffic& traffic) { return statOf(traffic.*stats, stat); });
    };
    table.addId();
    table.addFields({GroupName, GroupRanks, Name, GroupSize, Type, Stream});
    add(figure("total data communicated (MB)", "Sent (MiB)"),
        [](const Traffic& traffic) { return numberOrBlank(traffic.mebibytes()); });
    add({.name = "total nelems communicated", .unit = Unit::Count, .isDetail = true},
        [](const Traffic& traffic) { return traffic.elements.count > 0 ? Cell(sumOf(traffic.elements)) : Cell(); });
    add(microseconds("wall_time (us)", "Wall time"), &Traffic::wallNs);
    addStat(microseconds("max_rank_dur (us)"), &Traffic::durationsNs, Stat::Max);
    addStat(microseconds("min_rank_dur (us)"), &Traffic::durationsNs, Stat::Min);
    addStat(microseconds("avg_rank_dur (us)"), &Traffic::durationsNs, Stat::Mean);
    add(figure("throughput (GB/s)", "Throughput (GB/s)"),
        [](const Traffic& traffic) { return numberOrBlank(traffic.throughput()); });
    addStat(figure("max_rank_throughput (GB/s)"), &Traffic::throughputs, Stat::Max);
    addStat(figure("min_rank_throughput (GB/s)"), &Traffic::throughputs, Stat::Min);
    add(figure("size_imbalance", "Largest / mean"),
        [](const Traffic& traffic) { return numberOrBlank(traffic.imbalance()); });
    table.add(microseconds("skew in start time", "Start skew"), [](Row row) { return row->starts.length(); });
    table.add(microseconds("skew in end time"), [](Row row) { return row->ends.length(); });
    Table made = table.finish();
    addEachRank(made, cluster, rows);

    CallTable<Row> further(cluster, rows, firstOf);
    further.addNodeSpan();
    further.add(microseconds("corrected skew in start time", "Corrected skew"),
                [](Row row) { return row->correctedStarts.length(); });
    std::ranges::move(further.finish().columns, std::back_inserter(made.columns));
    return {{"nccl_all2allv", std::move(made)}, "All-to-allv calls", [cluster, rows](std::size_t row) {
                return leadTo(cluster->shortestOf(*rows[row]));
            }};
}

RankSheet exchangesByGroup(const ClusterPtr& cluster, const std::vector<Row>& rows, const Traffics& traffics)
{
    enum Measures : std::uint8_t { Wall, Sent, Throughput, Imbalance, Longest, StartSkew, EndSkew };
    const std::array<Measure, 7> measures{
        [&](const Match& match) { return traffics.at(&match).wallNs; },
        [&](const Match& match) { return traffics.at(&match).mebibytes(); },
        [&](const Match& match) { return traffics.at(&match).throughput(); },
        [&](const Match& match) { return traffics.at(&match).imbalance(); },
        [&](const Match& match) { return traffics.at(&match).durationsNs.greatest; },
        [](const Match& match) { return match.starts.length(); },
        [](const Match& match) { return match.ends.length(); },
    };
    CallTable<MatchGroup> table(
        cluster, groupMatches(*cluster, rows, {GroupName, Type}, measures),
        [](const Cluster& all, const MatchGroup& row) -> const Call& { return all.firstOf(*row.first); });
    const auto wallOf = [](const MatchGroup& row) { return sumOf(row.stats[Wall]); };
    table.addFields({GroupName, Type});
    addStats(table, figure("total data communicated (MB)", "Sent (MiB)"), Sent);
    addStats(table, microseconds("wall_time (us)", "Wall time"), Wall);
    table.add(microseconds("Total wall_time (us)"), wallOf);
    addStats(table, figure("throughput (GB/s)", "Throughput (GB/s)"), Throughput);
    addStats(table, figure("size_imbalance", "Largest / mean"), Imbalance, {Stat::Mean, Stat::Max});
    addStats(table, microseconds("max_rank_dur (us)"), Longest, {Stat::Mean, Stat::Max});
    addStats(table, microseconds("skew in start time"), StartSkew, {Stat::Mean, Stat::Max});
    addStats(table, microseconds("skew in end time"), EndSkew, {Stat::Mean, Stat::Max});
    table.add({.name = "count", .label = "Calls", .unit = Unit::Count},
              [](const MatchGroup& row) { return static_cast<std::int64_t>(row.stats[Wall].count); });
    table.addFields({GroupRanks, Name, GroupSize});
    table.add({.name = "Total wall_time (ms)", .label = "Total", .unit = Unit::Milliseconds, .isCost = true}, wallOf);
    table.addNodeSpan();
    return {{"nccl_summary_all2allv", table.finish()}, "All-to-allv by group"};
}

RankSheet trafficByPair(const Cluster& cluster)
{
    struct Pair {
        std::int64_t from = 0;
        std::int64_t to = 0;
        double bytes = 0;
        std::int64_t count = 0;
    };
    std::vector<Pair> pairs;
    for (const Rank& rank : cluster.ranks) {
        const std::size_t first = pairs.size();
        for (const Call& call : cluster.callsOf(rank)) {
            const bool isExchange = call.match != kNoRow && cluster.matches[call.match].pattern == Pattern::AllToAllV;
            const std::optional<double> size =
                isExchange ? cluster.signatures.elementBytes(call.call.signature) : std::nullopt;
            const auto splits = size ? numbersIn(cluster.signatures.text(call.call.signature, InSplit)) : std::nullopt;
            for (std::size_t to = 0; splits && to < splits->size(); ++to) {
                Pair& pair = first + to < pairs.size()
                                 ? pairs[first + to]
                                 : pairs.emplace_back(Pair{rank.number, static_cast<std::int64_t>(to)});
                pair.bytes += static_cast<double>((*splits)[to]) * size.value_or(0);
                ++pair.count;
            }
        }
    }
    TableBuilder table(std::move(pairs));
    table.add({.name = "src_rank", .label = "From rank", .unit = Unit::Count}, &Pair::from);
    table.add({.name = "dst_rank", .label = "To position", .unit = Unit::Count}, &Pair::to);
    table.add({.name = "total_sent_MB", .label = "Sent (MiB)", .unit = Unit::Number, .isCost = true},
              [](const Pair& pair) { return pair.bytes / kMebibyte; });
    table.add(figure("avg_sent_MB", "Mean (MiB)"),
              [](const Pair& pair) { return pair.bytes / kMebibyte / static_cast<double>(pair.count); });
    table.add({.name = "count", .label = "Calls", .unit = Unit::Count}, &Pair::count);
    return {{"nccl_all2allv_heatmap", table.finish()}, "All-to-allv by pair"};
}

} // namespace

std::vector<RankSheet> allToAllSheets(const ClusterPtr& cluster)
{
    const std::vector<Row> rows =
        matchesWhere(*cluster, [](const Match& match) { return match.pattern == Pattern::AllToAllV; });
    const auto traffics = std::make_shared<Traffics>();
    for (const Row row : rows) {
        traffics->emplace(row, trafficOf(*cluster, *row));
    }
    return {exchangesByGroup(cluster, rows, *traffics), eachExchange(cluster, rows, traffics), trafficByPair(*cluster)};
}

} // namespace assay::trace::ranks
