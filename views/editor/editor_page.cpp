#include "views/editor/editor_page.h"

#include "models/qt_text.h"
#include "views/editor/find_bar.h"
#include "views/editor/notice_bar.h"
#include "views/editor/text_editor.h"
#include "views/empty_state.h"
#include "views/picker.h"

#include <QAction>

namespace assay {

namespace {

/// The preview waits for a pause in typing.
constexpr int kPauseMs = 300;

/// Those of a line: errors first, and of these the ones with a fix.
std::vector<Diagnostic> problemsAt(std::vector<Diagnostic> problems, std::uint64_t line)
{
    std::erase_if(problems, [&](const Diagnostic& problem) { return problem.place.line.value_or(1) != line; });
    std::ranges::stable_sort(problems, std::greater(), [](const Diagnostic& problem) {
        return std::pair(problem.severity, problem.fix.has_value());
    });
    return problems;
}

} // namespace

EditorPage::EditorPage(const Theme& theme, JobRunner& jobs, DocumentSet& documents)
    : m_theme(theme)
    , m_jobs(jobs)
    , m_documents(documents)
    , m_name(makeShrinkingLabel({}, "caption"))
    , m_state(new NoticeBar("Document state"))
    , m_find(new FindBar(theme))
    , m_editors(new QStackedWidget)
    , m_preview(new Preview(theme, jobs))
    , m_problem(new NoticeBar("Problem at the cursor"))
{
    auto* bar = withRole(new QWidget, "tabRow");
    m_bar = makeRow(bar, {4, {12, 4, 8, 5}});
    m_bar->addWidget(m_name, 1);
    QSplitter* sides = withHairlines(new QSplitter);
    sides->addWidget(m_editors);
    sides->addWidget(m_preview);
    sides->setSizes({1100, 900});
    QVBoxLayout* layout = makeColumn(this);
    for (QWidget* part : std::initializer_list<QWidget*>{bar, m_state, m_find, sides, m_problem}) {
        layout->addWidget(part, part == sides ? 1 : 0);
    }
    auto* empty = new EmptyState;
    empty->explain(theme.icon("file-earmark"), "There are no documents yet.");
    m_editors->addWidget(empty);
    m_state->hide();
    addCommands();

    m_previewDue.setSingleShot(true);
    m_previewDue.setInterval(kPauseMs);
    connect(&m_previewDue, &QTimer::timeout, this, &EditorPage::showPreview);
    connect(m_preview, &Preview::anchorWanted, this, [this](const QString& anchor) {
        const std::string_view text = m_editor->textDocument().text();
        if (const std::size_t at = text.find("id=\"" + anchor.toStdString() + '"'); at != std::string_view::npos) {
            m_editor->goToLine(static_cast<std::uint64_t>(std::ranges::count(text.substr(0, at), '\n')) + 1);
            m_preview->scrollToAnchor(anchor);
        }
    });
    connect(&documents, &DocumentSet::changed, this, &EditorPage::showCurrent);
    connect(&documents, &DocumentSet::problemsChanged, this, &EditorPage::showProblem);
    showCurrent();
}

bool EditorPage::goTo(const std::filesystem::path& file, std::uint64_t line)
{
    TextDocument* document = m_documents.find(file);
    if (document != nullptr) {
        m_documents.setCurrent(document);
        Q_EMIT wanted();
        m_editor->goToLine(line);
        m_editor->setFocus();
    }
    return document != nullptr;
}

void EditorPage::insertBlock(std::string_view markdown)
{
    if (m_editor != nullptr) {
        Q_EMIT wanted();
        m_editor->insertBlock(markdown);
        m_editor->setFocus();
    }
}

void EditorPage::apply(std::vector<TextEdit> edits)
{
    if (m_editor != nullptr) {
        m_editor->apply(std::move(edits));
    }
}

void EditorPage::addButton(QAction* action)
{
    m_bar->addWidget(makeToolButton(action, Qt::ToolButtonTextOnly));
}

void EditorPage::addCommands()
{
    const auto add = [this](const QString& title, const QString& label, const QList<QKeySequence>& keys,
                            const std::function<void()>& run) {
        QAction* action = addCommand(this, title, keys, [this, run] { m_editor != nullptr ? run() : void(); });
        if (!label.isEmpty()) {
            action->setIconText(label);
            addButton(action);
        }
        return action;
    };
    add("Save the documents", "Save", {Qt::CTRL | Qt::Key_S}, [this] { std::ignore = m_documents.save(); });
    add("Find and replace", "Find", {Qt::CTRL | Qt::Key_F, Qt::CTRL | Qt::Key_H}, [this] { m_find->open(); });
    m_complete =
        add("Insert a value of the evidence…", "Insert value", {Qt::CTRL | Qt::Key_Space}, [this] { complete(); });
    add("Fix the problem at the cursor", {}, {Qt::CTRL | Qt::Key_Period}, [this] { fix(); });
    add("Find the next match", {}, {Qt::Key_F3}, [this] { m_find->step(true); });
    add("Find the previous match", {}, {Qt::SHIFT | Qt::Key_F3}, [this] { m_find->step(false); });
    add("Discard the unsaved edits of this document", {}, {},
        [this] { m_editor->textDocument().resolve(TextDocument::Side::Theirs); });
    add("Leave the editor", {}, {Qt::Key_F6}, [this] { focusNextChild(); });
    m_showsPreview = add("Show or hide the preview", "Preview", {Qt::CTRL | Qt::SHIFT | Qt::Key_V}, [] {});
    m_showsPreview->setCheckable(true);
    m_showsPreview->setChecked(true);
    connect(m_showsPreview, &QAction::toggled, this, &EditorPage::showPreview);
}

void EditorPage::showPreview()
{
    if (m_editor == nullptr) {
        return;
    }
    const TextDocument& document = m_editor->textDocument();
    m_showsPreview->setEnabled(document.isMarkdown() || document.language().render);
    m_preview->setVisible(m_showsPreview->isEnabled() && m_showsPreview->isChecked());
    m_rendering.abandon();
    if (const auto& render = document.language().render) {
        m_jobs.run(
            m_rendering, "Rendering the preview",
            [render, text = document.text()](const Progress&) { return Result<std::string>(render(text)); },
            [this](const Result<std::string>& markdown) { m_preview->setMarkdown(markdown.value_or("")); });
    } else {
        m_preview->setMarkdown(document.isMarkdown() ? document.text() : "");
    }
}

void EditorPage::showCurrent()
{
    TextDocument* document = m_documents.current();
    if (document == nullptr) {
        m_editor = nullptr;
        m_find->setEditor(nullptr);
        m_editors->setCurrentIndex(0);
        m_name->clear();
        m_state->hide();
        m_problem->hide();
        return;
    }
    if (m_editor == nullptr || &m_editor->textDocument() != document) {
        const QList<TextEditor*> editors = m_editors->findChildren<TextEditor*>();
        const auto same =
            std::ranges::find(editors, document, [](const TextEditor* each) { return &each->textDocument(); });
        m_editor = same != editors.end() ? *same : new TextEditor(m_theme, *document);
        if (same == editors.end()) {
            m_editors->addWidget(m_editor);
            connect(document, &QObject::destroyed, m_editor, [editor = m_editor] { delete editor; });
            connect(m_editor, &QsciScintilla::textChanged, &m_previewDue, qOverload<>(&QTimer::start));
            connect(m_editor, &QsciScintilla::cursorPositionChanged, this, &EditorPage::showProblem);
        }
        m_find->setEditor(m_editor);
        m_editors->setCurrentWidget(m_editor);
        setFocusProxy(m_editor);
        showPreview();
        showProblem();
    }
    showState();
}

void EditorPage::showState()
{
    using Side = TextDocument::Side;
    TextDocument& document = m_editor->textDocument();
    m_name->setText(toShown(document.file().filename().string()) + (document.isEdited() ? "  ·  not saved" : ""));
    m_complete->setEnabled(static_cast<bool>(document.language().complete));
    const auto resolve = [&document](Side side) { return [&document, side] { document.resolve(side); }; };
    const auto save = [this] { std::ignore = m_documents.save(); };
    if (document.hasConflict()) {
        std::vector<NoticeBar::Remedy> remedies{{"Keep mine", resolve(Side::Mine)},
                                                {"Take theirs", resolve(Side::Theirs)}};
        if (document.language().merge) {
            remedies.insert(remedies.begin(), {"Merge", resolve(Side::Both)});
        }
        m_state->say(m_theme.icon(Severity::Warning),
                     "Another program has changed this file while you were editing it.", remedies);
    } else if (const std::optional<Diagnostic>& trouble = document.trouble()) {
        m_state->say(m_theme.icon(trouble->severity), toShown(describe(*trouble)), {{"Save now", save}});
    } else if (document.isRecovered()) {
        m_state->say(m_theme.icon(Severity::Note), "Edits that you had not saved are back.",
                     {{"Save them", save}, {"Discard them", resolve(Side::Theirs)}});
    } else {
        m_state->hide();
    }
}

void EditorPage::showProblem()
{
    if (m_editor == nullptr) {
        return;
    }
    const std::uint64_t line = m_editor->cursorLine();
    const std::vector<Diagnostic>& all = m_editor->textDocument().problems();
    if (const std::vector<Diagnostic> here = problemsAt(all, line); !here.empty()) {
        const Diagnostic& problem = here.front();
        std::vector<NoticeBar::Remedy> remedies;
        if (problem.fix) {
            remedies.push_back({toShown(problem.fix->title) + " (Ctrl+.)", [this] { fix(); }});
        }
        m_problem->say(m_theme.icon(problem.severity),
                       toShown(problem.rule + ": " + problem.message + ' ' + problem.hint, 400), remedies);
    } else if (all.empty()) {
        m_problem->say(m_theme.icon("check-circle-fill", Token::Ok), "This document breaks no rule.");
    } else {
        m_problem->say(m_theme.icon(std::ranges::max(all, {}, &Diagnostic::severity).severity),
                       toQt(countOf(all.size(), "problem") + " on other lines. F8 goes to the next."));
    }
    if (m_editor->textDocument().isMarkdown()) {
        m_preview->follow(line);
    }
    Q_EMIT cursorMoved(line);
}

void EditorPage::fix()
{
    // Checked afresh, as a fix has the offsets of the text that it was made for.
    const TextDocument& document = m_editor->textDocument();
    for (const Diagnostic& problem : problemsAt(document.language().check(document.text()), m_editor->cursorLine())) {
        if (problem.fix) {
            m_editor->apply(problem.fix->edits);
            break;
        }
    }
    m_editor->setFocus();
}

void EditorPage::complete()
{
    const TextDocument& document = m_editor->textDocument();
    std::vector<Picker::Item> items;
    for (const Completion& value : document.language().complete(document.text(), m_editor->cursorOffset())) {
        const auto insert = [editor = QPointer(m_editor), text = toQt(value.text)] {
            if (editor) {
                editor->replaceSelectedText(text);
            }
        };
        items.push_back({toShown(value.label), toShown(value.text, 32), insert});
    }
    new Picker(this, "Insert a value of the evidence", std::move(items));
}

} // namespace assay
