#include "analysis/core/io/files.h"
#include "analysis/llk/review/standing.h"
#include "models/llk/work_model.h"
#include "models/qt_text.h"
#include "tests/ui/dialogs.h"
#include "tests/ui/llk_desk.h"
#include "views/controls.h"
#include "views/editor/source_view.h"
#include "views/graph_view.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QComboBox>
#include <QListView>
#include <QTableView>
#include <QTextBrowser>

namespace assay::llk {

using test::Workbench;

TEST_CASE("An annotation is confirmed, and goes stale when its lines change", "[llk]")
{
    Desk desk;
    Workbench& workbench = desk.workbench;
    workbench.open(desk.sample.review());
    desk.fill("Reviewer", "second-reviewer");
    desk.show("confirmations");
    workbench.find<QTableView>("Confirmation queue").setFocus();
    workbench.press(Qt::Key_Down); // past the one that is stale already
    REQUIRE(workbench.shows("Do the cited lines show"));
    const Review before = desk.saved();
    desk.push("Confirm");
    CHECK(workbench.shows("confirmed by second-reviewer"));

    desk.sample.editSource(kUnpack, "Hold the unpacker until", "Never hold it until");
    REQUIRE(desk.comesToShow("stale; was confirmed by second-reviewer"));
    CHECK(workbench.find<SourceView>("What changed").text().contains("-     // Hold the unpacker until"));
    CHECK(workbench.find<SourceView>("What changed").text().contains("+     // Never hold it until"));
    const Review after = desk.saved();
    CHECK((after.entries == before.entries));
    CHECK(std::ranges::count_if(after.joins, [](const Join& join) {
              return join.confirmed && join.confirmed->by == "second-reviewer";
          }) == 1);
}

TEST_CASE("A review starts at the preflight, and goes through like sites by keyboard", "[llk]")
{
    Desk desk;
    Workbench& workbench = desk.workbench;
    std::filesystem::remove(desk.sample.review());
    workbench.open(desk.sample.audit());
    CHECK(workbench.shows("noc-sync are limited to UNCERTAIN"));
    workbench.find<QComboBox>("isa-path").setCurrentText("yes");
    CHECK_FALSE(workbench.shows("noc-sync are limited to UNCERTAIN"));
    workbench.find<QPushButton>("Proceed").click();

    desk.chooseSite("unpack_init");
    workbench.press(Qt::Key_Down);
    CHECK(workbench.find<SourceView>("Source").marks().size() == 2); // the store and its guard
    workbench.press(Qt::Key_K);
    workbench.press(Qt::Key_S);
    workbench.type("They are synced together.");
    workbench.press(Qt::Key_Return);
    CHECK(workbench.shows("Refused by rule M07"));
    desk.fill("Safe because", "The sync follows.");
    desk.fill("Revision", "page 1");
    workbench.press(Qt::Key_Return);
    REQUIRE(desk.saved().entries.size() == 3);
    CHECK(desk.saved().entries[0].cites.at(0).lines == LineRange{6, 18});

    // The next open site has come up, and the authority is kept.
    workbench.press(Qt::Key_R);
    workbench.type("Nothing orders it.");
    workbench.press(Qt::Key_Return);
    CHECK(desk.saved().entries.back().site.line == 12);
    workbench.press(Qt::Key_D);
    workbench.type("It is no such site.");
    workbench.press(Qt::Key_Return);
    CHECK(workbench.shows("Refused by rule M04"));
    workbench.find<SourceView>("Source").setSelection(7, 0, 9, 0);
    workbench.press(Qt::Key_Return);
    CHECK(desk.saved().entries.back().cites.at(0).lines == LineRange{8, 9});

    workbench.find<SourceView>("Source").showLine(28);
    workbench.press(Qt::Key_Plus);
    workbench.type("No checker sees this.");
    workbench.press(Qt::Key_Return);
    CHECK((desk.saved().entries.back().candidate.empty() && desk.saved().entries.back().site.line == 28));
}

TEST_CASE("A seam is chosen in the graph and discharged, and the picture stays put", "[llk]")
{
    Desk desk;
    Workbench& workbench = desk.workbench;
    workbench.open(desk.sample.review());
    desk.show("graph");
    auto& view = workbench.find<GraphView>("Race-seam graph");
    const auto indexOf = [&](std::string_view label) {
        return static_cast<std::size_t>(std::ranges::find(view.graph().nodes, label, &GraphNode::label) -
                                        view.graph().nodes.begin());
    };
    const QRect box = view.rectOfNode(indexOf("S03 one writer"));
    workbench.click(*view.viewport(), box.center());
    CHECK(
        workbench.find<QWidget>("Bits by thread").accessibleDescription().contains("MATH: 1 write; atomic 0x00003c00"));
    desk.push("Discharge…");
    REQUIRE(workbench.shows("To prove: No other thread writes the word."));
    desk.fill("Reason", "Proved.");
    desk.push("Discharge");
    CHECK(view.current()->state == GraphState::Good);
    CHECK(view.rectOfNode(indexOf("S03 one writer")) == box);

    desk.push("Race…");
    desk.fill("Reason", "It was not.");
    desk.fill("Link 1 guarantee", "one");
    desk.fill("Link 2 guarantee", "two");
    workbench.find<QComboBox>("Link 2 class").setCurrentText("mmio-race");
    desk.fill("Fix", "Take the mutex.");
    desk.push("Raise");
    CHECK(view.current()->state == GraphState::Bad);
    CHECK(desk.saved().history.size() == 1);
}

TEST_CASE("The worklist is copied and exported as it is filtered, and a word's bits as a picture", "[llk]")
{
    Desk desk;
    Workbench& workbench = desk.workbench;
    workbench.open(desk.sample.review());
    desk.chooseSite("unpack_init");
    workbench.press(Qt::Key_C, Qt::ControlModifier);
    const QStringList copied = QApplication::clipboard()->text().split('\n', Qt::SkipEmptyParts);
    REQUIRE(copied.size() == 2);
    CHECK((copied[0].startsWith("Class\tSite\t") && copied[1].contains("unpack_init")));

    chooseExport(workbench, "Worklist as CSV…");
    chooseFile(workbench, desk.sample / "work.csv");
    const QString rows = toQt(test::contentOf(desk.sample / "work.csv"));
    CHECK(rows.count('\n') == workbench.find<QListView>("Worklist").model()->rowCount() + 1);
    CHECK(rows.split('\n').filter("unpack_init").size() == rows.count('\n') - 1);

    desk.show("graph");
    auto& view = workbench.find<GraphView>("Race-seam graph");
    const auto seam = std::ranges::find(view.graph().nodes, "S03 one writer", &GraphNode::label);
    workbench.click(*view.viewport(),
                    view.rectOfNode(static_cast<std::size_t>(seam - view.graph().nodes.begin())).center());
    chooseExport(workbench, "Bits by thread as SVG…");
    chooseFile(workbench, desk.sample / "bits.svg");
    CHECK(contains(test::contentOf(desk.sample / "bits.svg"), ">Contested<"));
}

TEST_CASE("A record that another program removes is missed, and can be restored", "[llk]")
{
    Desk desk;
    desk.workbench.open(desk.sample.review());
    Review review = desk.saved();
    const std::size_t joins = review.joins.size();
    std::erase_if(review.joins, [](const Join& join) { return join.type == JoinType::Annotation; });
    valueOf(saveFile(desk.sample.review(), reviewText(review)));
    REQUIRE(desk.comesToShow("is gone"));
    desk.push("Restore what another program removed");
    CHECK(desk.saved().joins.size() == joins);
    CHECK_FALSE(desk.workbench.shows("is gone"));
}

TEST_CASE("Without the source the worklist shows the facts, and a function is compared across architectures", "[llk]")
{
    Desk desk;
    Workbench& workbench = desk.workbench;
    workbench.open(desk.sample / "second/audit.quasar.json");
    desk.chooseSite("unpack_to_dest cfg32");
    CHECK(workbench.shows("Facts only"));
    CHECK(workbench.find<SourceView>("Source").text(35).contains("TTI_UNPACR(1)"));
    workbench.press(Qt::Key_X);
    const QAbstractItemModel& across = *workbench.find<QTableView>("Across architectures").model();
    REQUIRE(across.columnCount() == 4);
    CHECK(across.index(0, 1).data().toString().startsWith("NO_LOCAL_ORDERING"));
    CHECK(across.index(0, 3).data().toString().startsWith("AUTOTTSYNC_ORDERED"));

    WorkModel model;
    const QAbstractItemModelTester tester(&model, QAbstractItemModelTester::FailureReportingMode::Fatal);
    model.show(std::make_shared<const RunState>(desk.sample.open()), {.states = StateFilter::Flagged});
    CHECK(model.rowCount() == 4);
}

} // namespace assay::llk
