// The query page, driven as a person would.
#include "analysis/trace/sql/query_history.h"
#include "tests/ui/session.h"

#include <QMenu>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QToolButton>

namespace assay::test {

namespace {

struct Querying : Session {
    Querying()
    {
        document().pages().showPage("query");
        settle();
    }

    void ask(const QString& statement)
    {
        find<QPlainTextEdit>("SQL").setPlainText(statement);
        find<QPlainTextEdit>("SQL").setFocus();
        press(Qt::Key_Return, Qt::ControlModifier);
    }
};

} // namespace

TEST_CASE("The query page starts with an example, and a row leads to the timeline", "[ui]")
{
    Querying page;
    CHECK(page.column("Query result", "name") == QStringList{"gemm", "<b>relu</b>"});

    page.ask("SELECT id, dur FROM kernels WHERE name = 'gemm' ORDER BY dur");
    CHECK(page.column("Query result", "dur") == QStringList{"100,000", "200,000"});
    auto& rows = page.find<QTableView>("Query result");
    page.doubleClick(*rows.viewport(), rows.visualRect(rows.model()->index(0, 0)).center());
    CHECK(page.document().pages().currentPage() == "timeline");
    CHECK(page.isSelected(Known::Gemm2));
}

TEST_CASE("A faulty query is explained, and only one that ran goes into the history", "[ui]")
{
    Querying page;
    page.ask("SELECT 1 AS one");
    page.ask("SELECT <b>");
    CHECK(page.shows("syntax error"));
    CHECK(trace::sql::readQueryHistory(trace::sql::queryHistoryFile()).value() == Texts{"SELECT 1 AS one"});

    QMenu& history = *page.find<QToolButton>("History").menu();
    Q_EMIT history.aboutToShow();
    history.actions().front()->trigger();
    page.settle();
    CHECK(page.column("Query result", "one") == QStringList{"1"});
}

TEST_CASE("An endless query is cancelled with the button that ran it", "[ui]")
{
    Querying page;
    page.find<QPlainTextEdit>("SQL").setPlainText(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n");
    auto& button = page.find<QPushButton>("Run or cancel the query");
    button.click();
    CHECK(button.text() == "Cancel");
    page.click(button);
    CHECK(page.shows("Cancelled"));
    CHECK(button.text() == "Run");
}

} // namespace assay::test
