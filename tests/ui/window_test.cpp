#include "tests/ui/dialogs.h"
#include "tests/ui/session.h"

#include <QClipboard>
#include <QHeaderView>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QMimeData>
#include <QPushButton>
#include <QSvgRenderer>
#include <QToolButton>
#include <QTreeWidget>

#include <sys/stat.h>

namespace assay::test {

namespace {

QPoint rowCentre(const QTableView& table, int row)
{
    return {60, table.rowViewportPosition(row) + (table.rowHeight(row) / 2)};
}

void exportAs(Session& session, const QString& offer, const std::filesystem::path& path)
{
    chooseExport(session, offer);
    chooseFile(session, path);
}

} // namespace

TEST_CASE("A trace opens by Ctrl+O, by drop and from the recent list", "[ui]")
{
    Scratch scratch;
    Workbench workbench;
    const auto file = scratch.write("trace.json", twoStepTrace());
    const QString verdict = "GPU 0 computed for 50.0% of its 760.0 µs window.";
    workbench.press(Qt::Key_O, Qt::ControlModifier);
    chooseFile(workbench, file);
    CHECK(workbench.shows(verdict));

    workbench.press(Qt::Key_W, Qt::ControlModifier);
    REQUIRE(!workbench.shows(verdict));
    workbench.click(*workbench.find<QListWidget>("Recent files").viewport(), {40, 10});
    CHECK(workbench.shows(verdict));

    QMimeData dropped;
    dropped.setUrls(
        {QUrl::fromLocalFile(QString::fromStdString(scratch.write("host.json", TraceText().op("a", 1, 1).json())))});
    QDragEnterEvent enter({300, 300}, Qt::MoveAction | Qt::CopyAction, &dropped, Qt::LeftButton, Qt::ShiftModifier);
    QDropEvent drop({300, 300}, Qt::MoveAction | Qt::CopyAction, &dropped, Qt::LeftButton, Qt::ShiftModifier);
    QApplication::sendEvent(&workbench.window, &enter);
    QApplication::sendEvent(&workbench.window, &drop);
    workbench.settle();
    CHECK(drop.dropAction() == Qt::CopyAction);
    CHECK(workbench.shows("This trace has no GPU work."));
    CHECK(workbench.find<QListWidget>("Sources").count() == 2);
}

TEST_CASE("The example opens from the start page, marked as synthetic and with nothing to repair", "[ui]")
{
    const Scratch scratch;
    Workbench workbench;
    workbench.click(*workbench.find<QListWidget>("Examples").viewport(), {40, 10});
    CHECK(workbench.shows("Example (synthetic)"));
    CHECK(workbench.shows("The largest loss is idle time"));
    CHECK(workbench.window.sources().current()->problems().empty());
    workbench.click(*workbench.find<QListWidget>("Sources").viewport(), {40, 36});
    CHECK(workbench.shows("The largest loss is exposed communication"));
}

TEST_CASE("A refusal appears in the page, and trying again reads the file anew", "[ui]")
{
    Scratch scratch;
    Workbench workbench;
    workbench.open(scratch.write("trace.json", "<html>"));
    CHECK(workbench.shows("It is HTML"));
    CHECK(workbench.shows("trace.json  ·  not_a_trace"));
    CHECK(QApplication::activeModalWidget() == nullptr);
    scratch.write("trace.json", twoStepTrace());
    workbench.press(Qt::Key_F5);
    CHECK(workbench.shows("GPU 0 computed"));
}

TEST_CASE("The window stays live while a load waits, shows it as a job, and cancels it", "[ui]")
{
    const Scratch scratch;
    Workbench workbench;
    REQUIRE(mkfifo((scratch / "pipe").c_str(), 0600) == 0);
    workbench.window.sources().open(QString::fromStdString(scratch / "pipe"));
    REQUIRE(QTest::qWaitFor([&] { return workbench.find<QTabBar>("Drawer").tabText(1) == "Jobs 1"; }));
    workbench.click(workbench.find<QToolButton>("Cancel"));
    CHECK(workbench.shows("Cancelled."));
    CHECK(workbench.shows("Try again"));
}

TEST_CASE("Repairs stay visible, and F8 leads to their events", "[ui]")
{
    Scratch scratch;
    Workbench workbench;
    const std::string text = TraceText().launch(1, 1).kernel("good", 5, 2, 1).kernel("backwards", 9, -1, 1).json();
    workbench.open(scratch.write("trace.json", text.substr(0, text.size() - 2)));
    CHECK(workbench.shows("2 warnings"));
    CHECK(workbench.shows("Kernel time, at least"));
    CHECK(workbench.shows("Set aside 1 slice with a negative duration."));

    workbench.press(Qt::Key_F8);
    workbench.press(Qt::Key_F8);
    CHECK(workbench.find<QTreeWidget>("Problems").currentItem()->text(2) == "negative_duration");
    const QString details = workbench.find<QTextBrowser>("Details").toPlainText();
    CHECK(details.startsWith("backwards"));
    CHECK(details.contains("Set aside"));
}

TEST_CASE("A kernel row shows its calls, and each leads to the timeline", "[ui]")
{
    Session session(Qt::Key_3);
    auto& kernels = session.find<QTableView>("Kernel summary");
    session.click(*kernels.viewport(), rowCentre(kernels, 1));
    CHECK(session.isSelected(Known::Relu));
    CHECK(session.column("Calls", "Duration (µs)") == QStringList{"80.000"});
    session.press(Qt::Key_Up);
    CHECK(session.column("Calls", "Duration (µs)") == QStringList{"200.000", "100.000"});

    auto& calls = session.find<QTableView>("Calls");
    session.doubleClick(*calls.viewport(), rowCentre(calls, 1));
    CHECK(session.document().pages().currentPage() == "timeline");
    CHECK(session.isSelected(Known::Gemm2));
    CHECK(session.timeline().hasFocus());

    session.click(session.canvas(), session.rectOf(Known::Relu).center());
    session.press(Qt::Key_3, Qt::ControlModifier);
    CHECK(kernels.currentIndex().row() == 1);
}

TEST_CASE("A table sorts by value, filters as one types, and copies what is shown", "[ui]")
{
    Session session(Qt::Key_3);
    QHeaderView& header = *session.find<QTableView>("Kernel summary").horizontalHeader();
    const int total = 4;
    session.click(*header.viewport(), {header.sectionViewportPosition(total) + 30, 10});
    CHECK(session.column("Kernel summary", "Total (µs)") == QStringList{"80.000", "300.000"});

    session.click(session.find<QLineEdit>("Filter Kernel summary"));
    session.type("aten::MM");
    CHECK(session.column("Kernel summary", "Kernel") == QStringList{"gemm"});
    session.press(Qt::Key_Return);
    session.press(Qt::Key_A, Qt::ControlModifier);
    session.press(Qt::Key_C, Qt::ControlModifier);
    CHECK(QApplication::clipboard()->text().section('\n', 1).startsWith("gemm\taten::mm\t300\t2\t150\t"));

    session.click(session.find<QLineEdit>("Filter Kernel summary"));
    session.type("x");
    CHECK(session.shows("No rows match."));
}

TEST_CASE("Tables, charts and the timeline export as files", "[ui]")
{
    Session session(Qt::Key_3);
    exportAs(session, "Kernel summary as CSV…", session / "kernels.csv");
    CHECK(contentOf(session / "kernels.csv").find("\nGEMM,aten::mm,gemm,7,300,2,150,100,200,") != std::string::npos);
    exportAs(session, "Durations as PNG…", session / "chart.png");
    CHECK(!QImage(QString::fromStdString(session / "chart.png")).isNull());

    session.press(Qt::Key_2, Qt::ControlModifier);
    exportAs(session, "Timeline as SVG…", session / "timeline.svg");
    CHECK(QSvgRenderer(QString::fromStdString(session / "timeline.svg")).isValid());
    CHECK(contentOf(session / "timeline.svg").find(">gemm</text>") != std::string::npos);
}

TEST_CASE("The palette finds commands by fuzzy typing, and the theme switches live", "[ui]")
{
    Session session;
    const auto canvasColour = [&] {
        return session.canvas().grab().toImage().pixelColor(400, session.canvas().height() - 5);
    };
    CHECK(canvasColour() == QColor(0x14171C));
    session.press(Qt::Key_P, Qt::ControlModifier | Qt::ShiftModifier);
    session.type("swtch lght");
    session.press(Qt::Key_Return);
    CHECK(canvasColour() == Qt::white);
    CHECK(!MainWindow::prefersDark(session.settings));

    session.press(Qt::Key_F, Qt::ControlModifier);
    session.type(">");
    session.type("go to kernels");
    session.press(Qt::Key_Return);
    CHECK(session.document().pages().currentPage() == "kernels");

    session.press(Qt::Key_Question);
    session.type("zoom in");
    CHECK(session.find<QTreeWidget>("Results").currentItem()->text(1).startsWith("W"));
}

TEST_CASE("Every page fits 1280 x 720, and every control that takes focus has a name", "[ui]")
{
    Session session;
    session.press(Qt::Key_J, Qt::ControlModifier);
    for (const Qt::Key page : {Qt::Key_1, Qt::Key_2, Qt::Key_3}) {
        session.press(page, Qt::ControlModifier);
        CHECK(session.window.minimumSizeHint().expandedTo({1280, 720}) == QSize(1280, 720));
        for (const QWidget* widget : session.window.findChildren<QWidget*>()) {
            if (widget->isVisible() && (widget->focusPolicy() & Qt::TabFocus) != 0 && widget->focusProxy() == nullptr) {
                INFO(widget->metaObject()->className());
                CHECK(!(widget->accessibleName() + widget->property("text").toString()).isEmpty());
            }
        }
    }
}

TEST_CASE("The side panes have their whole width on a small screen", "[ui]")
{
    Session session;
    session.window.resize(1280, 720);
    session.settle();
    CHECK(session.find<QTextBrowser>("Details").width() >= 300);
}

TEST_CASE("Tab goes through a page before the panes beside it, and the palette has its buttons", "[ui]")
{
    Session session(Qt::Key_9);
    session.find<QPushButton>("Write the report").setFocus();
    session.press(Qt::Key_Tab);
    CHECK(session.window.focusWidget()->accessibleName() == "Platform");
    QStringList stops;
    while (stops.size() < 200 && !stops.contains("Details")) {
        session.press(Qt::Key_Tab);
        stops << session.window.focusWidget()->accessibleName();
    }
    CHECK(stops.contains("Details"));
    CHECK(stops.join(',').contains("Edit"));

    session.press(Qt::Key_P, Qt::ControlModifier | Qt::ShiftModifier);
    session.type("write the report");
    session.press(Qt::Key_Return);
    CHECK(QApplication::activeModalWidget() != nullptr);
}

} // namespace assay::test
