#include "analysis/trace/ranks/sheet_parts.h"

#include "analysis/core/text.h"

#include <fmt/format.h>

namespace assay::trace::ranks {

namespace {

std::vector<std::optional<std::int64_t>> itemsOf(std::string_view list)
{
    std::vector<std::optional<std::int64_t>> items;
    if (list.starts_with('[') && list.ends_with(']')) {
        std::ranges::transform(split(list.substr(1, list.size() - 2), ','), std::back_inserter(items),
                               [](std::string_view item) { return toInteger(trimmed(item)); });
    }
    return items;
}

std::string_view nodeSpanOf(std::string_view groupRanks, std::int64_t gpusPerNode)
{
    Interval nodes = Interval::nothing();
    for (const std::optional<std::int64_t> rank : itemsOf(groupRanks)) {
        if (rank) {
            nodes.include({*rank / gpusPerNode, *rank / gpusPerNode});
        }
    }
    if (nodes.isNothing()) {
        return "unknown";
    }
    return nodes.startNs == nodes.endNs ? "intra_node" : "inter_node";
}

} // namespace

std::vector<std::string_view> nodeSpansOf(const Cluster& cluster)
{
    std::map<StringId, std::string_view> known;
    std::vector<std::string_view> spans;
    for (const CollectiveSignatures::Fields& fields : cluster.signatures.fields) {
        const auto [entry, isNew] = known.try_emplace(fields[static_cast<std::size_t>(CollectiveField::GroupRanks)]);
        if (isNew && cluster.gpusPerNode) {
            entry->second = nodeSpanOf(cluster.signatures.texts[entry->first], *cluster.gpusPerNode);
        }
        spans.push_back(entry->second);
    }
    return spans;
}

std::optional<std::vector<std::int64_t>> numbersIn(std::string_view list)
{
    std::vector<std::int64_t> numbers;
    for (const std::optional<std::int64_t> item : itemsOf(list)) {
        if (!item) {
            return std::nullopt;
        }
        numbers.push_back(*item);
    }
    return numbers;
}

std::vector<const Match*> matchesWhere(const Cluster& cluster, bool (*isWanted)(const Match&))
{
    std::vector<const Match*> found;
    for (const Match& match : cluster.matches) {
        if (isWanted(match)) {
            found.push_back(&match);
        }
    }
    std::ranges::sort(found, {}, [&](const Match* match) { return cluster.members[match->firstMember]; });
    return found;
}

bool hasRoomForRanks(const Cluster& cluster, std::size_t rowCount)
{
    constexpr std::size_t kMostPlaces = 1'000'000;
    constexpr std::size_t kMostRanks = 1024;
    return cluster.ranks.size() <= kMostRanks && cluster.ranks.size() * rowCount <= kMostPlaces;
}

const Call* callOf(const Cluster& cluster, const Match& match, std::size_t rank)
{
    const std::span<const std::uint32_t> members = cluster.membersOf(match);
    if (members.size() == cluster.ranks.size()) {
        return &cluster.calls[members[rank]];
    }
    const auto found = std::ranges::lower_bound(members, cluster.ranks[rank].firstCall);
    return found != members.end() && cluster.calls[*found].rank == rank ? &cluster.calls[*found] : nullptr;
}

void addRankColumns(Table& table, const ClusterPtr& cluster, const std::vector<const Match*>& rows,
                    std::span<const RankColumn> columns)
{
    const auto shared = std::make_shared<const std::vector<const Match*>>(rows);
    for (std::size_t rank = 0; rank < cluster->ranks.size() && hasRoomForRanks(*cluster, rows.size()); ++rank) {
        for (const RankColumn& column : columns) {
            const auto cell = [cluster, shared, rank, valueOf = column.valueOf](std::size_t row) {
                const Match& match = *(*shared)[row];
                const Call* call = callOf(*cluster, match, rank);
                return call == nullptr ? Cell() : valueOf(*cluster, match, *call);
            };
            table.columns.push_back({{.name = fmt::format("rank_{}_{}", cluster->ranks[rank].number, column.name),
                                      .unit = column.unit,
                                      .isDetail = true,
                                      .blankMeans = "This rank has no part in it"},
                                     cell});
        }
    }
}

std::vector<RankColumn> timeColumns()
{
    return {
        {"ts", Unit::Microseconds, [](const Cluster&, const Match&, const Call& call) { return Cell(call.startNs); }},
        {"dur", Unit::Microseconds,
         [](const Cluster&, const Match&, const Call& call) { return Cell(call.durationNs); }}};
}

std::vector<MatchGroup> groupMatches(const Cluster& cluster, const std::vector<const Match*>& matches,
                                     std::initializer_list<CollectiveField> key, std::span<const Measure> measures)
{
    const Partition partition(matches.size(), [&](std::size_t at, GroupKey& parts) {
        for (const CollectiveField field : key) {
            parts.add(cluster.signatures
                          .fields[cluster.firstOf(*matches[at]).call.signature][static_cast<std::size_t>(field)]);
        }
    });
    std::vector<MatchGroup> groups;
    for (std::size_t index = 0; index < partition.size(); ++index) {
        MatchGroup& group = groups.emplace_back(MatchGroup{matches[partition[index].front()]});
        for (const Measure& measure : measures) {
            std::vector<double> values;
            for (const std::uint32_t at : partition[index]) {
                if (const std::optional<double> value = measure(*matches[at])) {
                    values.push_back(*value);
                }
            }
            group.stats.push_back(statsOf(values));
        }
    }
    std::ranges::stable_sort(groups, std::greater(), [](const MatchGroup& group) { return sumOf(group.stats[0]); });
    return groups;
}

void addStats(CallTable<MatchGroup>& table, const Heading& heading, std::size_t measure,
              std::initializer_list<Stat> which)
{
    constexpr std::array kSuffixes{"_mean", "_median", "_std", "_min", "_max"};
    for (const Stat stat : which) {
        Heading own = heading;
        own.name += kSuffixes.at(static_cast<std::size_t>(stat));
        own.label = stat == Stat::Mean ? own.label : "";
        own.isDetail = own.label.empty();
        table.add(std::move(own),
                  [measure, stat](const MatchGroup& group) { return statOf(group.stats[measure], stat); });
    }
}

} // namespace assay::trace::ranks
