// The worklist's left side: its filters, and two lines for each item.
#pragma once

#include "models/llk/work_model.h"
#include "ui/llk/parts.h"
#include "views/exporter.h"

class QListView;

namespace assay {
class EmptyState;
class Segments;
} // namespace assay

namespace assay::llk {

class WorkList : public QWidget, public Exporter {
    Q_OBJECT

public:
    explicit WorkList(const PageContext& context);

    /// From the document's state. The current item stays so, or else its row does.
    void refresh();
    void showClass(std::optional<HazardClass> hazard);
    /// Drops the filters if they hide it.
    void showItem(std::string_view key);
    /// The next one that is due, round the end.
    void goToNextDue();
    void selectLike();

    /// Null if the list is empty.
    [[nodiscard]] const WorkItem* current() const;
    [[nodiscard]] std::vector<const WorkItem*> selected() const;
    std::vector<Export> exports() override;

Q_SIGNALS:
    void currentChanged();

private:
    void setCurrentRow(int row);
    void clearFilters();
    void copySelection();

    PageContext m_context;
    WorkFilter m_filter;
    WorkModel m_model;
    QListView* m_view;
    EmptyState* m_empty;
    QLineEdit* m_words;
    QToolButton* m_classes;
    Segments* m_states;
    QLabel* m_count;
};

} // namespace assay::llk
