// Times the race-seam graph in the real window, offscreen at 1920 x 1080, at each grouping.
//
//     assay-llk-bench FACTS|AUDIT|REVIEW
#include "analysis/llk/publish/seam_graph.h"
#include "models/llk/run_document.h"
#include "tests/support/scratch.h"
#include "tests/support/workbench.h"
#include "views/graph_view.h"

#include <QScrollBar>

#include <fmt/format.h>

#include <iostream>

namespace assay::llk {

namespace {

constexpr int kFrames = 40;
constexpr double kFrameBudgetMs = 16;

double millisecondsOf(const std::function<void()>& action)
{
    QElapsedTimer timer;
    timer.start();
    action();
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

void timeGraph(const RunState& state, Grouping grouping, const Theme& theme)
{
    GraphView view(theme, "Graph");
    view.resize(1920, 1080);
    view.show();
    QCoreApplication::processEvents();
    const double build = millisecondsOf([&] { view.setGraph(seamGraphOf(state, {grouping}).graph); });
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
    std::cout << fmt::format("graph by {:<9}{:>7} nodes: made in {:.0f} ms, a node chosen in {:.0f} ms, median frame "
                             "{:.1f} ms, {:.2f} of {} ms\n",
                             wordOf(grouping), view.graph().nodes.size(), build, choose, frames[kFrames / 2],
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
    for (const llk::Grouping grouping : llk::every<llk::Grouping>()) {
        llk::timeGraph(*loaded->state, grouping, theme);
    }
    return 0;
}
