// Asks for an operator's interfaces and drafts its plan. The checkouts that are chosen are remembered.
#pragma once

#include "analysis/plan/draft/draft.h"
#include "models/job_runner.h"
#include "views/form_dialog.h"

class QStringListModel;

namespace assay::plan {

class NewPlanDialog : public FormDialog {
    Q_OBJECT

public:
    /// It opens at once. `description` may be empty.
    NewPlanDialog(QWidget* parent, JobRunner& jobs, const std::filesystem::path& description = {});

Q_SIGNALS:
    void drafted(const QString& path);

private:
    [[nodiscard]] CheckoutPaths checkoutPaths() const;
    /// Rejects what is mistyped.
    [[nodiscard]] DraftRequest request() const;
    void indexAgain();
    void lookUp();
    void draft();

    JobRunner& m_jobs;
    std::shared_ptr<const Checkouts> m_checkouts;
    QStringListModel* m_names;
    QLineEdit* m_interfaces;
    QLabel* m_found;
    QComboBox* m_rule = nullptr;
    QLineEdit* m_description = nullptr;
    QLineEdit* m_opName = nullptr;
    QLineEdit* m_shapes = nullptr;
    QLineEdit* m_attributes = nullptr;
    QComboBox* m_language = nullptr;
    std::array<QLineEdit*, 3> m_paths{};
    QLineEdit* m_folder = nullptr;
    QCheckBox* m_replaces = nullptr;
    JobSlot m_indexing;
    JobSlot m_lookingUp;
    JobSlot m_drafting;
};

} // namespace assay::plan
