// Draws a laid-out Graph, for the view and for exports.
#pragma once

#include "analysis/core/graph.h"
#include "views/theme.h"

#include <QRectF>

class QPainter;

namespace assay {

inline constexpr int kGraphLegendHeight = 28;

struct GraphScene {
    Graph graph;
    GraphLayout layout;
    std::optional<std::uint32_t> current;
    std::vector<bool> isRelated; ///< to the current node; the others fade. Empty without one.
};

[[nodiscard]] QRectF rectOf(const GraphBox& box);
[[nodiscard]] QColor colourOf(const Colours& colours, GraphState state);

/// Only what touches `visible`, which is in the layout's coordinates.
void paintGraph(QPainter& painter, const Colours& colours, const GraphScene& scene, const QRectF& visible);
void paintGraphLegend(QPainter& painter, const Colours& colours, const Graph& graph, const QRectF& strip);

/// All of it, above its legend.
[[nodiscard]] QSize wholeSize(const GraphScene& scene);
void paintWholeGraph(QPainter& painter, const Colours& colours, const GraphScene& scene);

/// For a report, in the light theme. On the UI thread.
[[nodiscard]] std::string graphPng(const Graph& graph);

} // namespace assay
