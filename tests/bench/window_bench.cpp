// Times the real window, offscreen at 1920 x 1080, on one trace: opening it, frames while panning at each zoom, and
// each query from the key or click to its answer on screen. Then typing, in a synthetic report.
//
//     assay-bench TRACE
//     assay-bench PPU_STUDY    the same frames, then those of scrolling and of the overlap slider
#include "analysis/core/text.h"
#include "tests/bench/timing.h"
#include "tests/support/findings.h"
#include "tests/support/scratch.h"
#include "tests/support/traces.h"
#include "tests/support/workbench.h"
#include "views/editor/editor_page.h"

#include <QHeaderView>
#include <QScrollBar>
#include <QTableView>

#include <fmt/format.h>

#include <iostream>
#include <sys/resource.h>

namespace assay::test {

namespace {

constexpr int kFramesPerZoom = 120;
constexpr double kKeyBudgetMs = 50;

/// Each frame moves by 2 % of the view, at the top of the tracks and scrolled into the deep ones.
void timeFrames(Workbench& workbench)
{
    TimelineView& view = workbench.timeline();
    QWidget& canvas = *view.viewport();
    const auto turnWheel = [&](int eighths, Qt::KeyboardModifier modifier) {
        const QPoint at = canvas.rect().center();
        QWheelEvent event(at, canvas.mapToGlobal(at), {}, {0, eighths}, Qt::NoButton, modifier, Qt::NoScrollPhase,
                          false);
        QApplication::sendEvent(&canvas, &event);
    };
    turnWheel(120, Qt::ControlModifier); // room to pan
    for (Interval shown = view.timelineGeometry().scale.view; shown.length() > kMicrosecond;
         shown = view.timelineGeometry().scale.view) {
        std::vector<double> frames;
        for (int frame = 0; frame < kFramesPerZoom; ++frame) {
            view.verticalScrollBar()->setValue(
                frame < kFramesPerZoom / 2 ? 0 : std::min(800, view.verticalScrollBar()->maximum()));
            const bool isFirstZoom = shown.length() > view.timelineGeometry().tracks.extent.length() / 2;
            turnWheel(frame / (isFirstZoom ? 6 : kFramesPerZoom / 2) % 2 == 0 ? -24 : 24, Qt::ShiftModifier);
            frames.push_back(millisecondsOf([] { QCoreApplication::processEvents(); }));
        }
        std::ranges::sort(frames);
        report("95th percentile frame, showing " + formatDuration(shown.length()), frames[kFramesPerZoom * 95 / 100],
               kFrameBudgetMs);
        turnWheel(600, Qt::ControlModifier);
    }
    view.verticalScrollBar()->setValue(0);
    workbench.press(Qt::Key_Home);
}

void timeStudy(Workbench& workbench)
{
    const auto timeSliding = [](std::string_view what, QAbstractSlider& slider) {
        std::vector<double> frames;
        for (int frame = 1; frame <= kFramesPerZoom; ++frame) {
            frames.push_back(millisecondsOf([&] {
                slider.setValue(static_cast<int>(std::int64_t{slider.maximum()} * frame / kFramesPerZoom));
                QCoreApplication::processEvents();
            }));
        }
        std::ranges::sort(frames);
        report(what, frames[kFramesPerZoom * 95 / 100], kFrameBudgetMs);
    };
    const auto show = [&](const QString& page) {
        workbench.window.sources().currentView()->pages().showPage(page);
        workbench.settle();
    };
    show("timeline");
    timeFrames(workbench);
    timeSliding("95th percentile frame, scrolling the owners", *workbench.timeline().verticalScrollBar());
    show("counters");
    timeSliding("95th percentile frame, scrolling the counters",
                *workbench.find<QAbstractScrollArea>("Result details").verticalScrollBar());
    show("overlap");
    timeSliding("95th percentile frame, sliding the offset", workbench.find<QAbstractSlider>("Origin offset"));
}

void timeQueries(Workbench& workbench)
{
    const auto time = [&](std::string_view what, const std::function<void()>& action) {
        report(what, millisecondsOf([&] {
                   action();
                   workbench.settle();
               }),
               kAnswerBudgetMs);
    };
    SliceSearch& search = workbench.document().search();
    for (const std::string text : {"gemm", "BFloat16", "524077", "e"}) {
        time("Search for " + text, [&] { search.setText(QString::fromStdString(text)); });
    }
    time("Step through " + search.status().toStdString(), [&] { search.step(true); });
    search.setText({});
    workbench.press(Qt::Key_Escape);
    workbench.press(Qt::Key_Home);
    time("Range table: all time, all tracks", [&] { workbench.press(Qt::Key_R); });
    time("Idle gaps", [&] { workbench.press(Qt::Key_G, Qt::ControlModifier); });
    time("Kernels page", [&] { workbench.press(Qt::Key_3, Qt::ControlModifier); });

    const auto sortBy = [&](const QString& table, int column) {
        workbench.find<QTableView>(table).horizontalHeader()->setSortIndicator(column, Qt::DescendingOrder);
    };
    if (workbench.shows("call")) {
        auto& kernels = workbench.find<QTableView>("Kernel summary");
        time("Sort kernels by calls",
             [&] { sortBy("Kernel summary", kernels.model()->headerData(5, Qt::Horizontal) == "Calls" ? 5 : 4); });
        time("List the calls of the commonest", [&] { kernels.selectRow(0); });
        time(fmt::format("Sort its {} calls", workbench.find<QTableView>("Calls").model()->rowCount()),
             [&] { sortBy("Calls", 1); });
    }
    time("Operators page, with its analysis", [&] { workbench.press(Qt::Key_4, Qt::ControlModifier); });
    time("Explain an operator", [&] { workbench.press(Qt::Key_Down); });
    for (const auto& [page, key] : {std::pair("Modules page", Qt::Key_5),
                                    {"Steps page", Qt::Key_6},
                                    {"Roofline page", Qt::Key_7},
                                    {"Findings page", Qt::Key_9}}) {
        time(page, [&, shortcut = key] { workbench.press(shortcut, Qt::ControlModifier); });
    }
}

/// In documents of over 5,000 lines, nearly all of them rows that are checked cell by cell.
void timeTyping(Workbench& workbench, const std::filesystem::path& folder)
{
    constexpr int kShapes = 5000;
    constexpr std::size_t kKeys = 40;

    TraceText trace;
    for (int shape = 0; shape < kShapes; ++shape) {
        trace.call("aten::mm", shape * 500, "gemm", 490, mmArgs(1024 + shape, 1024, 1024));
    }
    writeReport(measure(trace.onH100().analyse()), folder);
    workbench.open(folder);
    EditorPage& editor = *workbench.window.sources().currentView()->editor();
    for (const char* file : {"category_findings/gemm_findings.md", "analysis.md"}) {
        editor.goTo(folder / file, kShapes / 2);
        workbench.press(Qt::Key_End);
        QTest::qWait(1000);
        std::vector<double> times(kKeys);
        std::ranges::generate(times, [&] { return millisecondsOf([&] { workbench.type("x"); }); });
        std::ranges::sort(times);
        report(fmt::format("Key to diagnostics, 95th percentile, {} lines",
                           std::ranges::count(editor.documents().current()->text(), '\n')),
               times[kKeys * 95 / 100], kKeyBudgetMs);
        report("Preview after a pause", millisecondsOf([&] {
                   editor.findChild<Preview*>()->setMarkdown(editor.documents().current()->text());
                   workbench.settle();
               }),
               kAnswerBudgetMs);
    }
}

int run(const std::filesystem::path& trace)
{
    const Scratch scratch;
    Workbench workbench({1920, 1080}, false);
    workbench.services.firstPage = "timeline";
    const double openMs = millisecondsOf([&] { workbench.open(trace); });
    if (const std::optional<Diagnostic>& error = workbench.window.sources().current()->error) {
        std::cerr << describe(*error) << '\n';
        return 1;
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::cout << fmt::format("{:<46}{:>8.1f} ms  {} MiB\n", "Open, to the timeline's first frame", openMs,
                             usage.ru_maxrss / 1024);
    if (workbench.window.sources().currentCapture() == nullptr) {
        timeStudy(workbench);
        return 0;
    }
    timeFrames(workbench);
    timeQueries(workbench);
    timeTyping(workbench, scratch / "report");
    return 0;
}

} // namespace

} // namespace assay::test

int main(int argc, char** argv)
try {
    if (argc != 2) {
        std::cerr << "usage: assay-bench TRACE\n";
        return 2;
    }
    return assay::test::run(argv[1]);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
