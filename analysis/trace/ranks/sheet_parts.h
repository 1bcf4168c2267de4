// The columns that the sheets of a cluster share, under TraceLens's names.
#pragma once

#include "analysis/trace/ranks/cluster.h"
#include "analysis/trace/sheets/call_columns.h"
#include "analysis/trace/sheets/collectives.h"

namespace assay::trace::ranks {

/// `intra_node`, `inter_node` or `unknown` for each signature; empty if the size of a node is unknown.
[[nodiscard]] std::vector<std::string_view> nodeSpansOf(const Cluster& cluster);

/// The whole numbers of a list such as "[1, 2]". Nothing if it is no list, or the profiler has shortened it.
[[nodiscard]] std::optional<std::vector<std::int64_t>> numbersIn(std::string_view list);

/// The matches of a kind, in the order in which the ranks list them.
[[nodiscard]] std::vector<const Match*> matchesWhere(const Cluster& cluster, bool (*isWanted)(const Match&));

/// Columns for each rank would be mostly blank, and huge, for many ranks in many groups.
[[nodiscard]] bool hasRoomForRanks(const Cluster& cluster, std::size_t rowCount);

/// Null if that rank has no part in the match.
[[nodiscard]] const Call* callOf(const Cluster& cluster, const Match& match, std::size_t rank);

[[nodiscard]] inline Heading microseconds(std::string name, std::string label = {})
{
    const bool isDetail = label.empty();
    return {.name = std::move(name), .label = std::move(label), .unit = Unit::Microseconds, .isDetail = isDetail};
}

[[nodiscard]] inline Heading figure(std::string name, std::string label = {})
{
    const bool isDetail = label.empty();
    return {.name = std::move(name),
            .label = std::move(label),
            .unit = Unit::Number,
            .isDetail = isDetail,
            .blankMeans = kUnrecorded};
}

/// A table whose every row leads to a call.
template <typename Row>
class CallTable : public TableBuilder<Row> {
public:
    using CallOf = const Call& (*)(const Cluster&, const Row&);

    CallTable(ClusterPtr cluster, std::vector<Row> rows, CallOf callOfRow)
        : TableBuilder<Row>(std::move(rows))
        , m_cluster(std::move(cluster))
        , m_callOf(callOfRow)
    {
    }

    /// `valueOf` takes the Cluster and the row's Call.
    void addOfCall(Heading heading, const std::function<Cell(const Cluster&, const Call&)>& valueOf)
    {
        this->add(std::move(heading), [cluster = m_cluster, find = m_callOf, valueOf](const Row& row) {
            return valueOf(*cluster, find(*cluster, row));
        });
    }

    void addId()
    {
        addOfCall({.name = "collective_id", .label = "Id"},
                  [](const Cluster& cluster, const Call& call) { return cluster.idOf(call); });
    }

    void addFields(std::initializer_list<CollectiveField> fields, std::string_view ifBlank = {})
    {
        for (const CollectiveField field : fields) {
            addOfCall(headingOf(field), [field, ifBlank](const Cluster& cluster, const Call& call) {
                const Cell cell = cluster.signatures.cell(call.call.signature, field);
                return isBlank(cell) ? textOrBlank(ifBlank) : cell;
            });
        }
    }

    /// Of InCount or OutCount.
    void addSize(CollectiveField count)
    {
        addOfCall(figure(count == CollectiveField::InCount ? "In msg size (MB)" : "Out msg size (MB)"),
                  [count](const Cluster& cluster, const Call& call) {
                      return mebibytesOf(cluster.signatures.bytes(call.call.signature, count));
                  });
    }

    void addNodeSpan()
    {
        if (m_cluster->gpusPerNode) {
            addOfCall({.name = "node_span", .label = "Nodes", .isDetail = true},
                      [spans = nodeSpansOf(*m_cluster)](const Cluster&, const Call& call) {
                          return spans[call.call.signature];
                      });
        }
    }

private:
    ClusterPtr m_cluster;
    CallOf m_callOf;
};

/// One of the columns `rank_N_<name>`.
struct RankColumn {
    std::string_view name;
    Unit unit;
    Cell (*valueOf)(const Cluster&, const Match&, const Call&);
};

/// All of `columns` for the first rank, then for the next.
void addRankColumns(Table& table, const ClusterPtr& cluster, const std::vector<const Match*>& rows,
                    std::span<const RankColumn> columns);

/// `ts` and `dur`.
[[nodiscard]] std::vector<RankColumn> timeColumns();

/// Some matches that a summary puts in one row.
struct MatchGroup {
    const Match* first = nullptr;
    std::vector<Stats> stats; ///< of each measure
};

using Measure = std::function<std::optional<double>(const Match&)>;

/// By the first measure's sum, the largest first.
[[nodiscard]] std::vector<MatchGroup> groupMatches(const Cluster& cluster, const std::vector<const Match*>& matches,
                                                   std::initializer_list<CollectiveField> key,
                                                   std::span<const Measure> measures);

/// Named `<name>_mean` and so on. Only the mean is shown, under the heading's label.
void addStats(CallTable<MatchGroup>& table, const Heading& heading, std::size_t measure,
              std::initializer_list<Stat> which = {Stat::Mean, Stat::Median, Stat::Min, Stat::Max});

[[nodiscard]] inline double sumOf(const Stats& stats)
{
    return stats.mean * static_cast<double>(stats.count);
}

} // namespace assay::trace::ranks
