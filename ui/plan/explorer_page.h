// The sharding explorer: choose layouts, see the blocks and the verdict, and pick among all legal cases.
#pragma once

#include "models/plan/exploration.h"
#include "models/plan/plan_document.h"
#include "views/matrix_view.h"

class QLabel;

namespace assay {
class NoticeBar;
} // namespace assay

namespace assay::plan {

class CallBar;

class ExplorerPage : public QWidget {
    Q_OBJECT

public:
    ExplorerPage(const Theme& theme, JobRunner& jobs, const PlanDocument& document);

Q_SIGNALS:
    /// They add a case to the plan.
    void editsWanted(const std::vector<assay::TextEdit>& edits);

private:
    void followDocument();
    void showVerdict();
    void showTried(const Assessment& assessment, const Case& tried);
    void showError(const Diagnostic& error);
    void showCases();
    void markCurrentCase();
    void add(const Case& tried);
    [[nodiscard]] std::span<const Case> legalCases() const;
    /// Whether it is the plan's own call that is being explored.
    [[nodiscard]] bool isOfPlan() const;
    [[nodiscard]] bool canAdd(const Case& tried) const;

    const Theme& m_theme;
    const PlanDocument& m_document;
    Exploration m_exploration;
    std::optional<Call> m_followed;
    CallBar* m_callBar;
    NoticeBar* m_verdict;
    QLabel* m_summary;
    MatrixView* m_cases;
};

} // namespace assay::plan
