#include "tests/support/random.h"
#include "tests/ui/session.h"

#include <fmt/format.h>

namespace assay::test {

namespace {

/// Has one of everything that is rare: unfinished and set-aside slices, counters, flows, overlaps and no time at all.
std::string oddTrace(Random& random)
{
    TraceText text;
    for (auto left = random.among<std::size_t>({0, 3, 80}); left > 0; --left) {
        text.raw(fmt::format(
            R"({{"ph":"{}","cat":"{}","name":"{}","pid":{},"tid":{},"id":{},"ts":{},"dur":{},"args":{{"correlation":{}}}}})",
            random.among({"X", "X", "X", "X", "X", "B", "E", "b", "e", "i", "C", "s", "f", "M"}),
            random.among({"kernel", "kernel", "cuda_runtime", "cpu_op", "python_function", "user_annotation",
                          "gpu_user_annotation", "gpu_memcpy"}),
            random.among({"", "nccl", "a\\n<i>", "ProfilerStep#1", "aten::mm", "nn.Module: M_1", "[memory]"}),
            random.below(2), random.below(2), random.below(3),
            random.oneIn(60) ? 4'000'000'000'000'000 : random.between(0, 300), random.between(-2, 60),
            random.below(6)));
    }
    return text.json();
}

void closePopups()
{
    for (QWidget* popup : {QApplication::activePopupWidget(), QApplication::activeModalWidget()}) {
        if (popup != nullptr) {
            popup->close();
        }
    }
}

void act(Workbench& workbench, Random& random)
{
    QWidget& window = workbench.window;
    // Clear of the top bar and the rail, which open dialogs, and of the button that closes the source.
    const auto point = [&] {
        return QPoint(static_cast<int>(random.between(60, window.width() - 1)),
                      static_cast<int>(random.between(76, window.height() - 1)));
    };
    switch (random.below(8)) {
    case 0:
    case 1:
        workbench.click(window, point());
        break;
    case 2:
        workbench.doubleClick(window, point());
        break;
    case 3:
        workbench.drag(window, point(), point(), random.oneIn(4) ? Qt::MiddleButton : Qt::LeftButton);
        break;
    case 4:
        workbench.press(random.among({Qt::Key_1, Qt::Key_2, Qt::Key_2, Qt::Key_2, Qt::Key_3, Qt::Key_4, Qt::Key_5,
                                      Qt::Key_6, Qt::Key_7, Qt::Key_8, Qt::Key_G, Qt::Key_K, Qt::Key_J, Qt::Key_F}),
                        Qt::ControlModifier);
        break;
    default:
        workbench.press(random.among({Qt::Key_W, Qt::Key_A, Qt::Key_F, Qt::Key_M, Qt::Key_P, Qt::Key_C, Qt::Key_R,
                                      Qt::Key_Up, Qt::Key_Down, Qt::Key_Comma, Qt::Key_Period, Qt::Key_BracketLeft,
                                      Qt::Key_BracketRight, Qt::Key_Escape, Qt::Key_F3, Qt::Key_F8, Qt::Key_F5}));
    }
    closePopups();
}

} // namespace

TEST_CASE("Random input on odd traces neither crashes the window nor takes the view off the trace", "[ui]")
{
    Scratch scratch;
    Workbench workbench({1280, 720});
    // A button's menu runs an event loop of its own until it closes.
    QTimer closer;
    QObject::connect(&closer, &QTimer::timeout, closePopups);
    closer.start(20);
    forSeeds(10, [&](Random& random) {
        workbench.open(scratch.write("odd.json", oddTrace(random)));
        for (int step = 0; step < 80; ++step) {
            act(workbench, random);
        }
        Sources& sources = workbench.window.sources();
        sources.show(sources.all().front().get()); // a click may have opened its GPUs as ranks
        workbench.settle();
        workbench.press(Qt::Key_2, Qt::ControlModifier);
        const TimelineGeometry geometry = workbench.timeline().timelineGeometry();
        REQUIRE(geometry.scale.view.length() >= 100);
        REQUIRE(geometry.scale.view.startNs >= geometry.tracks.extent.startNs);
        REQUIRE(geometry.scale.view.endNs <=
                std::max(geometry.tracks.extent.endNs, geometry.tracks.extent.startNs + 100));
    });
}

} // namespace assay::test
