// A directed graph as plain data, and its layout in columns from left to right. One view draws it, on screen and into
// exports.
#pragma once

#include "analysis/core/table.h"

#include <string>
#include <vector>

namespace assay {

/// Each has a colour and a sign. What it means is for the graph's legend to say.
enum class GraphState : std::uint8_t { Neutral, Good, Open, Warning, Bad, Unknown };

struct GraphNode {
    std::string id; ///< unique; a selection survives a new graph by it
    std::string label;
    std::string caption; ///< a second line; may be empty
    std::string tip;
    /// Nodes of a column that share a group stay together under its name.
    std::string group;
    GraphState state = GraphState::Neutral;
    /// Without one, a node stands right of all that lead to it.
    std::optional<std::uint32_t> column;
    bool isRound = false;
};

struct GraphEdge {
    std::uint32_t from = 0; ///< indices of nodes
    std::uint32_t to = 0;
    std::string label;
    GraphState state = GraphState::Neutral;
    bool isDashed = false;
};

struct GraphKey {
    GraphState state = GraphState::Neutral;
    std::string meaning;
};

struct Graph {
    std::string title;
    std::vector<GraphNode> nodes;
    std::vector<GraphEdge> edges;
    std::vector<std::string> columnTitles;
    std::vector<GraphKey> legend;
};

/// In pixels.
struct GraphPoint {
    double x = 0;
    double y = 0;
    bool operator==(const GraphPoint&) const = default;
};

struct GraphBox {
    double x = 0;
    double y = 0;
    double width = 0;
    double height = 0;
    bool operator==(const GraphBox&) const = default;
};

struct GraphHeading {
    std::string text;
    GraphBox box;
    bool isOfColumn = false;
};

struct GraphLayout {
    std::vector<GraphBox> nodes;
    /// A curve leads from each even point to the next, and a level line from each odd one, across a column.
    std::vector<std::vector<GraphPoint>> edges;
    std::vector<GraphHeading> headings;
    GraphPoint size;
};

/// Nodes never overlap, and edges pass between them. The result depends on ids, texts and edges, but not on states or
/// on the order of the nodes, so a picture stays put while it is recoloured. Cycles are allowed. O(n log n).
[[nodiscard]] GraphLayout layOut(const Graph& graph);

/// For each node, whether a path leads from it to `node`, or from `node` to it.
[[nodiscard]] std::vector<bool> relativesOf(const Graph& graph, std::uint32_t node);

/// A row for each node, for those who cannot see or do not trust a picture.
[[nodiscard]] Table tableOf(const Graph& graph);

/// For sending it to the program that draws.
[[nodiscard]] std::string encodeGraph(const Graph& graph);
[[nodiscard]] Result<Graph> decodeGraph(std::string_view encoded);

} // namespace assay
