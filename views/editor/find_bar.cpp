#include "views/editor/find_bar.h"

#include "models/qt_text.h"
#include "views/editor/text_editor.h"

#include <QKeyEvent>

namespace assay {

FindBar::FindBar(const Theme& theme)
    : m_sought(new QLineEdit)
    , m_replacement(new QLineEdit)
    , m_matchesCase(new QAction("Match case", this))
    , m_count(makeLabel({}, "caption"))
{
    withRole(this, "tabRow");
    QHBoxLayout* row = makeRow(this, {4, {8, 4, 8, 5}});
    const auto addField = [&](QLineEdit* field, const QString& name) {
        field->setPlaceholderText(name);
        field->setAccessibleName(name);
        field->setMaximumWidth(280);
        row->addWidget(field, 4);
    };
    const auto addButton = [&](const QString& title, const QString& icon, const std::function<void()>& run) {
        auto* action = new QAction(icon.isEmpty() ? QIcon() : theme.icon(icon), title, this);
        connect(action, &QAction::triggered, this, run);
        row->addWidget(makeToolButton(action, icon.isEmpty() ? Qt::ToolButtonTextOnly : Qt::ToolButtonIconOnly));
    };
    m_matchesCase->setCheckable(true);
    m_matchesCase->setIconText("Aa");
    m_matchesCase->setShortcut(Qt::ALT | Qt::Key_C);
    addAction(m_matchesCase);
    m_count->setMinimumWidth(80);
    addField(m_sought, "Find");
    row->addWidget(makeToolButton(m_matchesCase, Qt::ToolButtonTextOnly));
    addButton("Previous", "chevron-up", [this] { step(false); });
    addButton("Next", "chevron-down", [this] { step(true); });
    // These have keys, so Tab goes from one field to the other.
    for (QToolButton* button : findChildren<QToolButton*>()) {
        button->setFocusPolicy(Qt::NoFocus);
    }
    row->addWidget(m_count);
    addField(m_replacement, "Replace with");
    addButton("Replace", {}, [this] { replace(false); });
    addButton("Replace all", {}, [this] { replace(true); });
    row->addStretch(1);
    addButton("Close", "x", [this] { setEditor(m_editor); });
    hide();

    const auto seekAgain = [this] { seek(m_editor->selectionStart(), true); };
    connect(m_sought, &QLineEdit::textEdited, this, seekAgain);
    connect(m_matchesCase, &QAction::toggled, this, seekAgain);
}

void FindBar::setEditor(TextEditor* editor)
{
    if (m_editor && isVisible()) {
        m_editor->findAll({}, false);
        m_editor->setFocus();
    }
    m_editor = editor;
    hide();
}

void FindBar::open()
{
    if (m_editor) {
        if (const QString selected = m_editor->selectedText(); !selected.isEmpty() && !selected.contains('\n')) {
            m_sought->setText(selected);
        }
        show();
        m_sought->setFocus();
        m_sought->selectAll();
        seek(m_editor->selectionStart(), true);
    }
}

void FindBar::step(bool isForward)
{
    if (m_editor) {
        show();
        seek(m_editor->selectionStart() + (isForward && m_editor->hasSelectedText() ? 1 : 0), isForward);
    }
}

void FindBar::keyPressEvent(QKeyEvent* event)
{
    const bool isEnter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (event->key() == Qt::Key_Escape) {
        setEditor(m_editor);
    } else if (isEnter && m_replacement->hasFocus()) {
        replace(event->modifiers().testFlag(Qt::ControlModifier));
    } else if (isEnter) {
        step(!event->modifiers().testFlag(Qt::ShiftModifier));
    } else {
        QWidget::keyPressEvent(event);
    }
}

void FindBar::seek(std::size_t offset, bool isForward)
{
    const std::vector<TextEdit> found = matches();
    if (found.empty()) {
        m_count->setText(m_sought->text().isEmpty() ? "" : "No matches");
        return;
    }
    const auto next =
        static_cast<std::size_t>(std::ranges::lower_bound(found, offset, {}, &TextEdit::begin) - found.begin());
    const std::size_t at = (isForward ? next : next + found.size() - 1) % found.size();
    m_editor->select(found[at]);
    m_count->setText(toQt(formatCount(at + 1) + " of " + formatCount(found.size())));
}

void FindBar::replace(bool all)
{
    std::vector<TextEdit> found = matches();
    const std::size_t start = m_editor->selectionStart();
    std::erase_if(found, [&](const TextEdit& match) { return !all && match.begin != start; });
    for (TextEdit& match : found) {
        match.replacement = m_replacement->text().toStdString();
    }
    m_editor->apply(found);
    if (all) {
        m_count->setText(toQt(formatCount(found.size()) + " replaced"));
    } else {
        seek(start + (found.empty() ? 0 : found.front().replacement.size()), true);
    }
}

std::vector<TextEdit> FindBar::matches()
{
    return m_editor->findAll(m_sought->text(), m_matchesCase->isChecked());
}

} // namespace assay
