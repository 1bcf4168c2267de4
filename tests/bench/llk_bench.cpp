// Times the race-seam graph in the real window, offscreen at 1920 x 1080, at each grouping.
//
//     assay-llk-bench FACTS|AUDIT|REVIEW
#include "analysis/llk/publish/seam_graph.h"
#include "models/llk/run_document.h"
#include "tests/bench/timing.h"
#include "tests/support/scratch.h"
#include "tests/support/workbench.h"
#include "views/graph_view.h"

#include <QScrollBar>

#include <fmt/format.h>

#include <iostream>

namespace assay::llk {

namespace {

constexpr int kFrames = 40;

using test::kFrameBudgetMs;
using test::millisecondsOf;

void timeGraph(const RunState& state, Grouping grouping, const Theme& theme)
{
    GraphView view(theme, "Graph");
    view.resize(1920, 1080);
    view.show();
    QCoreApplication::processEvents();
    Graph graph;
    GraphLayout layout;
    const double build = millisecondsOf([&] { layout = layOut(graph = seamGraphOf(state, {grouping}).graph); });
    const double held = millisecondsOf([&] { view.setGraph(std::move(graph), std::move(layout)); });
    std::vector<double> frames;
    for (int frame = 0; frame < kFrames; ++frame) {
        view.verticalScrollBar()->setValue(view.verticalScrollBar()->maximum() / kFrames * frame);
        frames.push_back(millisecondsOf([&] { view.viewport()->repaint(); }));
    }
    std::ranges::sort(frames);
    const double choose = millisecondsOf([&] {
        view.setCurrent(view.graph().nodes.back().id);
        view.viewport()->repaint();
    });
    std::cout << fmt::format("graph by {:<9}{:>7} nodes: made in the background in {:.0f} ms, shown in {:.0f} ms, a "
                             "node chosen in {:.0f} ms, median frame "
                             "{:.1f} ms, {:.2f} of {} ms\n",
                             wordOf(grouping), view.graph().nodes.size(), build, held, choose, frames[kFrames / 2],
                             frames[kFrames / 2] / kFrameBudgetMs, kFrameBudgetMs);
}

} // namespace

} // namespace assay::llk

int main(int argc, char** argv)
{
    using namespace assay;
    const test::Scratch scratch;
    const test::Offscreen application;
    const Theme theme(true);
    const Result<llk::LoadedRun> loaded = llk::loadRun(argc > 1 ? argv[1] : "", {});
    if (!loaded) {
        std::cerr << describe(loaded.error()) << '\n';
        return 1;
    }
    for (const llk::Grouping grouping : every<llk::Grouping>()) {
        llk::timeGraph(*loaded->state, grouping, theme);
    }
    return 0;
}
