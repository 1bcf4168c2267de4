// The layered method of Sugiyama, Tagawa and Toda: choose columns, order each by the mean height of its neighbours,
// then move every node as near to those as the order allows.
#include "analysis/core/graph.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace assay {

namespace {

constexpr double kMargin = 16;
constexpr double kNodeGap = 6;
constexpr double kHeadingHeight = 24;
constexpr double kLetterWidth = 7.2;
constexpr int kSweeps = 6;

/// A node, or the passage of an edge through a column.
struct Slot {
    std::uint32_t column = 0;
    double height = 0;
    std::string_view group;
    std::vector<std::uint32_t> neighbours;
    double centre = 0;
};

using Column = std::vector<std::uint32_t>;

/// Longest paths. Where only cycles are left, the first node by id goes next.
std::vector<std::uint32_t> chooseColumns(const Graph& graph, const std::vector<std::uint32_t>& byId)
{
    std::vector<std::vector<std::uint32_t>> next(byId.size());
    std::vector<std::size_t> waitsFor(byId.size());
    for (const GraphEdge& edge : graph.edges) {
        next[edge.from].push_back(edge.to);
        ++waitsFor[edge.to];
    }
    std::vector<std::uint32_t> columns(byId.size());
    std::vector<bool> isPlaced(byId.size());
    const auto placeFrom = [&](std::uint32_t first) {
        for (Column due{first}; !due.empty();) {
            const std::uint32_t node = due.back();
            due.pop_back();
            isPlaced[node] = true;
            columns[node] = graph.nodes[node].column.value_or(columns[node]);
            std::erase_if(next[node], [&](std::uint32_t to) { return isPlaced[to]; });
            for (const std::uint32_t to : next[node]) {
                columns[to] = std::max(columns[to], columns[node] + 1);
                if (--waitsFor[to] == 0) {
                    due.push_back(to);
                }
            }
        }
    };
    for (const bool breaksCycles : {false, true}) {
        for (const std::uint32_t node : byId) {
            if (!isPlaced[node] && (breaksCycles || waitsFor[node] == 0)) {
                placeFrom(node);
            }
        }
    }
    return columns;
}

class Layouter {
public:
    explicit Layouter(const Graph& graph)
        : m_graph(graph)
        , m_routes(graph.edges.size())
    {
        Column byId(graph.nodes.size());
        std::iota(byId.begin(), byId.end(), 0U);
        std::ranges::sort(byId, {}, [&](std::uint32_t node) { return std::string_view(graph.nodes[node].id); });
        const std::vector<std::uint32_t> columns = chooseColumns(graph, byId);
        for (const GraphNode& node : graph.nodes) {
            m_slots.push_back({columns[m_slots.size()], node.caption.empty() ? 26.0 : 42.0, node.group});
        }
        for (const std::uint32_t node : byId) {
            m_columns.resize(std::max<std::size_t>(m_columns.size(), columns[node] + 1));
            m_columns[columns[node]].push_back(node);
        }
        route();
    }

    GraphLayout run()
    {
        for (const Column& column : m_columns) {
            place(column, std::vector<double>(m_slots.size()));
        }
        std::vector<double> wanted(m_slots.size());
        for (int sweep = 0; sweep < kSweeps; ++sweep) {
            for (std::size_t at = 0; at < m_columns.size(); ++at) {
                Column& column = m_columns[sweep % 2 == 0 ? at : m_columns.size() - 1 - at];
                order(column, wanted);
                place(column, wanted);
            }
        }
        return finish();
    }

private:
    /// Edges from one node share their passages, which keeps a fan of long edges to one line.
    void route()
    {
        Column edges(m_graph.edges.size());
        std::iota(edges.begin(), edges.end(), 0U);
        std::ranges::sort(edges, {}, [&](std::uint32_t edge) {
            return std::tie(m_graph.nodes[m_graph.edges[edge].from].id, m_graph.nodes[m_graph.edges[edge].to].id);
        });
        std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> passages;
        for (const std::uint32_t index : edges) {
            const GraphEdge& edge = m_graph.edges[index];
            Column& route = m_routes[index] = {edge.from};
            const std::uint32_t last = m_slots[edge.to].column;
            for (std::uint32_t column = m_slots[edge.from].column;
                 std::max(column, last) - std::min(column, last) > 1;) {
                column = column < last ? column + 1 : column - 1;
                const auto [passage, isNew] = passages.try_emplace({edge.from, column}, m_slots.size());
                if (isNew) {
                    m_slots.push_back({column});
                    m_columns[column].push_back(passage->second);
                }
                route.push_back(passage->second);
            }
            route.push_back(edge.to);
            for (std::size_t step = 1; step < route.size(); ++step) {
                m_slots[route[step]].neighbours.push_back(route[step - 1]);
                m_slots[route[step - 1]].neighbours.push_back(route[step]);
            }
        }
    }

    void order(Column& column, std::vector<double>& wanted) const
    {
        std::map<std::string_view, std::pair<double, double>> groups; // sum and count
        for (const std::uint32_t index : column) {
            const Slot& slot = m_slots[index];
            double sum = 0;
            for (const std::uint32_t neighbour : slot.neighbours) {
                sum += m_slots[neighbour].centre;
            }
            wanted[index] = slot.neighbours.empty() ? slot.centre : sum / static_cast<double>(slot.neighbours.size());
            groups[slot.group].first += wanted[index];
            groups[slot.group].second += 1;
        }
        std::ranges::stable_sort(column, {}, [&](std::uint32_t index) {
            const std::string_view group = m_slots[index].group;
            const auto [sum, count] = groups[group];
            return std::tuple(group.empty() ? wanted[index] : sum / count, group, wanted[index]);
        });
    }

    [[nodiscard]] bool startsGroup(const Column& column, std::size_t at) const
    {
        const std::string_view group = m_slots[column[at]].group;
        return !group.empty() && (at == 0 || m_slots[column[at - 1]].group != group);
    }

    /// The least-squares positions that keep the order: runs that would overlap are pooled and moved as one.
    void place(const Column& column, const std::vector<double>& wanted)
    {
        struct Run {
            double sum = 0;
            double count = 0;
            std::size_t end = 0;
        };
        std::vector<Run> runs;
        double packed = 0;
        for (std::size_t at = 0; at < column.size(); ++at) {
            Slot& slot = m_slots[column[at]];
            packed += startsGroup(column, at) ? kHeadingHeight : 0;
            slot.centre = packed + (slot.height / 2);
            packed += slot.height + kNodeGap;
            Run run{wanted[column[at]] - slot.centre, 1, at + 1};
            for (; !runs.empty() && runs.back().sum / runs.back().count > run.sum / run.count; runs.pop_back()) {
                run.sum += runs.back().sum;
                run.count += runs.back().count;
            }
            runs.push_back(run);
        }
        std::size_t at = 0;
        for (const Run& run : runs) {
            for (; at < run.end; ++at) {
                m_slots[column[at]].centre += std::round(run.sum / run.count);
            }
        }
    }

    [[nodiscard]] double widthOf(const Column& column) const
    {
        double letters = 0;
        for (const std::uint32_t slot : column) {
            if (slot < m_graph.nodes.size()) {
                const GraphNode& node = m_graph.nodes[slot];
                const auto capitals = std::ranges::count_if(node.label, [](char c) { return c >= 'A' && c <= 'Z'; });
                letters =
                    std::max({letters, static_cast<double>(node.label.size()) + (static_cast<double>(capitals) / 4),
                              static_cast<double>(std::max(node.caption.size(), node.group.size())) * 0.86});
            }
        }
        return std::clamp(std::round(letters * kLetterWidth) + 40, 90.0, 240.0);
    }

    [[nodiscard]] static std::vector<GraphPoint> pointsOf(const Column& route, const std::vector<GraphBox>& boxes)
    {
        const auto side = [&](std::uint32_t slot, bool isRight) {
            const GraphBox& box = boxes[slot];
            return GraphPoint{box.x + (isRight ? box.width : 0), box.y + (box.height / 2)};
        };
        const double shift = boxes[route.back()].x - boxes[route.front()].x;
        std::vector<GraphPoint> points;
        for (std::size_t step = 1; step < route.size(); ++step) {
            points.push_back(side(route[step - 1], shift >= 0));
            points.push_back(side(route[step], shift <= 0));
        }
        return points;
    }

    [[nodiscard]] GraphLayout finish() const
    {
        double top = HUGE_VAL;
        for (const Slot& slot : m_slots) {
            top = std::min(top, slot.centre - (slot.height / 2) - (slot.group.empty() ? 0 : kHeadingHeight));
        }
        top -= kMargin + (m_graph.columnTitles.empty() ? 0 : kHeadingHeight);
        const bool hasLabels = std::ranges::any_of(m_graph.edges, [](const GraphEdge& e) { return !e.label.empty(); });
        GraphLayout layout{.nodes = std::vector<GraphBox>(m_slots.size())};
        std::vector<double> leaving(m_columns.size()); // many edges need a wider gap to be told apart
        for (const Column& route : m_routes) {
            ++leaving[m_slots[route.front()].column];
        }
        double x = kMargin;
        for (std::size_t index = 0; index < m_columns.size(); ++index) {
            const Column& column = m_columns[index];
            if (column.empty()) {
                continue;
            }
            const double width = widthOf(column);
            if (index < m_graph.columnTitles.size()) {
                layout.headings.push_back({m_graph.columnTitles[index], {x, kMargin / 2, width, kHeadingHeight}, true});
            }
            for (std::size_t at = 0; at < column.size(); ++at) {
                const Slot& slot = m_slots[column[at]];
                const double y = slot.centre - (slot.height / 2) - top;
                layout.nodes[column[at]] = {x, y, width, slot.height};
                if (startsGroup(column, at)) {
                    layout.headings.push_back(
                        {std::string(slot.group), {x, y - kHeadingHeight, width, kHeadingHeight}});
                }
                layout.size = {x + width + (2 * kMargin), std::max(layout.size.y, y + slot.height + kMargin)};
            }
            x += width + std::clamp(2.5 * leaving[index], hasLabels ? 120.0 : 48.0, 120.0);
        }
        for (const Column& route : m_routes) {
            layout.edges.push_back(pointsOf(route, layout.nodes));
        }
        layout.nodes.resize(m_graph.nodes.size());
        return layout;
    }

    const Graph& m_graph;
    std::vector<Slot> m_slots; ///< the nodes, then the passages
    std::vector<Column> m_columns;
    std::vector<Column> m_routes; ///< the slots of each edge
};

} // namespace

GraphLayout layOut(const Graph& graph)
{
    return Layouter(graph).run();
}

} // namespace assay
