#include "views/editor/documents_pane.h"

#include "models/qt_text.h"

#include <QListWidget>

namespace assay {

namespace {

QListWidget* makeList(const QString& name)
{
    auto* list = new QListWidget;
    list->setAccessibleName(name);
    list->setUniformItemSizes(true);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return list;
}

/// Keeps the items that are there, and with them the scroll position.
void setCount(QListWidget& list, std::size_t count)
{
    while (std::cmp_greater(list.count(), count)) {
        delete list.takeItem(list.count() - 1);
    }
    while (std::cmp_less(list.count(), count)) {
        list.addItem(QString());
    }
}

QIcon iconOf(const Theme& theme, const TextDocument& document)
{
    if (document.hasConflict() || document.trouble()) {
        return theme.icon(Severity::Error);
    }
    return document.problems().empty()
               ? theme.icon("file-earmark")
               : theme.icon(std::ranges::max_element(document.problems(), {}, &Diagnostic::severity)->severity);
}

} // namespace

DocumentsPane::DocumentsPane(const Theme& theme, EditorPage& editor)
    : m_theme(theme)
    , m_editor(editor)
    , m_heading(makePaneHeading("Documents"))
    , m_documents(makeList("Documents"))
    , m_outlineHeading(makePaneHeading("Outline"))
    , m_outline(makeList("Outline"))
{
    QVBoxLayout* layout = makeColumn(this);
    layout->addWidget(m_heading);
    layout->addWidget(m_documents, 1);
    layout->addWidget(m_outlineHeading);
    layout->addWidget(m_outline, 1);
    layout->addStretch();

    DocumentSet& documents = editor.documents();
    const auto chooseDocument = [this, &documents] {
        if (const int row = m_documents->currentRow(); row >= 0) {
            documents.setCurrent(documents.all()[static_cast<std::size_t>(row)].get());
            Q_EMIT m_editor.wanted();
        }
    };
    const auto chooseHeading = [this, &documents](const QListWidgetItem* item) {
        m_editor.goTo(documents.current()->file(), item->data(Qt::UserRole).toULongLong());
    };
    connect(m_documents, &QListWidget::itemSelectionChanged, this, chooseDocument);
    connect(m_documents, &QListWidget::itemClicked, this, chooseDocument);
    connect(m_outline, &QListWidget::itemClicked, this, chooseHeading);
    connect(m_outline, &QListWidget::itemActivated, this, chooseHeading);
    connect(&documents, &DocumentSet::changed, this, &DocumentsPane::showDocuments);
    connect(&documents, &DocumentSet::problemsChanged, this, &DocumentsPane::showDocuments);
    connect(&editor.preview(), &Preview::headingsChanged, this, &DocumentsPane::showOutline);
    connect(&editor, &EditorPage::cursorMoved, this, &DocumentsPane::followCursor);
    showDocuments();
}

void DocumentsPane::showDocuments()
{
    const QSignalBlocker blocker(m_documents);
    const DocumentSet& documents = m_editor.documents();
    setCount(*m_documents, documents.all().size());
    int row = 0;
    for (const std::unique_ptr<TextDocument>& document : documents.all()) {
        QListWidgetItem* item = m_documents->item(row++);
        item->setText(toShown(document->title()) + (document->isEdited() ? " •" : ""));
        item->setToolTip(toToolTip(toShown(document->file().string())));
        item->setIcon(iconOf(m_theme, *document));
        if (document.get() == documents.current()) {
            m_documents->setCurrentItem(item);
        }
    }
    m_documents->setMaximumHeight((row * kRowHeight) + 4);
    m_heading->setVisible(row > 0);
    m_documents->setVisible(row > 0);
    const bool hasOutline = documents.current() != nullptr && documents.current()->isMarkdown();
    m_outlineHeading->setVisible(hasOutline);
    m_outline->setVisible(hasOutline);
}

void DocumentsPane::showOutline()
{
    const std::vector<Passage>& headings = m_editor.preview().headings();
    setCount(*m_outline, headings.size());
    int row = 0;
    for (const Passage& heading : headings) {
        QListWidgetItem* item = m_outline->item(row++);
        item->setText(QString(qsizetype{3} * std::max(heading.level - 2, 0), ' ') + toShown(heading.text, 200));
        item->setToolTip(toToolTip(toShown(heading.text)));
        item->setData(Qt::UserRole, qulonglong{heading.line});
    }
}

void DocumentsPane::followCursor(std::uint64_t line)
{
    const std::vector<Passage>& headings = m_editor.preview().headings();
    m_outline->setCurrentRow(
        static_cast<int>(std::ranges::upper_bound(headings, line, {}, &Passage::line) - headings.begin()) - 1);
}

} // namespace assay
