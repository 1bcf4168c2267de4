// The runner: every command that would run, a button that consents to exactly those, and then the run as it goes.
#pragma once

#include "analysis/spill/run/runner.h"
#include "ui/spill/parts.h"
#include "views/when_shown.h"

class QProgressBar;

namespace assay {
class SourceView;
}

namespace assay::spill {

class RunPage : public QWidget {
    Q_OBJECT

public:
    RunPage(const Services& services, std::filesystem::path studyFile);

    /// The study has changed. A run that is under way goes on with its own plan.
    void replan();

Q_SIGNALS:
    void resultsWanted(const QString& path);

private:
    struct Feed;

    void plan();
    void showPlan(const Result<std::shared_ptr<const RunPlan>>& plan);
    void start();
    void showSteps();
    void finish(const Result<RunOutcome>& outcome);
    void showButtons();

    const Services& m_services;
    std::filesystem::path m_studyFile;
    std::shared_ptr<const RunPlan> m_plan; ///< null unless it is on screen and may be run
    std::filesystem::path m_results;
    std::shared_ptr<Feed> m_feed;
    std::size_t m_shownEvents = 0;
    VerdictLabel* m_verdict;
    QLineEdit* m_folder;
    QPushButton* m_run;
    QPushButton* m_cancel;
    QPushButton* m_again;
    QPushButton* m_open;
    QProgressBar* m_bar;
    SourceView* m_commands;
    DataTable* m_steps;
    WhenShown m_planning;
    JobSlot m_planningJob;
    JobSlot m_running;
};

} // namespace assay::spill
