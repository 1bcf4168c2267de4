// The current document of a set: the editor beside its preview, what stands in the way of saving, and the problem at
// the cursor with its fix.
#pragma once

#include "models/document_set.h"
#include "views/controls.h"
#include "views/editor/preview.h"

namespace assay {

class FindBar;
class NoticeBar;
class TextEditor;

class EditorPage : public QWidget {
    Q_OBJECT

public:
    EditorPage(const Theme& theme, JobRunner& jobs, DocumentSet& documents);

    [[nodiscard]] DocumentSet& documents() const { return m_documents; }
    [[nodiscard]] const Preview& preview() const { return *m_preview; }
    /// False if the set has no such file.
    bool goTo(const std::filesystem::path& file, std::uint64_t line);
    void insertBlock(std::string_view markdown);
    /// To the current document, as one step of undo.
    void apply(std::vector<TextEdit> edits);
    /// For the bar above the editor.
    void addButton(QAction* action);

Q_SIGNALS:
    void cursorMoved(std::uint64_t line);
    /// A person has asked for a place in a document, so this page should be on screen.
    void wanted();

private:
    void addCommands();
    void showCurrent();
    void showPreview();
    void showState();
    void showProblem();
    void fix();
    void complete();

    const Theme& m_theme;
    JobRunner& m_jobs;
    DocumentSet& m_documents;
    QHBoxLayout* m_bar = nullptr;
    QLabel* m_name;
    NoticeBar* m_state;
    FindBar* m_find;
    QStackedWidget* m_editors;
    Preview* m_preview;
    NoticeBar* m_problem;
    TextEditor* m_editor = nullptr; ///< null if the set is empty
    QAction* m_complete = nullptr;
    QAction* m_showsPreview = nullptr;
    QTimer m_previewDue;
    JobSlot m_rendering;
};

} // namespace assay
