// Times the real window, offscreen at 1920 x 1080: opening a file of any area, and then each of its pages until it is
// drawn. It also gives the longest that the window was held, as work in the background does not count against that.
//
//     assay-pages-bench FILE|DIR
#include "tests/bench/timing.h"
#include "tests/support/scratch.h"
#include "tests/support/workbench.h"
#include "views/matrix_view.h"

#include <QLineEdit>

#include <iostream>

namespace assay::test {

namespace {

void time(Workbench& workbench, const std::string& what, const std::function<void()>& action)
{
    QElapsedTimer sinceTick;
    qint64 longestMs = 0;
    const auto tick = [&] { longestMs = std::max(longestMs, sinceTick.restart()); };
    QTimer ticker;
    QObject::connect(&ticker, &QTimer::timeout, tick);
    ticker.start(1);
    sinceTick.start();
    const double milliseconds = millisecondsOf([&] {
        action();
        workbench.settle();
        workbench.window.repaint();
    });
    tick();
    report(fmt::format("{}, held for {} ms", what, longestMs), milliseconds, kAnswerBudgetMs);
}

/// The example's plan has a call of three inputs, and the first two are made larger.
void timeExplorer(Workbench& workbench)
{
    for (const int size : {8, 128, 512}) {
        auto& shapes = workbench.find<QLineEdit>("Shapes");
        shapes.setText(QString("[%1,%1] [%1,%1] [%1]").arg(size));
        shapes.setFocus();
        time(workbench, fmt::format("all cases at {}", size), [&] { workbench.press(Qt::Key_Return); });
        workbench.find<MatrixView>("Legal cases").setFocus();
        time(workbench, fmt::format("one case at {}", size), [&] { workbench.press(Qt::Key_Down); });
    }
}

int run(const std::filesystem::path& path)
{
    const Scratch scratch;
    Workbench workbench({1920, 1080}, false);
    time(workbench, "open", [&] { workbench.open(path); });
    DocumentView* view = workbench.window.sources().currentView();
    if (view == nullptr) {
        std::cerr << describe(workbench.window.sources().currentProblems().at(0)) << '\n';
        return 1;
    }
    for (const Page& page : std::vector(view->pages().pages())) {
        time(workbench, page.id.toStdString(), [&] { view->pages().showPage(page.id); });
        if (page.id == "sharding") {
            timeExplorer(workbench);
        }
    }
    return 0;
}

} // namespace

} // namespace assay::test

int main(int argc, char** argv)
try {
    return assay::test::run(argc > 1 ? argv[1] : "");
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
