// A plan in the editor, between the state of its gate and the list of its open items.
#pragma once

#include "models/plan/plan_document.h"
#include "views/editor/editor_page.h"

class QListWidget;

namespace assay::plan {

class PlanPage : public QWidget {
    Q_OBJECT

public:
    PlanPage(const Theme& theme, PlanDocument& document, EditorPage& editor);

private:
    void showGate();
    void showOpenItems(const std::vector<Diagnostic>& items);
    /// To the nearest open item after the cursor or before it, going round at the ends.
    void step(bool isForward);
    void askToConfirm();

    const Theme& m_theme;
    PlanDocument& m_document;
    EditorPage& m_editor;
    QToolButton* m_icon;
    QLabel* m_headline;
    QLabel* m_explanation;
    QPushButton* m_confirm;
    QWidget* m_openPane;
    QListWidget* m_openItems;
    std::vector<std::uint64_t> m_openLines;
    std::uint64_t m_cursorLine = 0;
};

} // namespace assay::plan
