#include "analysis/core/report/seal.h"
#include "analysis/core/text.h"
#include "analysis/findings/publish/report.h"
#include "tests/cli/run.h"
#include "tests/ui/dialogs.h"
#include "tests/ui/session.h"
#include "views/editor/editor_page.h"
#include "views/editor/text_editor.h"

#include <QListWidget>
#include <QPushButton>

namespace assay::test {

namespace fs = std::filesystem;

namespace {

/// Two products of 400 µs, which an H100 could do in 139 µs each. Their kernels are events 2 and 5.
std::string traceOf(double kernelUs, const char* annotation = nullptr)
{
    TraceText trace;
    trace.onH100()
        .call("aten::mm", 10, "gemm", kernelUs, mmArgs(4096, 4096, 4096))
        .call("aten::mm", 420, "gemm", kernelUs, mmArgs(4096, 4096, 4096));
    return annotation != nullptr ? trace.host("user_annotation", annotation, 5, 400).json() : trace.json();
}

struct Authoring : Scratch, Workbench {
    Authoring()
    {
        open(trace);
        press(Qt::Key_9, Qt::ControlModifier);
    }

    /// Through the first card, so the editor opens at its findings file.
    void writeReport()
    {
        click(find<QToolButton>("Edit"));
        chooseFile(*this, folder);
    }

    [[nodiscard]] std::string text() { return find<TextEditor>("Editor").text().toStdString(); }
    [[nodiscard]] std::string problems() { return rulesOf(window.sources().currentProblems()); }

    /// Leaves it selected, and the editor in focus.
    void seek(const QString& sought)
    {
        press(Qt::Key_F, Qt::ControlModifier);
        type(sought);
        press(Qt::Key_Escape);
    }

    fs::path trace = write("trace.json", traceOf(400));
    fs::path folder = *this / "report";
    fs::path gemm = folder / "category_findings/gemm_findings.md";
};

} // namespace

TEST_CASE("From a trace, through a wrong edit and its quick fix, to a report that can be verified", "[ui]")
{
    Authoring user;
    CHECK(user.shows("P1: aten::mm at 35% of the compute peak"));
    user.writeReport();
    const std::string drafted = user.text();
    CHECK(drafted == contentOf(user.gemm));
    CHECK(user.problems().empty());

    user.seek("34.73% of");
    user.type("94.73% of");
    CHECK(user.problems() == "T09");
    CHECK(user.shows("T09: "));
    const std::string wrong = user.text();
    chooseExport(user, "Report as HTML…");
    user.click(user.find<QPushButton>("Show the problems"));

    user.window.activateWindow();
    user.press(Qt::Key_F8);
    user.press(Qt::Key_Period, Qt::ControlModifier);
    CHECK(user.text() == drafted);
    user.press(Qt::Key_Z, Qt::ControlModifier);
    CHECK(user.text() == wrong);
    user.press(Qt::Key_Y, Qt::ControlModifier);

    user.seek("**Resolution:** ");
    user.press(Qt::Key_Right);
    user.type("Ask the kernel team. ");
    chooseExport(user, "Report as HTML…");
    chooseFile(user, user / "out.html");
    CHECK(contains(contentOf(user / "out.html"), "Ask the kernel team."));
    CHECK(contains(contentOf(user.folder / "analysis.md"), "Ask the kernel team."));
    CHECK(user.problems().empty());
    CHECK(verifyExport(user / "out.html")->problems.empty());
    CHECK(findings::checkReport(user.folder).empty());
}

TEST_CASE("A card leads to its slices and to its operators", "[ui]")
{
    Authoring user;
    user.click(user.find<QToolButton>("Timeline"));
    CHECK(user.document().pages().currentPage() == "timeline");
    CHECK(user.document().nameOfEvent(user.document().selection().slice()) == "aten::mm");
    CHECK(user.document().search().highlightLabel().startsWith("P1"));

    user.press(Qt::Key_9, Qt::ControlModifier);
    user.writeReport();
    user.press(Qt::Key_1, Qt::ControlModifier);
    user.click(user.find<QToolButton>("Operators"));
    CHECK(user.document().pages().currentPage() == "operators");
}

TEST_CASE("A selection is inserted as evidence, and a value is completed", "[ui]")
{
    Authoring user;
    user.writeReport();
    user.seek("**Reasoning for Slowdown:** ");
    user.press(Qt::Key_Right);
    user.press(Qt::Key_Space, Qt::ControlModifier);
    user.type("row 1: peak");
    user.press(Qt::Key_Return);
    CHECK(contains(user.text(), "**Reasoning for Slowdown:** 989.4 TFLOPS"));

    user.window.sources().show(user.window.sources().all().front().get());
    user.document().selection().select(idAt<SliceId>(5));
    user.press(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);
    CHECK(contains(
        user.text(),
        "\n\n- `gemm` ran for 400 µs from 411 µs ([event 5](assay:event/5)) <!-- unchecked -->\n\n**Resolution"));
    CHECK(user.problems().empty());
}

TEST_CASE("Replacing all is one step of undo", "[ui]")
{
    Authoring user;
    user.writeReport();
    const std::string before = user.text();
    user.press(Qt::Key_F, Qt::ControlModifier);
    user.type("ATEN::MM");
    user.press(Qt::Key_Tab);
    user.type("product");
    user.press(Qt::Key_Return, Qt::ControlModifier);
    CHECK((!contains(user.text(), "aten::mm") && contains(user.text(), "| product |")));
    user.press(Qt::Key_Escape);
    user.press(Qt::Key_Z, Qt::ControlModifier);
    CHECK(user.text() == before);
}

TEST_CASE("Analysing again while there are unsaved edits shows the conflict, and merges", "[ui]")
{
    Authoring user;
    user.writeReport();
    user.seek("**Resolution:** ");
    user.press(Qt::Key_Right);
    user.type("Ask the kernel team. ");

    user.write("trace.json", traceOf(300));
    user.click(user.find<QPushButton>("Analyse again…"));
    user.click(user.find<QPushButton>("Write the report"));
    CHECK(user.shows("The file has changed since it was read"));
    user.press(Qt::Key_F5);
    user.press(Qt::Key_9, Qt::ControlModifier);
    user.click(user.find<QPushButton>("Write the report"));

    EditorPage& editor = *user.window.sources().currentView()->editor();
    editor.goTo(user.gemm, 1);
    REQUIRE(QTest::qWaitFor([&] { return editor.documents().current()->hasConflict(); }));
    user.click(user.find<QPushButton>("Merge"));
    CHECK((contains(user.text(), "Ask the kernel team.") && contains(user.text(), "| 0.6 |")));
    CHECK(user.problems().empty());
}

TEST_CASE("Analysing again takes up the report's scope, platform and second trace", "[ui]")
{
    Authoring user;
    const fs::path other = user.write("other.json", traceOf(300, "first"));
    const Texts scope = GENERATE(Texts{"--from", "0.001", "--to", "405.001"}, Texts{"--annotation", "first"});
    user.write("trace.json", traceOf(400, "first"));
    Texts arguments{"trace", "report", user.trace, "--compare", other, "--platform", "MI300X", "-o", user.folder};
    arguments.insert(arguments.end(), scope.begin(), scope.end());
    REQUIRE(run(kCli, arguments).status == 0);
    const std::string before = contentOf(user.folder / "analysis.md");

    user.window.sources().closeAll();
    user.open(user.folder);
    user.click(user.find<QPushButton>("Analyse again…"));
    user.click(user.find<QPushButton>("Write the report"));
    CHECK(QApplication::activeModalWidget() == nullptr); // which would ask about a change of subject
    CHECK(user.window.sources().currentView()->editor() != nullptr);
    CHECK(contentOf(user.folder / "analysis.md") == before);
}

TEST_CASE("A report opens at the edits that were not saved", "[ui]")
{
    Authoring user;
    user.writeReport();
    user.press(Qt::Key_End, Qt::ControlModifier);
    user.type("A last thought.");
    user.press(Qt::Key_W, Qt::ControlModifier);
    user.open(user.folder);
    CHECK(user.shows("Edits that you had not saved are back."));
    CHECK(user.text() == contentOf(user.gemm) + "A last thought.");
    user.click(user.find<QPushButton>("Discard them"));
    CHECK(user.text() == contentOf(user.gemm));
}

TEST_CASE("Marks travel with a workspace, and a lost trace is relinked", "[ui]")
{
    Authoring user;
    user.writeReport();
    user.window.sources().show(user.window.sources().all().front().get());
    const Mark mark{{20'000, 30'000}, "the stall"};
    user.document().timeline().keepMark(mark);
    user.window.sources().closeAll();
    fs::rename(user.trace, user / "moved.json");

    user.open(user.folder);
    CHECK(user.problems() == "capture_missing");
    user.press(Qt::Key_F8);
    chooseFile(user, user / "moved.json");
    CHECK(QTest::qWaitFor([&] { return user.problems().empty(); }));
    user.click(user.find<QToolButton>("Timeline"));
    CHECK(user.document().timeline().stored().marks == std::vector{mark});
}

} // namespace assay::test
