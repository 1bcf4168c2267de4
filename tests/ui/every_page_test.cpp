// What must hold on every page of every area. The example is opened with markup in each name that it takes from a file.
#include "analysis/core/io/files.h"
#include "analysis/core/report/export.h"
#include "analysis/core/report/safe_markdown.h"
#include "analysis/core/table_writer.h"
#include "analysis/trace/excerpt.h"
#include "analysis/trace/open_trace.h"
#include "models/qt_text.h"
#include "tests/support/catch.h"
#include "tests/support/scratch.h"
#include "tests/support/traces.h"
#include "tests/support/workbench.h"

#include <QAbstractItemView>
#include <QAccessible>
#include <QLabel>
#include <QTextEdit>
#include <QToolTip>

#include <re2/re2.h>

namespace assay::test {

namespace fs = std::filesystem;

namespace {

const std::string kMarkup = "<img src=x>";
const std::string kHostile = '=' + kMarkup;

/// Puts kHostile after each match of `before`.
void taint(const fs::path& file, const char* before)
{
    std::string text = contentOf(file);
    if (const Result<trace::OpenedTrace> opened = trace::openTrace(file, {}); opened && file.extension() == ".gz") {
        text = excerptOf(*opened->analysis, opened->analysis->trace->extent);
    }
    CAPTURE(file);
    REQUIRE(RE2::GlobalReplace(&text, before, "\\0" + kHostile) > 0);
    REQUIRE(saveFile(file, text));
}

/// What to open.
std::vector<fs::path> taintedExample(const Scratch& scratch)
{
    const fs::path root = scratch / kHostile;
    fs::copy(sourceFile("resources/example"), root, fs::copy_options::recursive);
    constexpr auto kInTraces = R"re("cat": ?"(kernel|user_annotation)", ?"name": ?"|nn\.Module: |)re"
                               R"re("(host_name|Process Group Name)": ?"|"(args": ?\{|id": ?\d+, ?)"name": ?")re";
    taint(root / "slow_loader.json.gz", kInTraces);
    for (const fs::path& rank : filesIn(root / "ranks", ".gz")) {
        taint(rank, kInTraces);
    }
    const fs::path timeline = root / "ppu/timeline/attempt-1";
    fs::remove(timeline / "fine.timeline.receipt.json");
    taint(timeline / "fine.timeline.events.json", R"re("(name|boundary_semantics)": ")re");
    taint(timeline / "fine.timeline.manifest.json", R"re("(label|purpose|kernel_name|sampling_rationale)": ")re");
    taint(root / "ppu/journal.json", R"re("(question|finding|decision_impact|kernel_specialization)": ")re");
    taint(root / "llk/second/review.wormhole.json", R"re("(by|text|fix|guarantee|safe_because)": ")re");
    taint(root / "llk/second/audit.wormhole.json", R"re("(detail|function)": ")re");
    taint(root / "plan/Linear_dist_op_plan.md", "(?m)^#+ |^- ");
    taint(root / "spill/backends/study.json", R"re("(name|gpu|workload|driver)": ")re");
    taint(root / "spill/backends/acc16.csv", R"("synthetic",")");
    taint(root / "spill/capsule.yaml", "(statement|title|rationale): ");
    return {root / "slow_loader.json.gz",
            root / "ranks",
            root / "ppu",
            timeline / "fine.timeline.manifest.json",
            root / "llk/second/review.wormhole.json",
            root / "plan/Linear_dist_op_plan.md",
            root / "spill/backends/study.json",
            root / "spill/backends/acc16.csv",
            root / "spill/capsule.yaml"};
}

void forEveryPage(Workbench& workbench, const Scratch& scratch, const std::function<void()>& check)
{
    for (const fs::path& path : taintedExample(scratch)) {
        workbench.window.sources().closeAll();
        workbench.open(path);
        DocumentView* view = workbench.window.sources().currentView();
        CAPTURE(path);
        REQUIRE(view != nullptr);
        for (const Page& page : std::vector(view->pages().pages())) {
            INFO("on the page " << page.id.toStdString());
            view->pages().showPage(page.id);
            workbench.settle();
            check();
        }
    }
}

std::vector<QWidget*> shownWidgets(const Workbench& workbench)
{
    std::vector<QWidget*> shown;
    std::ranges::copy_if(workbench.window.findChildren<QWidget*>(), std::back_inserter(shown), &QWidget::isVisible);
    return shown;
}

/// Qt takes a text for HTML if it looks like it.
bool rendersMarkup(const QString& text, Qt::TextFormat format = Qt::AutoText)
{
    return text.contains(toQt(kMarkup)) &&
           (format == Qt::AutoText ? Qt::mightBeRichText(text) : format != Qt::PlainText);
}

Texts tipsOver(QWidget& widget)
{
    constexpr QSize kStep{61, 19};
    Texts tips;
    for (int y = kStep.height() / 2; y < widget.height(); y += kStep.height()) {
        for (int x = kStep.width() / 2; x < widget.width() && widget.childAt(x, y) == nullptr; x += kStep.width()) {
            QHelpEvent hover(QEvent::ToolTip, {x, y}, widget.mapToGlobal(QPoint(x, y)));
            QApplication::sendEvent(&widget, &hover);
            tips.push_back(QToolTip::text().toStdString());
        }
    }
    return tips;
}

std::string nameOf(const QWidget& widget)
{
    return std::string(widget.metaObject()->className()) + " in " + widget.parent()->metaObject()->className();
}

} // namespace

TEST_CASE("Names stay text in every label, tooltip and pane", "[ui][pages]")
{
    const Scratch scratch;
    Workbench workbench({1280, 720});
    std::size_t escapedTips = 0;
    forEveryPage(workbench, scratch, [&] {
        for (QWidget* widget : shownWidgets(workbench)) {
            if (auto* list = qobject_cast<QAbstractItemView*>(widget);
                list != nullptr && list->model() != nullptr && list->accessibleName() != "Sources") {
                list->setCurrentIndex(list->model()->index(0, 0)); // which fills the details
            }
        }
        workbench.settle();
        Texts faults;
        for (QWidget* widget : shownWidgets(workbench)) {
            const auto* label = qobject_cast<QLabel*>(widget);
            const auto* pane = qobject_cast<QTextEdit*>(widget);
            if ((label != nullptr && rendersMarkup(label->text(), label->textFormat())) ||
                (pane != nullptr && pane->toHtml().contains(R"(<img src="x")"))) {
                faults.push_back(nameOf(*widget));
            }
            for (const std::string& tip : tipsOver(*widget)) {
                escapedTips += contains(tip, "&lt;img") ? 1U : 0U;
                faults.resize(faults.size() + (rendersMarkup(toQt(tip)) ? 1 : 0), tip);
            }
        }
        CAPTURE(faults);
        CHECK(faults.empty());
    });
    CHECK(escapedTips > 0);
}

TEST_CASE("Names stay text in every export", "[ui][pages]")
{
    const Scratch scratch;
    Workbench workbench;
    for (const fs::path& path : taintedExample(scratch)) {
        CAPTURE(path);
        workbench.open(path);
        const Report report = workbench.window.sources().currentView()->report()({}).value();
        for (const char* name : {"report.html", "report.md"}) {
            REQUIRE(exportReport(report, scratch / name, {.isDraft = true}));
        }
        CHECK(!contains(contentOf(scratch / "report.html"), "<img src=x"));
        CHECK((contains(contentOf(scratch / "report.html"), "&lt;img src=x") || path.filename() == "ranks"));
        CHECK(!contains(SafeMarkdown(contentOf(scratch / "report.md")).toHtml(), "<img src=x"));
        for (const Sheet& sheet : report.sheets) {
            CAPTURE(sheet.name);
            CHECK(!RE2::PartialMatch(toCsv(sheet.table), "(?m)(^|,)\"?" + kHostile));
        }
    }
}

TEST_CASE("Every page fits 1280 x 720, and names each control that takes the focus", "[ui][pages]")
{
    const Scratch scratch;
    Workbench workbench({1280, 720});
    forEveryPage(workbench, scratch, [&] {
        CHECK(workbench.window.minimumSizeHint().width() <= 1280);
        CHECK(workbench.window.minimumSizeHint().height() <= 720);
        Texts nameless;
        for (QWidget* widget : shownWidgets(workbench)) {
            const bool takesFocus = (widget->focusPolicy() & Qt::TabFocus) != 0 && widget->focusProxy() == nullptr;
            if (takesFocus && widget->accessibleName().isEmpty() &&
                QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty()) {
                nameless.push_back(nameOf(*widget));
            }
        }
        CAPTURE(nameless);
        CHECK(nameless.empty());
    });
}

} // namespace assay::test
