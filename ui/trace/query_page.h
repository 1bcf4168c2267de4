// SQL over the trace, with examples and the user's earlier queries to start from.
#pragma once

#include "analysis/trace/sql/query.h"
#include "models/trace/trace_document.h"
#include "views/data_table.h"
#include "views/when_shown.h"

#include <QPlainTextEdit>

namespace assay::trace {

class QueryPage : public QSplitter {
    Q_OBJECT

public:
    /// `remembers` says whether queries go into the user's history.
    QueryPage(const Theme& theme, TraceDocument& document, bool remembers);

Q_SIGNALS:
    /// For a row that has a time and no slice.
    void timeWanted(assay::Interval time);

private:
    struct Answer {
        Table table;
        Nanoseconds tookNs = 0;
    };

    [[nodiscard]] QLayout* makeToolbar();
    void listHistory(QMenu& menu);
    void listTables(QMenu& menu);
    void runInstead(const QString& statement);
    void run(bool isUsers);
    void showAnswer(const std::string& statement, const Result<Answer>& answer);
    void remember(const std::string& statement);
    void follow(std::size_t row, bool reveals);

    TraceDocument& m_document;
    bool m_remembers;
    Recipe<std::shared_ptr<sql::QueryEngine>> m_engine;
    QPlainTextEdit* m_editor;
    QPushButton* m_run;
    QLabel* m_error;
    DataTable* m_table;
    WhenShown m_start{this, [this] { run(false); }};
    JobSlot m_running;
    JobSlot m_remembering;
};

} // namespace assay::trace
