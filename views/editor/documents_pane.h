// Beside an editor: the documents, with their state, and the outline of the current one.
#pragma once

#include "views/editor/editor_page.h"

class QListWidget;

namespace assay {

class DocumentsPane : public QWidget {
    Q_OBJECT

public:
    DocumentsPane(const Theme& theme, EditorPage& editor);

private:
    void showDocuments();
    void showOutline();
    void followCursor(std::uint64_t line);

    const Theme& m_theme;
    EditorPage& m_editor;
    QWidget* m_heading;
    QListWidget* m_documents;
    QWidget* m_outlineHeading;
    QListWidget* m_outline;
};

} // namespace assay
