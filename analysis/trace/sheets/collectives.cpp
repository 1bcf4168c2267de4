#include "analysis/trace/sheets/collectives.h"

#include "analysis/trace/sheets/call_columns.h"

namespace assay::trace {

using enum CollectiveField;

void addCollectiveTotals(std::int64_t rank, std::span<const TimedCollective> calls,
                         std::vector<CollectiveTotal>& totals)
{
    const Partition groups(calls.size(), [&](std::size_t at, GroupKey& key) { key.add(calls[at].call.signature); });
    std::vector<double> durationsNs;
    for (std::size_t group = 0; group < groups.size(); ++group) {
        const auto durationOf = [&](std::uint32_t at) { return calls[at].durationNs; };
        const CollectiveCall longest = calls[std::ranges::max(groups[group], {}, durationOf)].call;
        CollectiveTotal& total = totals.emplace_back(CollectiveTotal{rank, longest.signature, longest.event});
        durationsNs.clear();
        for (const std::uint32_t at : groups[group]) {
            total.totalNs = saturatingAdd(total.totalNs, durationOf(at));
            durationsNs.push_back(static_cast<double>(durationOf(at)));
        }
        total.stats = statsOf(durationsNs);
    }
}

bool isOneGroup(const CollectiveSignatures& ofOneRank)
{
    return std::ranges::all_of(std::views::iota(std::size_t{0}, ofOneRank.fields.size()), [&](std::size_t signature) {
        return ofOneRank.text(signature, GroupName).empty() &&
               ofOneRank.text(signature, Stream) == ofOneRank.text(0, Stream);
    });
}

Heading headingOf(CollectiveField field)
{
    const bool isCount = field == GroupSize || field == InCount || field == OutCount;
    return {.name = std::string(nameOf(field)),
            .unit = isCount ? Unit::Count : Unit::Text,
            .isTitle = field == Name,
            .isDetail = field != Name && field != GroupSize && field != Type,
            .blankMeans = kUnrecorded};
}

TableBuilder<CollectiveTotal> tabulateTotals(std::vector<CollectiveTotal> totals,
                                             const std::shared_ptr<const CollectiveSignatures>& signatures,
                                             bool isOneGroup)
{
    using Row = CollectiveTotal;
    std::ranges::stable_sort(totals, std::greater(), &Row::totalNs);
    const bool hasOneRank =
        totals.empty() || std::ranges::count(totals, totals[0].rank, &Row::rank) == std::ssize(totals);
    TableBuilder table(std::move(totals));
    table.add({.name = "rank", .unit = Unit::Count, .isDetail = hasOneRank}, &Row::rank);
    for (std::size_t index = 0; index < kCollectiveFieldCount; ++index) {
        const auto field = static_cast<CollectiveField>(index);
        table.add(headingOf(field), [signatures, field, isOneGroup](const Row& row) {
            const Cell cell = signatures->cell(row.signature, field);
            return field == GroupName && isBlank(cell) ? Cell(unnamedGroup(isOneGroup)) : cell;
        });
    }
    table.add({.name = "In msg size (MB)_first", .label = "In (MiB)", .unit = Unit::Number, .blankMeans = kUnrecorded},
              [signatures](const Row& row) { return mebibytesOf(signatures->bytes(row.signature, InCount)); });
    table.add({.name = "Out msg size (MB)_first",
               .label = "Out (MiB)",
               .unit = Unit::Number,
               .isDetail = true,
               .blankMeans = kUnrecorded},
              [signatures](const Row& row) { return mebibytesOf(signatures->bytes(row.signature, OutCount)); });
    table.add({.name = "dur_sum", .label = "Total", .unit = Unit::Microseconds, .isCost = true}, &Row::totalNs);
    for (const auto& [name, label, stat] : {std::tuple("dur_mean", "Mean", Stat::Mean),
                                            {"dur_std", "Deviation", Stat::Std},
                                            {"dur_min", "Min", Stat::Min},
                                            {"dur_max", "Max", Stat::Max}}) {
        table.add({.name = name, .label = label, .unit = Unit::Microseconds, .isDetail = stat != Stat::Mean},
                  [which = stat](const Row& row) { return statOf(row.stats, which); });
    }
    table.add({.name = "operation_count", .label = "Calls", .unit = Unit::Count},
              [](const Row& row) { return static_cast<std::int64_t>(row.stats.count); });
    return table;
}

Table collectivesTable(const AnalysisPtr& analysis, const Scope& scope)
{
    CollectiveCalls found =
        findCollectiveCalls(*analysis, [&](EventId event) { return scope.includes(*analysis, event); });
    std::vector<TimedCollective> timed;
    timed.reserve(found.calls.size());
    for (const CollectiveCall call : found.calls) {
        timed.push_back({call, analysis->trace->events.durationNs[call.event]});
    }
    std::vector<CollectiveTotal> totals;
    addCollectiveTotals(analysis->metadata.rank.value_or(0), timed, totals);
    const auto signatures = std::make_shared<const CollectiveSignatures>(std::move(found.signatures));
    TableBuilder table = tabulateTotals(std::move(totals), signatures, isOneGroup(*signatures));
    table.leadTo(&CollectiveTotal::longest);
    return table.finish();
}

} // namespace assay::trace
