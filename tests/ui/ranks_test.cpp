// The pages of a folder of ranks, driven as a person would. The example's rank 5 has a slow data loader.
#include "analysis/core/text.h"
#include "tests/ui/session.h"
#include "views/matrix_view.h"

#include <QListWidget>
#include <QToolButton>

namespace assay::test {

namespace {

struct Ranks : Session {
    Ranks()
    {
        std::filesystem::copy(sourceFile("resources/example/ranks"), folder);
        window.sources().closeAll();
        open(folder);
    }

    [[nodiscard]] QString page() { return window.sources().currentView()->pages().currentPage(); }

    /// The GPUs on the timeline.
    [[nodiscard]] Texts groups()
    {
        Texts names;
        for (const TrackGroup& group : timeline().timelineGeometry().tracks.groups) {
            if (contains(group.name, "GPU")) {
                names.push_back(group.name.substr(0, group.name.find(" ·")));
            }
        }
        return names;
    }

    std::filesystem::path folder = *this / "ranks";
};

} // namespace

TEST_CASE("A folder of ranks opens with its straggler and clocks, and a cell leads to the timeline", "[ui]")
{
    Ranks ranks;
    CHECK(ranks.page() == "ranks");
    CHECK(ranks.shows("Rank 5 is the straggler"));
    CHECK(ranks.shows("the clocks differ by up to 2.40"));

    auto& map = ranks.find<MatrixView>("Ranks over time");
    REQUIRE(map.matrix().rows.size() == 16);
    // While rank 5 loads its first batch, the others wait in an all-gather.
    CHECK(map.matrix().cell({12, 2}).value > 99);
    CHECK(map.matrix().cell({5, 2}).state == CellState::Unknown);
    ranks.doubleClick(*map.viewport(), map.rectOf({12, 2}).center());
    CHECK(ranks.page() == "timeline");
    CHECK(std::ranges::count(ranks.groups(), "Rank 5") == 1);
    CHECK(std::ranges::count(ranks.groups(), "Rank 12") == 1);

    ranks.find<QListWidget>("Ranks on the timeline").item(12)->setCheckState(Qt::Unchecked);
    ranks.settle();
    CHECK(std::ranges::count(ranks.groups(), "Rank 12") == 0);
}

TEST_CASE("A collective in a sheet leads to its kernel, with the other ranks' arrivals", "[ui]")
{
    Ranks ranks;
    ranks.press(Qt::Key_3, Qt::ControlModifier);
    auto& rows = ranks.find<QTableView>("Sheet of ranks");
    ranks.doubleClick(*rows.viewport(), rows.visualRect(rows.model()->index(0, 0)).center());
    CHECK(ranks.page() == "timeline");
    CHECK(ranks.details().contains("on 16 ranks"));
}

TEST_CASE("The ranks' timeline sums a dragged range, is searched by key, and keeps its marks and zoom", "[ui]")
{
    Ranks ranks;
    ranks.press(Qt::Key_2, Qt::ControlModifier);
    ranks.drag(ranks.canvas(), {400, 10}, {600, 10});
    ranks.settle();
    CHECK(!ranks.column("Selection", "Name").isEmpty());
    ranks.press(Qt::Key_M, Qt::ShiftModifier);
    ranks.type("late here");
    ranks.press(Qt::Key_Return);

    ranks.press(Qt::Key_Slash);
    ranks.type("nccl");
    ranks.press(Qt::Key_Return);
    CHECK(ranks.shows("1 of "));
    ranks.press(Qt::Key_Escape);
    CHECK(!ranks.shows("1 of "));
    ranks.press(Qt::Key_F);
    ranks.press(Qt::Key_F);
    const Interval zoomed = ranks.view();
    CHECK(zoomed != ranks.timeline().timelineGeometry().tracks.extent);

    ranks.window.sources().closeAll();
    ranks.open(ranks.folder);
    ranks.press(Qt::Key_2, Qt::ControlModifier);
    CHECK(ranks.view() == zoomed);
    REQUIRE(ranks.find<QListWidget>("Marks").count() == 1);
    CHECK(ranks.find<QListWidget>("Marks").item(0)->text() == "late here");
}

TEST_CASE("The GPUs of one trace are compared as ranks, beside the trace", "[ui]")
{
    Session session;
    TraceText trace;
    for (int call = 0; call < 4; ++call) {
        trace.kernel("ncclDevKernel_AllReduce", 100 * call, 50, 2 * call, 7, 0);
        trace.kernel("ncclDevKernel_AllReduce", (100 * call) + 40, 10, (2 * call) + 1, 7, 1);
    }
    Sources& sources = session.window.sources();
    sources.closeAll();
    session.open(session.write("both.json", trace.json()));
    session.click(session.find<QToolButton>("Compare its 2 GPUs as ranks"));
    CHECK(session.shows("Rank 1 is the straggler"));
    CHECK(sources.currentView()->report()({}).value().captures.at(0).path == "both.json");
    session.press(Qt::Key_F5);
    CHECK(session.shows("Rank 1 is the straggler"));
    session.open(session / "both.json");
    CHECK((sources.all().size() == 2 && sources.currentCapture() != nullptr));
}

TEST_CASE("A rank that has gone since the folder was read is explained on the timeline", "[ui]")
{
    Ranks ranks;
    std::filesystem::remove(ranks.folder / "rank5.json.gz");
    ranks.press(Qt::Key_2, Qt::ControlModifier);
    CHECK(ranks.shows("has changed since it was read"));
}

} // namespace assay::test
