#include "analysis/core/text.h"
#include "analysis/plan/gate.h"
#include "tests/support/traces.h"
#include "tests/ui/dialogs.h"
#include "tests/unit/plan/samples.h"
#include "ui/plan/tensor_picture.h"
#include "views/editor/text_editor.h"
#include "views/matrix_view.h"

#include <QComboBox>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

namespace assay::test {

namespace fs = std::filesystem;
using namespace plan;

namespace {

struct Planning : Scratch, Workbench {
    void openDraft(const std::string& names)
    {
        file = savePlan(draftOf(names, {.isScopeConfirmed = true}), *this / "plans", IfExisting::Refuse).value();
        open(file);
    }

    void fill(const QString& field, const QString& text)
    {
        auto& line = find<QLineEdit>(field);
        line.setFocus();
        line.selectAll();
        QTest::keyClicks(&line, text);
        if (QWidget* completions = QApplication::activePopupWidget()) {
            completions->hide();
        }
        settle();
    }

    void enter(const QString& field, const QString& text)
    {
        fill(field, text);
        press(Qt::Key_Return);
    }

    /// Moves a drop-down list on by some entries.
    void stepDown(const QString& box, int count = 1)
    {
        find<QComboBox>(box).setFocus();
        for (; count > 0; --count) {
            press(Qt::Key_Down);
        }
    }

    [[nodiscard]] std::string text() { return find<TextEditor>("Editor").text().toStdString(); }
    [[nodiscard]] const TensorScene& scene(const QString& name)
    {
        return find<TensorPicture>("Blocks of " + name).scene();
    }

    fs::path file;
};

} // namespace

TEST_CASE("From a name to a confirmed plan, and on to a stale one", "[ui][plan]")
{
    Planning user;
    user.press(Qt::Key_P, Qt::ControlModifier | Qt::ShiftModifier);
    user.type("New operator plan");
    user.press(Qt::Key_Return);
    user.fill("PyTorch checkout", QString::fromStdString(sampleCheckouts().pyTorch));
    user.fill("Save in", QString::fromStdString(user / "plans"));
    user.fill("Interfaces", "cumsum");
    user.click(user.find<QPushButton>("Draft"));
    CHECK(user.shows("is not a torch, mint or Primitive name"));
    user.fill("Interfaces", "torch.cumsum");
    CHECK(user.shows("PyTorch only · rule cumsum"));
    user.click(user.find<QPushButton>("Draft"));
    user.window.activateWindow();
    user.settle();
    CHECK(rememberedCheckouts().value().pyTorch == sampleCheckouts().pyTorch);

    CHECK(user.shows("Open: 1 item"));
    CHECK(user.find<QListWidget>("Open items").count() == 1);
    CHECK(!user.find<QPushButton>("Confirm…").isEnabled());
    user.press(Qt::Key_F7);
    user.press(Qt::Key_Period, Qt::ControlModifier);
    CHECK(contains(user.text(), "已与用户确认"));
    CHECK(user.shows("Awaiting confirmation"));

    const fs::path file = user / "plans/Cumsum_dist_op_plan.md";
    user.click(user.find<QPushButton>("Confirm…"));
    user.fill("Confirmed by", "reviewer");
    user.click(user.find<QPushButton>("Save and confirm"));
    user.window.activateWindow();
    CHECK(user.shows("Confirmed by reviewer"));
    CHECK(readGate(file)->state() == GateState::Confirmed);

    // As an input method gives Chinese.
    QInputMethodEvent typed;
    typed.setCommitString("补充说明");
    auto& editor = user.find<TextEditor>("Editor");
    editor.setFocus();
    user.press(Qt::Key_End, Qt::ControlModifier);
    QApplication::sendEvent(&editor, &typed);
    user.settle();
    CHECK(user.text().ends_with("\n补充说明"));
    CHECK(user.shows("The confirmation by reviewer"));
    user.press(Qt::Key_S, Qt::ControlModifier);
    CHECK(user.shows("Stale"));
    CHECK(readGate(file)->state() == GateState::Stale);
}

TEST_CASE("The explorer points at a refused dimension, and at a wrong element", "[ui][plan]")
{
    Planning user;
    user.openDraft("torch.cumsum");
    user.press(Qt::Key_2, Qt::ControlModifier);
    CHECK(user.shows("Legal, and proved"));

    user.enter("Tensor map of x", "(-1,-1,0)");
    CHECK(user.shows("Refused by L05"));
    CHECK(user.scene("x").faultyDimensions == std::vector<std::size_t>{2});
    CHECK(!user.scene("y").layout);

    user.enter("Tensor map of y", "R,S(2)");
    CHECK(user.shows("Your own claim is disproved. Rank 1 has y[0, 0, 4] = "));
    CHECK(user.scene("y").wrongElement == Index{0, 0, 4});
    user.click(user.find<QPushButton>("Back to the rules"));

    user.enter("Attributes", "dim=0");
    user.enter("Tensor map of x", "(-1,-1,-1)");
    user.stepDown("x over dp", 2);
    CHECK(user.scene("y").layout == Layout{{{}, {0}, {}}, {}});
    user.enter("Shapes", "[4,six]");
    CHECK(user.shows("is not a shape"));
}

TEST_CASE("A faulty description opens in the editor, and once mended is explored", "[ui][plan]")
{
    Planning user;
    user.open(user.write("mean.yaml", "name: RowMean\nsizes: {b: 2, c: 4}\ninputs: {x: b c}\noutputs: {y: b}\n"
                                      "body: [{to: y, op: mean, args: [x], attrs: {dim: 1}}]\n"));
    CHECK(rulesOf(user.window.sources().currentProblems()) == "D03");
    user.find<TextEditor>("Editor").append("reduce: {c: sum}\n");
    user.settle();
    CHECK(rulesOf(user.window.sources().currentProblems()) == "disproved");
    user.press(Qt::Key_1, Qt::ControlModifier);
    CHECK(user.shows("The labels allow this, but it is disproved"));
}

TEST_CASE("One click in the matrix adds a case to the plan", "[ui][plan]")
{
    Planning user;
    user.openDraft("torch.cumsum");
    user.press(Qt::Key_2, Qt::ControlModifier);
    auto& cases = user.find<MatrixView>("Legal cases");
    // On (2,2), each axis is Replicate, Shard(0) or Shard(1), but 6 has no four blocks.
    REQUIRE(cases.matrix().rows.size() == 8);
    const MatrixIndex offer{1, 3};
    CHECK(cases.matrix().cell(offer).sign == "+ Add");
    cases.setCurrent(offer);
    user.click(*cases.viewport(), cases.rectOf(offer).center());
    CHECK(cases.matrix().cell(offer).sign == "in the plan");
    CHECK(user.scene("x").layout == Layout{{{1}, {}, {}}, {}});

    user.press(Qt::Key_Down);
    CHECK(user.scene("x").layout == Layout{{{}, {1}, {}}, {}});
    user.press(Qt::Key_1, Qt::ControlModifier);
    CHECK(contains(user.text(), "| shard_1 | (2,2) dp,tp | (0,-1,-1) |"));
    CHECK(rulesOf(user.window.sources().currentProblems()).empty());
}

TEST_CASE("A plan's PDF carries a font for its Chinese", "[ui][plan]")
{
    Planning user;
    user.openDraft("torch.cumsum");
    chooseExport(user, "Plan as PDF…");
    chooseFile(user, user / "plan.pdf");
    // The table that maps glyphs back to text has 分, U+5206, only if some font had it.
    CHECK(contains(contentOf(user / "plan.pdf"), "<5206>"));
}

} // namespace assay::test
