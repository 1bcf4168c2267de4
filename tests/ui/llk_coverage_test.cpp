// Starting a run, and what a reviewer does around the verdicts: bounds, reconciliation, drift, second checks, merging.
#include "analysis/core/io/files.h"
#include "analysis/llk/audit/audit_file.h"
#include "analysis/llk/review/drift.h"
#include "models/qt_text.h"
#include "tests/ui/dialogs.h"
#include "tests/ui/llk_desk.h"

#include <QComboBox>
#include <QMenu>
#include <QPlainTextEdit>
#include <QTableView>
#include <QToolButton>

namespace assay::llk {

namespace {

struct CoverageDesk : Desk {
    explicit CoverageDesk(const QString& part)
    {
        workbench.open(sample.review());
        show("coverage");
        workbench.click(workbench.find<QToolButton>(part));
    }

    QTableView& table() { return workbench.find<QTableView>("Coverage"); }
};

} // namespace

TEST_CASE("A bound is added and closed", "[llk]")
{
    CoverageDesk desk("Bounds");
    desk.push("Add a bound…");
    desk.fill("Limit", "The firmware was not read.");
    desk.workbench.find<QComboBox>("Class").setCurrentText("noc-sync");
    desk.push("Add");
    CHECK(desk.saved().bounds.back().classes == std::vector{HazardClass::Noc});
    CHECK(desk.workbench.shows("1 open bound"));
    desk.push("Close…");
    desk.fill("Closed by", "It has been read now.");
    desk.push("Close it");
    CHECK(desk.saved().bounds.back().isClosed);
}

TEST_CASE("An entry of the last run that was not found is matched by hand", "[llk]")
{
    CoverageDesk desk("Reconciliation");
    const Review before = desk.saved();
    const auto row =
        std::ranges::find(before.reconcile, Outcome::NotFound, &ReconcileRow::outcome) - before.reconcile.begin();
    desk.table().selectRow(static_cast<int>(row));
    desk.push("Match with an entry…");
    const std::string entry = desk.workbench.find<QComboBox>("Entry").currentData().toString().toStdString();
    desk.push("Match");
    CHECK(desk.saved().reconcile.at(static_cast<std::size_t>(row)).entry == entry);
}

TEST_CASE("A sign of drift is held against a baseline, deferred, and then repaired", "[llk]")
{
    CoverageDesk desk("Drift");
    REQUIRE(desk.workbench.shows("D1 is not checked"));
    desk.push("Baseline…");
    test::chooseFile(desk.workbench, desk.sample / "first/audit.wormhole.json");
    CHECK(!desk.workbench.shows("D1 is not checked"));

    desk.push("Defer…");
    desk.fill("Why it can wait", "It has one call.");
    desk.push("Defer");
    CHECK(contains(test::contentOf(usersGapsFile()), "t6_semaphore_drain"));

    const std::size_t candidates = valueOf(readAudit(desk.sample.audit())).findings.size();
    const std::vector<Entry> entries = desk.saved().entries;
    desk.push("Add to my registry…");
    desk.fill("Meaning", "get");
    desk.push("Add, and check again");
    CHECK(desk.workbench.shows("No sign of drift"));
    CHECK(contains(test::contentOf(usersRegistryFile()), "t6_semaphore_drain"));
    CHECK(valueOf(readAudit(desk.sample.audit())).findings.size() >= candidates);
    CHECK((desk.saved().entries == entries));
}

TEST_CASE("A second person verifies a flag of an exhaustive run", "[llk]")
{
    Desk desk;
    Review review = desk.saved();
    review.mode = Mode::Exhaustive;
    valueOf(saveFile(desk.sample.review(), reviewText(review)));
    desk.workbench.open(desk.sample.review());
    desk.fill("Reviewer", "checker");
    desk.show("confirmations");
    desk.workbench.click(desk.workbench.find<QToolButton>("Second checks"));
    desk.push("Verify");
    CHECK(desk.workbench.shows("Verified by checker"));
    CHECK(std::ranges::count_if(desk.saved().entries, [](const Entry& entry) { return entry.verified.has_value(); }) ==
          1);
}

TEST_CASE("Another reviewer's decisions are merged with one's own", "[llk]")
{
    CoverageDesk desk("Bounds");
    const std::filesystem::path theirs = desk.sample.write("second/theirs.json", test::contentOf(desk.sample.review()));
    Run run = valueOf(openRun({theirs}));
    valueOf(commit(run, addBound("Theirs.", {HazardClass::Cb})));
    desk.push("Add a bound…");
    desk.fill("Limit", "Mine.");
    desk.push("Add");
    const std::size_t own = desk.saved().bounds.size();

    desk.show("overview");
    desk.workbench.find<QPushButton>("Merge another reviewer's file…").click();
    test::chooseFile(desk.workbench, theirs);
    const std::vector<Bound> bounds = desk.saved().bounds;
    CHECK(bounds.size() == own + 1);
    CHECK((std::ranges::count(bounds, "Theirs.", &Bound::text) + std::ranges::count(bounds, "Mine.", &Bound::text)) ==
          2);
}

TEST_CASE("A new run takes some checkers and a list of changed files", "[llk]")
{
    Desk desk;
    desk.workbench.open(desk.sample.review());
    desk.workbench.find<QPushButton>("Start the next run…").click();
    desk.workbench.settle();
    desk.fill("Fact base", fromPath(desk.sample.facts()));
    desk.fill("Build log", "");
    desk.fill("Save in", fromPath(desk.sample / "third"));
    desk.workbench.find<QPlainTextEdit>("Changed files").setPlainText(toQt(" " + kUnpack + "\n\n"));
    for (const QString choice : {"None", "mmio-race"}) {
        QMenu& menu = *desk.workbench.find<QToolButton>("Checkers").menu();
        Q_EMIT menu.aboutToShow();
        const QList<QAction*> actions = menu.actions();
        (*std::ranges::find(actions, choice, &QAction::text))->trigger();
    }
    desk.push("Audit");

    const Audit audit = valueOf(readAudit(desk.sample / "third/audit.wormhole.json"));
    CHECK(audit.changedFiles == Texts{kUnpack});
    REQUIRE(!audit.findings.empty());
    CHECK(std::ranges::all_of(audit.findings, [](const Finding& finding) {
        return finding.checker == Checker::Mmio && finding.anchor.file == kUnpack;
    }));
    CHECK(contains(test::contentOf(desk.sample / "third/audit.wormhole.json"), "NOT_RUN"));
}

} // namespace assay::llk
