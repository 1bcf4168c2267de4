#include "ui/trace/query_page.h"

#include "analysis/trace/sql/query_history.h"
#include "models/qt_text.h"

#include <QMenu>
#include <QRegularExpression>
#include <QSyntaxHighlighter>

namespace assay::trace {

namespace {

class SqlColours : public QSyntaxHighlighter {
public:
    SqlColours(const Theme& theme, QTextDocument* document)
        : QSyntaxHighlighter(document)
        , m_theme(theme)
    {
        connect(&theme, &Theme::changed, this, &QSyntaxHighlighter::rehighlight);
    }

protected:
    void highlightBlock(const QString& text) override
    {
        static const QRegularExpression kParts(
            R"((--.*)|('[^']*'?)|\b(select|distinct|from|left|join|on|using|where|group|order|by|having|limit|as|and|or|not|in|)"
            R"(is|null|like|glob|between|case|when|then|else|end|with|recursive|union|all|over|partition|asc|desc)\b)",
            QRegularExpression::CaseInsensitiveOption);
        constexpr std::array kTokens{assay::Token::Text, assay::Token::Muted, assay::Token::Ok, assay::Token::Accent};
        for (const QRegularExpressionMatch& match : kParts.globalMatch(text)) {
            setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()),
                      m_theme.colour(kTokens.at(static_cast<std::size_t>(match.lastCapturedIndex()))));
        }
    }

private:
    const Theme& m_theme;
};

} // namespace

QueryPage::QueryPage(const Theme& theme, TraceDocument& document, bool remembers)
    : QSplitter(Qt::Vertical)
    , m_document(document)
    , m_remembers(remembers)
    , m_editor(new QPlainTextEdit(toQt(sql::exampleQueries().front().statement)))
    , m_run(withRole(new QPushButton("Run"), "accent"))
    , m_error(makeWrappedLabel({}, "error"))
    , m_table(new DataTable(theme, document.jobs(), "Query result"))
{
    m_engine = once<std::shared_ptr<sql::QueryEngine>>([analysis = document.analysis()](const Progress&) {
        // A fault in the user's models is shown on the pages that need them.
        return std::make_shared<sql::QueryEngine>(analysis, Catalog::ofUser().value_or(Catalog::builtIn()));
    });
    m_editor->setAccessibleName("SQL");
    m_editor->setFont(Theme::monoFont());
    m_editor->setTabChangesFocus(true);
    new SqlColours(theme, m_editor->document());
    m_error->hide();

    auto* top = new QWidget;
    QVBoxLayout* layout = makeColumn(top, {8, {8, 8, 8, 8}});
    layout->addLayout(makeToolbar());
    layout->addWidget(m_editor, 1);
    layout->addWidget(m_error);
    withHairlines(this);
    addWidget(top);
    addWidget(m_table);
    setSizes({2900, 7100});
    setFocusProxy(m_editor);

    addCommand(this, "Run the query", {Qt::CTRL | Qt::Key_Return, Qt::CTRL | Qt::Key_Enter}, [this] { run(true); });
    connect(m_run, &QPushButton::clicked, this,
            [this] { m_running.job() != nullptr ? m_running.job()->cancel() : run(true); });
    connect(m_table, &DataTable::rowChosen, this, [this](std::size_t row) { follow(row, false); });
    connect(m_table, &DataTable::rowActivated, this, [this](std::size_t row) { follow(row, true); });
}

QLayout* QueryPage::makeToolbar()
{
    const auto listExamples = [this](QMenu& menu) {
        for (const auto& [title, statement] : sql::exampleQueries()) {
            menu.addAction(toQt(title), this, [this, text = toQt(statement)] { runInstead(text); });
        }
    };
    QHBoxLayout* row = makeRow(nullptr, {8});
    m_run->setMinimumWidth(72);
    m_run->setAccessibleName("Run or cancel the query");
    row->addWidget(m_run);
    for (const auto& [name, fill] : std::initializer_list<std::pair<QString, std::function<void(QMenu&)>>>{
             {"Examples", listExamples},
             {"History", [this](QMenu& menu) { listHistory(menu); }},
             {"Tables", [this](QMenu& menu) { listTables(menu); }}}) {
        QToolButton* button = makeMenuButton(name, fill);
        setMenuText(*button, name);
        row->addWidget(button);
    }
    row->addWidget(makeShrinkingLabel("Ctrl+Enter runs. Times are in ns.", "caption"), 1);
    return row;
}

void QueryPage::listHistory(QMenu& menu)
{
    constexpr std::size_t kMostListed = 25;
    const Result<std::vector<std::string>> history = sql::readQueryHistory(sql::queryHistoryFile());
    if (!history || history->empty()) {
        menu.addAction(history ? "No query has been run yet"
                               : withoutMnemonics(toShown(describe(history.error()), 200)))
            ->setEnabled(false);
        return;
    }
    for (const std::string& statement : std::span(*history).first(std::min(history->size(), kMostListed))) {
        menu.addAction(withoutMnemonics(toShown(toQt(statement).simplified().toStdString(), 100)), this,
                       [this, text = toQt(statement)] { runInstead(text); });
    }
}

void QueryPage::listTables(QMenu& menu)
{
    for (const auto& [name, columns] : m_engine({}).value()->schema()) {
        QMenu* ofTable = menu.addMenu(toQt(name));
        ofTable->addAction("Show the first 100 rows", this,
                           [this, table = toQt(name)] { runInstead("SELECT * FROM " + table + " LIMIT 100"); });
        ofTable->addSeparator();
        for (const std::string& column : columns) {
            ofTable->addAction(toQt(column), this, [this, text = toQt(column)] {
                m_editor->insertPlainText(text);
                m_editor->setFocus();
            });
        }
    }
}

/// As an edit, so that undo brings back what was typed.
void QueryPage::runInstead(const QString& statement)
{
    m_editor->selectAll();
    m_editor->insertPlainText(statement);
    run(true);
}

void QueryPage::run(bool isUsers)
{
    const std::string statement = m_editor->toPlainText().toStdString();
    const auto work = [engine = m_engine, statement](const Progress& progress) {
        QElapsedTimer timer;
        timer.start();
        return engine(progress)
            .and_then([&](const auto& made) { return made->run(statement, progress); })
            .map([&](Table table) { return Answer{std::move(table), timer.nsecsElapsed()}; });
    };
    m_run->setText("Cancel");
    m_document.jobs().run(m_running, "Querying", work, [this, statement, isUsers](const Result<Answer>& answer) {
        showAnswer(statement, answer);
        if (answer && isUsers && m_remembers) {
            remember(std::string(trimmed(statement)));
        }
    });
}

void QueryPage::showAnswer(const std::string& statement, const Result<Answer>& answer)
{
    m_run->setText("Run");
    m_error->setVisible(!answer);
    if (!answer) {
        m_error->setText(toShown(answer.error().message));
        m_table->setTable({}, {}, "The query gave no result.");
        if (const std::optional<std::uint64_t> offset = answer.error().place.byteOffset;
            offset && m_editor->toPlainText() == toQt(statement)) {
            QTextCursor cursor = m_editor->textCursor();
            cursor.setPosition(static_cast<int>(toQt(statement.substr(0, *offset)).size()));
            m_editor->setTextCursor(cursor);
        }
        return;
    }
    const bool leads = answer->table.rowCount > 0 && (answer->table.slice || answer->table.time);
    m_table->setTable(answer->table,
                      toQt(countOf(answer->table.rowCount, "row") + " in " + formatDuration(answer->tookNs)) +
                          (leads ? " · double-click one to see it in the timeline" : ""),
                      "No row matches.");
}

void QueryPage::remember(const std::string& statement)
{
    const auto work = [statement](const Progress&) { return sql::rememberQuery(sql::queryHistoryFile(), statement); };
    m_document.jobs().run(m_remembering, "Saving the query", work, [this](const Result<>& saved) {
        if (!saved) {
            m_error->setText("The query was not added to the history. " + toShown(describe(saved.error())));
            m_error->show();
        }
    });
}

void QueryPage::follow(std::size_t row, bool reveals)
{
    const Table& table = m_table->table();
    if (const SliceId slice = table.slice ? table.slice(row) : SliceId::None; slice != SliceId::None) {
        reveals ? m_document.selection().reveal(slice) : m_document.selection().select(slice);
    } else if (reveals && table.time && !table.time(row).isNothing()) {
        Q_EMIT timeWanted(table.time(row));
    }
}

} // namespace assay::trace
