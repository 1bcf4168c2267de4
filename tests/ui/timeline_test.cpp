#include "tests/ui/session.h"

#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QScrollBar>
#include <QToolTip>

namespace assay::test {

namespace {

constexpr Interval kWhole{1'000'000, 2'000'000};

void turnWheel(QWidget& widget, QPoint at, int notches, Qt::KeyboardModifiers modifiers)
{
    QWheelEvent event(at, widget.mapToGlobal(at), {}, {0, notches * 120}, Qt::NoButton, modifiers, Qt::NoScrollPhase,
                      false);
    QApplication::sendEvent(&widget, &event);
}

} // namespace

TEST_CASE("A time scale keeps nanoseconds apart at epoch timestamps", "[ui]")
{
    constexpr Nanoseconds kEpochNs = 1'712'345'678'901'234'567;
    const TimeScale scale{{kEpochNs, kEpochNs + 100}, 50, 1000};
    CHECK(scale.xOf(kEpochNs + 1) == Approx(60));
    CHECK(scale.timeAt(550) == kEpochNs + 50);
    CHECK(scale.timeAt(-9) == kEpochNs);
    CHECK(scale.ticks(kEpochNs - 30, 400) == std::vector{kEpochNs + 20, kEpochNs + 70});
}

TEST_CASE("Held keys zoom at the pointer and pan; Home and Alt+Left go back", "[ui]")
{
    Session session;
    const QPoint pointer = session.rectOf(Known::Relu).center();
    QTest::mouseMove(session.window.windowHandle(), session.canvas().mapTo(&session.window, pointer));
    const Nanoseconds underPointerNs = session.timeline().timelineGeometry().scale.timeAt(pointer.x());

    QTest::keyPress(&session.timeline(), Qt::Key_W);
    CHECK(QTest::qWaitFor([&] { return session.view().length() < kWhole.length() / 2; }));
    QTest::keyRelease(&session.timeline(), Qt::Key_W);
    const Interval zoomed = session.view();
    CHECK(session.timeline().timelineGeometry().scale.xOf(underPointerNs) == Approx(pointer.x()).margin(1));
    QTest::qWait(50);
    CHECK(session.view() == zoomed);

    session.press(Qt::Key_D);
    const Interval panned = session.view();
    CHECK(panned.startNs > zoomed.startNs);
    CHECK(panned.length() == zoomed.length());
    session.press(Qt::Key_Home);
    CHECK(session.view() == kWhole);
    session.press(Qt::Key_Left, Qt::AltModifier);
    CHECK(session.view() == panned);
}

TEST_CASE("Ctrl+wheel zooms, the wheel scrolls, and a right drag pans", "[ui]")
{
    Session session;
    turnWheel(session.canvas(), {500, 100}, 3, Qt::ControlModifier);
    const Interval zoomed = session.view();
    CHECK(zoomed.length() < kWhole.length() / 2);

    const TimeScale scale = session.timeline().timelineGeometry().scale;
    session.drag(session.canvas(), {600, 100}, {500, 100}, Qt::RightButton);
    CHECK(session.timeline().timelineGeometry().scale.xOf(scale.timeAt(600)) == Approx(500).margin(0.1));
    CHECK(!session.document().selection().range());

    session.timeline().setFixedHeight(120);
    session.settle();
    turnWheel(session.canvas(), {500, 60}, -1, {});
    CHECK(session.timeline().verticalScrollBar()->value() > 0);
    CHECK(session.view().length() == zoomed.length());
}

TEST_CASE("A click selects a kernel, and keys lead along its track and its arrow", "[ui]")
{
    Session session;
    const QPoint gemm = session.rectOf(Known::Gemm1).center();
    QHelpEvent hover(QEvent::ToolTip, gemm, session.canvas().mapToGlobal(gemm));
    QApplication::sendEvent(&session.canvas(), &hover);
    CHECK(QToolTip::text() == "<qt>gemm<br>200.0 µs</qt>");

    session.click(session.canvas(), gemm);
    CHECK(session.isSelected(Known::Gemm1));
    for (const char* fact : {"200 µs", "cudaLaunchKernel", "aten::mm", "train.py(7): forward", "correlation"}) {
        CHECK(session.details().contains(fact));
    }
    session.press(Qt::Key_BracketLeft);
    CHECK(session.isSelected(Known::Launch1));
    session.press(Qt::Key_Up);
    CHECK(session.isSelected(Known::Mm1));
    session.press(Qt::Key_BracketRight);
    CHECK(session.isSelected(Known::Gemm1));
    session.press(Qt::Key_Period);
    CHECK(session.details().startsWith("<b>relu</b>"));
    session.press(Qt::Key_Comma);
    CHECK(session.isSelected(Known::Gemm1));
    session.press(Qt::Key_Escape);
    CHECK(session.details().startsWith("trace.json"));
}

TEST_CASE("F centres the selection, and F again fits it", "[ui]")
{
    Session session;
    session.click(session.canvas(), session.rectOf(Known::Relu).center());
    turnWheel(session.canvas(), {300, 100}, 3, Qt::ControlModifier);
    const Nanoseconds lengthNs = session.view().length();
    session.press(Qt::Key_F);
    CHECK(session.view().length() == lengthNs);
    CHECK(std::abs(session.view().startNs + (lengthNs / 2) - 1'360'000) <= 1);
    session.press(Qt::Key_F);
    CHECK(session.view() == Interval{1'310'000, 1'410'000});
}

TEST_CASE("A drag snaps to slices, and gives the tables for just that range", "[ui]")
{
    Session session;
    session.drag(session.canvas(), session.rectOf(Known::Gemm1).topLeft() + QPoint(-3, 5),
                 session.rectOf(Known::Relu).topRight() + QPoint(3, 5));
    CHECK(session.document().selection().range().value().time == Interval{1'100'000, 1'400'000});
    CHECK(session.column("Selection", "Name") == QStringList{"gemm", "<b>relu</b>"});

    session.press(Qt::Key_W);
    session.press(Qt::Key_3, Qt::ControlModifier);
    CHECK(session.column("Kernel summary", "Total (µs)") == QStringList{"200.000", "80.000"});
    session.click(session.find<QPushButton>("Remove the filter Scope: 100 µs to 400 µs"));
    CHECK(session.column("Kernel summary", "Total (µs)") == QStringList{"300.000", "80.000"});
    session.press(Qt::Key_Left, Qt::AltModifier);
    CHECK(session.column("Kernel summary", "Total (µs)") == QStringList{"200.000", "80.000"});
}

TEST_CASE("Picking a step gives its kernels, and idle gaps lead to the host", "[ui]")
{
    Session session;
    session.click(session.canvas(), session.rectOf(Known::Step2).center());
    CHECK(session.column("Kernels", "Total (µs)") == QStringList{"100.000"});
    auto& drawer = session.find<QTabBar>("Drawer");
    session.click(drawer, drawer.tabRect(2).center());
    CHECK(session.column("GPU timeline", "Time (ms)").front() == "0.100");

    session.press(Qt::Key_2, Qt::ControlModifier);
    session.press(Qt::Key_Escape);
    session.press(Qt::Key_G, Qt::ControlModifier);
    CHECK(session.column("Idle gaps", "Idle (µs)") == QStringList{"360.000", "20.000"});
    session.press(Qt::Key_Home, Qt::ControlModifier);
    session.press(Qt::Key_Return);
    CHECK(session.column("Idle gaps", "Host was in").front() == "data.py(3): next_batch");
    CHECK(session.isSelected(Known::Gemm2));
    CHECK(session.view() == Interval{1'355'000, 1'805'000});
}

TEST_CASE("Search counts and steps through its matches, and dims the rest", "[ui]")
{
    Session session;
    const auto colourOf = [&](Known event) {
        return session.canvas().grab().toImage().pixel(session.rectOf(event).bottomRight() - QPoint(4, 3));
    };
    const QRgb gemm = colourOf(Known::Gemm1);
    const QRgb relu = colourOf(Known::Relu);
    session.press(Qt::Key_Slash);
    session.type("GEMM");
    CHECK(session.shows("2 matches"));
    CHECK(colourOf(Known::Gemm1) == gemm);
    CHECK(colourOf(Known::Relu) != relu);

    session.press(Qt::Key_Return);
    session.press(Qt::Key_Return);
    CHECK(session.shows("2 of 2"));
    CHECK(session.isSelected(Known::Gemm2));
    session.press(Qt::Key_Return, Qt::ShiftModifier);
    CHECK(session.isSelected(Known::Gemm1));

    session.type("wasd"); // letters are text here, not commands
    CHECK(session.shows("No matches"));
    CHECK(session.view() == kWhole);
    session.press(Qt::Key_Escape);
    CHECK(session.timeline().hasFocus());
    CHECK(colourOf(Known::Relu) == relu);
}

TEST_CASE("Tracks filter, collapse and are found by name", "[ui]")
{
    Session session;
    const auto rows = [&] { return session.timeline().timelineGeometry().rows.tracks().size(); };
    REQUIRE(rows() == 5);
    session.click(session.find<QLineEdit>("Filter tracks"));
    session.type("stream");
    CHECK(rows() == 1);
    session.click(session.find<QPushButton>("Remove the filter Tracks: stream"));
    CHECK(rows() == 5);

    session.click(session.canvas(), {60, kRulerHeight + 10});
    CHECK(rows() == 3);
    session.press(Qt::Key_P, Qt::ControlModifier);
    session.type("strm7");
    session.press(Qt::Key_Return);
    CHECK(rows() == 5);
    CHECK(session.isSelected(Known::Gemm1));
}

TEST_CASE("Marks, pins and zoom survive reopening, and the capture is not written", "[ui]")
{
    Session session;
    session.click(session.canvas(), session.rectOf(Known::Mm1).center());
    session.press(Qt::Key_P);
    session.press(Qt::Key_M, Qt::ShiftModifier);
    session.type("slow launch");
    session.press(Qt::Key_Return);
    session.press(Qt::Key_F);
    const Interval view = session.view();
    REQUIRE(view != kWhole);

    session.press(Qt::Key_W, Qt::ControlModifier);
    CHECK(session.shows("Drop a capture"));
    session.open(session.file);
    session.press(Qt::Key_2, Qt::ControlModifier);
    CHECK(session.view() == view);
    CHECK(session.rectOf(Known::Mm1).top() == kRulerHeight + kTrackPadding);
    CHECK(session.find<QListWidget>("Marks").item(0)->text() == "slow launch");
    CHECK(contentOf(session.file) == twoStepTrace());
}

TEST_CASE("Pinned tracks that pass half of the view scroll on their own", "[ui]")
{
    constexpr int kStreams = 40;
    Session session;
    TraceText trace;
    for (int stream = 0; stream < kStreams; ++stream) {
        trace.kernel("k", stream, 100, stream, stream);
    }
    session.open(session.write("streams.json", trace.json()));
    session.press(Qt::Key_2, Qt::ControlModifier);
    for (std::size_t kernel = 0; kernel < kStreams; ++kernel) {
        session.document().timeline().togglePinned(
            session.document().timeline().tracks().slices->track[idAt<SliceId>(kernel)]);
    }
    const auto isInSight = [&](SliceId kernel) {
        const TimelineGeometry geometry = session.timeline().timelineGeometry();
        return geometry.sliceAt(geometry.rectOf(kernel).value().center()) == kernel;
    };
    const auto last = idAt<SliceId>(kStreams - 1);
    REQUIRE(!isInSight(last));
    session.document().selection().reveal(last);
    CHECK(isInSight(last));
    QWheelEvent up({300, 60}, {}, {}, {0, 120 * kStreams}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(&session.canvas(), &up);
    CHECK(isInSight(idAt<SliceId>(0)));
}

TEST_CASE("Dragging in the overview strip zooms to that stretch, and dragging its frame pans", "[ui]")
{
    Session session;
    auto& strip = session.find<QWidget>("Overview");
    const int quarter = strip.width() / 4;
    session.drag(strip, {quarter, 10}, {2 * quarter, 10});
    CHECK(session.view().startNs == Approx(1'250'000).margin(5000));
    CHECK(session.view().endNs == Approx(1'500'000).margin(5000));
    session.drag(strip, {quarter + 20, 10}, {(2 * quarter) + 20, 10});
    CHECK(session.view().startNs == Approx(1'500'000).margin(5000));
}

} // namespace assay::test
