#include "analysis/core/text.h"
#include "tests/support/catch.h"
#include "tests/support/ppu.h"
#include "tests/support/workbench.h"
#include "ui/ppu/timeline_body.h"
#include "views/data_table.h"
#include "views/editor/text_editor.h"
#include "views/form_dialog.h"
#include "views/graph_view.h"

#include <QListWidget>
#include <QSlider>

namespace assay::test {

namespace {

class PpuWindow : public PpuStudy, public Workbench {
public:
    using Workbench::open;

    [[nodiscard]] DocumentView& view() { return *window.sources().currentView(); }

    void goTo(const QString& page)
    {
        view().pages().showPage(page);
        settle();
        REQUIRE(view().pages().currentPage() == page);
    }

    void push(const QString& button)
    {
        click(find<QAbstractButton>(button));
        settle();
    }

    /// For what the file watcher brings about.
    void waitFor(const std::function<bool()>& hasHappened)
    {
        REQUIRE(QTest::qWaitFor(hasHappened, 20'000));
        settle();
    }
};

} // namespace

TEST_CASE("A dropped buffer is decoded, merged and kept as a journal row", "[ppu][ui]")
{
    PpuWindow ui;
    ui.remove({"joint", "reports", "journal.json", "calibration", "timeline/attempt-1", "acu/attempt-1"});
    for (const char* output : {"canonical", "perfetto", "summary", "receipt"}) {
        ui.remove({std::string("timeline/attempt-2/fine.timeline.") + output + ".json"});
    }
    ui.open(ui.file("timeline/attempt-2/fine.timeline.bin"));
    CHECK(ui.view().pages().currentPage() == "timeline");
    CHECK(ui.shows("not sealed yet"));

    ui.push("Next step");
    ui.push("Decode");
    CHECK(ui.shows("accepted, decision grade"));
    ui.goTo("summary");
    ui.push("Merge timeline/attempt-2 with acu/attempt-2");
    CHECK(ui.find<QLineEdit>("B/C measurement").text() == "timeline/attempt-2/probes.b-c.json");
    ui.push("Merge");
    REQUIRE(ui.view().pages().currentPage() == "overlap");
    CHECK(ui.shows("4. Probe cost"));

    const QImage atZero = ui.find<QWidget>("Overlap").grab().toImage();
    ui.find<QSlider>("Origin offset").setFocus();
    ui.press(Qt::Key_End);
    CHECK(ui.find<QWidget>("Overlap").grab().toImage() != atZero);

    ui.push("Add this result to the journal…");
    for (const char* label : {"Question", "Finding", "Decision", "Control pipeline"}) {
        ui.find<QLineEdit>(label).setText("some words");
    }
    ui.push("Add");
    CHECK(ui.shows("Void if must be given"));
    CHECK(ui.find<QPlainTextEdit>("Void if").hasFocus());
    ui.find<QPlainTextEdit>("Void if").setPlainText("a wait moves");
    ui.push("Add");
    CHECK(ui.shows("1 of 1 conclusion"));
    CHECK(contains(contentOf(ui.file("journal.json")), "\"route\": \"joint\""));

    const auto state = [&] {
        return exactText(ui.window.findChild<DataTable*>("Reuse")->table().columns.front().cell(0), Unit::Text);
    };
    CHECK(state() == "review");
    ui.find<QComboBox>("Void if a wait moves").setCurrentIndex(1);
    ui.settle();
    CHECK(state() == "reusable");
}

TEST_CASE("Nothing in the timeline measures across owners", "[ppu][ui]")
{
    PpuWindow ui;
    ui.open(ui.file("timeline/attempt-1"));
    TimelineView& timeline = ui.timeline();
    ppu::TimelineModel& model = ui.window.findChild<ppu::TimelineBody*>()->model();
    const std::vector<TrackGroup>& owners = model.state.tracks().groups;
    const auto pointOn = [&](std::size_t owner, int x) {
        return QPoint(
            x, timeline.timelineGeometry().rows.of(owners[owner].tracks.front()).value_or(TrackRow()).laneTop(0) + 5);
    };
    ui.drag(*timeline.viewport(), pointOn(1, 300), pointOn(3, 600));
    ui.settle();
    CHECK(model.selection.range().value_or(TrackRange()).tracks == owners[1].tracks);
    CHECK(ui.shows("of math-b0"));
    ui.press(Qt::Key_M);
    CHECK(model.state.scratchMark().value_or(Mark()).group == owners[1].key);

    // A search goes owner by owner, never by start.
    ui.press(Qt::Key_F, Qt::ControlModifier);
    ui.type("k_chunk");
    std::vector<std::uint32_t> visited;
    for (int step = 0; step < 16; ++step) {
        ui.press(Qt::Key_Return);
        ui.settle();
        visited.push_back(model.timeline->events[indexOf(model.selection.slice())].owner);
    }
    CHECK(std::ranges::is_sorted(visited));
    CHECK(visited.back() == 3);
}

TEST_CASE("A file that changes on disk turns its dependants red, and takes their numbers away", "[ppu][ui]")
{
    PpuWindow ui;
    ui.open(ui.root());
    for (const Page& page : std::vector(ui.view().pages().pages())) {
        ui.goTo(page.id);
    }
    CHECK(ui.view().problems().empty());
    ui.goTo("evidence");
    const auto redCount = [&] {
        return std::ranges::count(ui.find<GraphView>("Evidence graph").graph().nodes, GraphState::Bad,
                                  &GraphNode::state);
    };
    CHECK(redCount() == 0);
    ui.put("timeline/attempt-2/probed.txt", "edited");
    ui.waitFor([&] { return redCount() > 0; });
    CHECK(redCount() == 5); // the file, its receipt, the merge, the critical path and the journal
    CHECK(std::ranges::count(ui.view().pages().pages(), "overlap", &Page::id) == 0);
}

TEST_CASE("A plan is built by picking sites, and is checked as it is edited", "[ppu][ui]")
{
    PpuWindow ui;
    ui.open(ui.root());
    ui.push("Plan a critical path by picking sites");
    ui.find<QListWidget>("Components").item(0)->setCheckState(Qt::Checked);
    ui.waitFor([&] { return ui.shows("main_loop takes a median"); });
    ui.push("Save and analyse");
    CHECK(ui.view().pages().currentPage() == "path");
    CHECK(ui.shows("k_chunk takes a median"));

    ui.find<QTableView>("Instances").setFocus();
    ui.press(Qt::Key_Down);
    ui.press(Qt::Key_Return);
    ui.settle();
    CHECK(ui.view().pages().currentPage() == "timeline");
    CHECK(ui.window.findChild<ppu::TimelineBody*>()->model().selection.slice() != SliceId::None);

    ui.view().reveal(ui.file("reports/critical-path.plan.json"), 1);
    auto& editor = ui.find<TextEditor>("Editor");
    editor.setText(editor.text().replace("k_chunk", "main_loop"));
    ui.settle();
    CHECK(ui.shows("1 problem on other lines"));
    CHECK(ui.view().problems().at(0).rule == "CP-PLAN");
}

} // namespace assay::test
