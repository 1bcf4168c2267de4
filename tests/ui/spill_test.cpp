#include "analysis/core/text.h"
#include "analysis/spill/capsule/append.h"
#include "tests/support/spill.h"
#include "tests/ui/dialogs.h"
#include "views/editor/editor_page.h"
#include "views/editor/source_view.h"
#include "views/figure_canvas.h"
#include "views/form_dialog.h"
#include "views/graph_view.h"
#include "views/matrix_view.h"

#include <QDropEvent>
#include <QMimeData>
#include <QSpinBox>
#include <QTableView>

namespace assay::test {

namespace {

struct SpillWindow : Scratch, Workbench {
    [[nodiscard]] PageStack& pages() { return window.sources().current()->view->pages(); }

    void show(const QString& page)
    {
        pages().showPage(page);
        settle();
        REQUIRE(pages().currentPage() == page);
    }

    [[nodiscard]] QStringList column(const QString& table, const QString& heading)
    {
        const QTableView& view = find<QTableView>(table);
        const QAbstractItemModel& model = *view.model();
        QStringList cells;
        for (int at = 0; at < model.columnCount(); ++at) {
            for (int row = 0;
                 row < model.rowCount() && !view.isColumnHidden(at) && model.headerData(at, Qt::Horizontal) == heading;
                 ++row) {
                cells << model.index(row, at).data().toString();
            }
        }
        return cells;
    }

    void drop(QWidget& target, const std::vector<std::filesystem::path>& files)
    {
        QList<QUrl> urls;
        std::ranges::transform(files, std::back_inserter(urls),
                               [](const auto& file) { return QUrl::fromLocalFile(file.c_str()); });
        QMimeData data;
        data.setUrls(urls);
        QDragEnterEvent enter({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent release({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(&target, &enter);
        QApplication::sendEvent(&target, &release);
        settle();
    }

    void command(const QString& title)
    {
        press(Qt::Key_P, Qt::ControlModifier | Qt::ShiftModifier);
        type(title);
        press(Qt::Key_Return);
    }

    void push(const QString& button) { click(find<QPushButton>(button)); }
};

} // namespace

TEST_CASE("A log opens as a kernel table, joins a profile and compares with a baseline", "[ui][spill]")
{
    SpillWindow session;
    session.open(session.write("build.log", ptxasEntry("_Z1aPf", 32) + ptxasEntry("_Z1bPf", 72, 8)));
    CHECK(session.shows("Spills in 1 of 2 kernels."));
    CHECK(session.column("Kernels", "Kernel") == QStringList{"a", "b"});

    session.drop(*session.find<QTableView>("Kernels").viewport(),
                 {session.write("b.csv", rawPage("b(float *)", 72, 3900))});
    CHECK(session.column("Kernels", "Spill requests") == QStringList{"–", "3,900"});
    session.find<QTableView>("Kernels").setFocus();
    session.press(Qt::Key_Down);
    CHECK(session.find<SourceView>("Evidence").cursorLine() == 5);

    session.show("metrics");
    CHECK(session.column("Metrics", "Metric").contains("dram__bytes.sum"));
    session.show("occupancy");
    CHECK(session.shows("37.5% occupancy."));
    session.find<QSpinBox>("Registers per thread").setValue(64);
    CHECK(session.shows("50% occupancy."));

    session.show("compare");
    session.drop(session.find<QStackedWidget>("Compare"), {session.write("old.log", ptxasEntry("_Z1bPf", 72))});
    CHECK(session.column("Changes", "Change") == QStringList{"worse", "added"});
}

TEST_CASE("A point of a sweep leads to the line that it comes from, and the study's pages follow a save", "[ui][spill]")
{
    SpillWindow session;
    const auto file = writeCapStudy(
        session, R"(, "motifs": [{"id": "m", "motif": "norm", "sweep": "cap", "variant": "cap32", "at": 40}])");
    session.open(file);
    CHECK(session.shows("Spills begin at maxrregcount = 32."));
    session.show("pairs");
    CHECK(session.column("Pairs", "Time") == QStringList{"slower"});
    session.show("motifs");
    CHECK(session.find<GraphView>("Motif map").graph().nodes.size() == 3);
    session.show("local");
    CHECK(session.column("Local memory", "Class") == QStringList{"none", "none", "spill_dominant"});

    session.show("sweeps");
    auto& canvas = session.find<FigureCanvas>("Spills");
    const FigureGeometry geometry = canvas.figureGeometry();
    session.doubleClick(canvas, geometry.pixelOf(geometry.figure.curves[0].points[2]).value().toPoint());
    REQUIRE(session.pages().currentPage() == "variants");
    CHECK(session.shows("cap32.log, line 1"));
    CHECK(session.find<SourceView>("Evidence").text().contains("40 bytes spill stores"));

    session.write("study/cap64.csv", rawPage("k", 64, 0, "Tile"));
    session.drop(session.pages(), {session / "study/cap64.csv"});
    session.push("Add");
    session.show("variants");
    CHECK(session.column("Variants", "Provenance") == QStringList{"static", "conflict", "static"});
}

TEST_CASE("A study is put together by dropping files", "[ui][spill]")
{
    SpillWindow session;
    session.command("New spill study");
    session.find<QLineEdit>("Folder").setText((session / "new").c_str());
    auto& templates = session.find<QComboBox>("Template");
    templates.setCurrentIndex(templates.findText("empty", Qt::MatchStartsWith));
    session.push("Create");
    REQUIRE(session.shows("The study has no variants yet."));

    session.drop(session.pages(),
                 {session.write("acc8.csv", rawPage("k", 32, 0)), session.write("acc16.csv", rawPage("k", 40, 0)),
                  session.write("acc32.csv", rawPage("k", 64, 3900))});
    session.find<QLineEdit>("Knob to sweep").setText("acc");
    session.push("Add");
    CHECK(session.shows("Spills begin at acc = 32."));
    CHECK(contentOf(session / "new/acc32.csv") == contentOf(session / "acc32.csv"));
    session.show("hardware");
    CHECK(session.find<MatrixView>("Capability matrix").matrix().cell({1, 0}).sign == "value");
}

TEST_CASE("The runner shows its commands first, and can be cancelled", "[ui][spill]")
{
    SpillWindow session;
    StubPrograms stubs(session);
    stubs.add("compile", fmt::format("[ $1 = 64 ] && touch waiting && sleep 60\nprintf \"{}\"", ptxasEntry("k", 99)));
    session.open(writeCapStudy(session, R"(, "run": {"steps": {"compile": ["compile", "{maxrregcount}"]}})"));
    session.show("run");
    CHECK(session.find<SourceView>("Commands").text().contains("bin/compile 128"));
    CHECK_FALSE(std::filesystem::exists(session / "study/results"));

    QTest::mouseClick(&session.find<QPushButton>("Run these commands"), Qt::LeftButton);
    REQUIRE(QTest::qWaitFor([&] { return std::filesystem::exists(session / "study/waiting"); }, 30'000));
    CHECK(QTest::qWaitFor([&] { return session.shows("cap64: compile"); }, 30'000));
    session.push("Cancel the run");
    CHECK(session.shows("The run was cancelled."));
    session.push("Open the results");
    session.show("variants");
    CHECK(session.column("Variants", "Registers") == QStringList{"99", "–", "–"});
}

TEST_CASE("A claim is added to a capsule in the editor, and can be undone", "[ui][spill]")
{
    SpillWindow session;
    REQUIRE(spill::writeNewCapsule(session / "capsule.yaml", "Caps"));
    session.open(session / "capsule.yaml");
    const TextDocument& document = *session.window.sources().current()->view->editor()->documents().current();
    session.command("Add claim");
    session.find<QLineEdit>("claim").setText("A cap of 64 spills");
    session.push("Add");
    CHECK(contains(document.text(), "- id: C001\n      claim: A cap of 64 spills\n"));
    CHECK(document.text().starts_with("# The ledgers only grow."));
    CHECK(document.problems().empty());
    session.press(Qt::Key_Z, Qt::ControlModifier);
    CHECK_FALSE(document.isEdited());
}

} // namespace assay::test
