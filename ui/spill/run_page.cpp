#include "ui/spill/run_page.h"

#include "analysis/core/io/files.h"
#include "analysis/spill/present/columns.h"
#include "models/qt_text.h"
#include "views/editor/source_view.h"

#include <QHeaderView>
#include <QProgressBar>

#include <fmt/format.h>

#include <ranges>

namespace assay::spill {

namespace fs = std::filesystem;

namespace {

constexpr int kBarSteps = 1000;
/// The columns are laid out before their rows come.
constexpr int kStepColumnWidth = 130;

QPushButton* makeButton(const QString& text, const char* role = "")
{
    auto* button = withRole(new QPushButton(text), role);
    button->setAccessibleName(text);
    return button;
}

/// The newest first, and each step once.
Table stepTable(std::span<const StepEvent> events)
{
    std::vector<StepEvent> rows;
    std::ranges::copy_if(std::views::reverse(events), std::back_inserter(rows), [&](const StepEvent& event) {
        return event.state != StepState::Running || &event == &events.back();
    });
    Columns<StepEvent> table(std::move(rows));
    table.text({"variant", "Variant"}, &StepEvent::variant);
    table.word({"step", "Step"}, &StepEvent::step);
    table.word({"state", "State"}, &StepEvent::state);
    table.text({"detail", "Detail"}, &StepEvent::detail);
    return table.finish();
}

} // namespace

/// The run writes it, and the page reads it.
struct RunPage::Feed {
    std::mutex mutex;
    std::vector<StepEvent> events;
};

RunPage::RunPage(const Services& services, fs::path studyFile)
    : m_services(services)
    , m_studyFile(std::move(studyFile))
    , m_verdict(new VerdictLabel)
    , m_folder(new QLineEdit)
    , m_run(makeButton("Run these commands", "accent"))
    , m_cancel(makeButton("Cancel the run"))
    , m_again(makeButton("Plan another run"))
    , m_open(makeButton("Open the results", "accent"))
    , m_bar(new QProgressBar)
    , m_commands(new SourceView(services.theme, "Commands"))
    , m_steps(makeTable(services, "Steps", DataTable::Toolbar::None))
    , m_planning(this, [this] { plan(); })
{
    m_folder->setAccessibleName("Folder for the results");
    // Nothing of a command may lie out of sight.
    m_commands->setWrapMode(QsciScintilla::WrapWord);
    m_commands->setWrapIndentMode(QsciScintilla::WrapIndentIndented);
    m_steps->findChild<QTableView*>()->horizontalHeader()->setMinimumSectionSize(kStepColumnWidth);
    m_bar->setRange(0, kBarSteps);
    m_bar->setTextVisible(false);
    QHBoxLayout* controls = makeRow(nullptr, {8});
    controls->addWidget(makeLabel("Results", "muted"));
    controls->addWidget(m_folder, 1);
    for (QPushButton* button : {m_again, m_cancel, m_run, m_open}) {
        controls->addWidget(button);
    }
    QVBoxLayout* head = makeColumn(nullptr, {12, {12, 12, 12, 12}});
    head->addWidget(m_verdict);
    head->addLayout(controls);
    head->addWidget(m_bar);
    QSplitter* body = withHairlines(new QSplitter(Qt::Vertical));
    body->addWidget(m_steps);
    body->addWidget(m_commands);
    body->setSizes({1000, 1000});
    QVBoxLayout* layout = makeColumn(this);
    layout->addLayout(head);
    layout->addWidget(body, 1);
    showButtons();

    connect(m_folder, &QLineEdit::textEdited, this, &RunPage::plan);
    connect(m_run, &QPushButton::clicked, this, &RunPage::start);
    connect(m_cancel, &QPushButton::clicked, this, [this] { m_running.job()->cancel(); });
    connect(m_open, &QPushButton::clicked, this, [this] { Q_EMIT resultsWanted(fromPath(m_results)); });
    connect(m_again, &QPushButton::clicked, this, [this] {
        m_feed.reset();
        m_folder->clear();
        plan();
    });
    connect(&services.jobs, &JobRunner::progressed, this, &RunPage::showSteps);
}

void RunPage::replan()
{
    m_planning.request();
}

void RunPage::plan()
{
    if (m_feed) {
        return;
    }
    m_plan.reset();
    showButtons();
    const auto work = [file = m_studyFile, typed = toPath(m_folder->text().trimmed())](const Progress&) {
        return readStudy(file)
            .and_then([&](Study study) {
                const fs::path out = typed.empty() ? suggestedOutput(study) : study.folder() / typed;
                return planRun(std::move(study), out);
            })
            .map([](RunPlan plan) { return std::make_shared<const RunPlan>(std::move(plan)); });
    };
    m_services.jobs.run(m_planningJob, "Planning the run", work, [this](const auto& plan) { showPlan(plan); });
}

void RunPage::showPlan(const Result<std::shared_ptr<const RunPlan>>& plan)
{
    m_plan = plan.value_or(nullptr);
    m_commands->setSource(m_plan ? fmt::format("{}\nDigest   {}\n", m_plan->text, m_plan->digest) : "",
                          SourceView::Syntax::Plain);
    if (m_plan) {
        m_folder->setPlaceholderText(fromPath(m_plan->out));
        m_verdict->setVerdict(
            {fmt::format("Ready to run {}.", countOf(m_plan->variants.size(), "variant")),
             "These commands come from the saved study, and would run with your rights. Read them first."});
    } else {
        m_verdict->setVerdict(
            {"The study cannot be run.", fmt::format("{} [{}]", plan.error().message, plan.error().rule)});
    }
    showButtons();
}

void RunPage::start()
{
    const std::shared_ptr<const RunPlan> plan = std::exchange(m_plan, nullptr);
    m_results = plan->resultFile();
    m_feed = std::make_shared<Feed>();
    m_shownEvents = 0;
    m_steps->setTable(stepTable({}), {}, "Asking the tools their versions.");
    m_verdict->setVerdict({"Running.", "The results are saved after each variant."});
    const auto work = [plan, feed = m_feed](const Progress& progress) {
        return runPlan(*plan, plan->digest, progress, [&](const StepEvent& event) {
            const std::scoped_lock lock(feed->mutex);
            feed->events.push_back(event);
        });
    };
    m_services.jobs.run(m_running, "Running the study", work,
                        [this](const Result<RunOutcome>& outcome) { finish(outcome); });
    showButtons();
}

void RunPage::showSteps()
{
    if (const Job* job = m_running.job()) {
        m_bar->setValue(qRound(kBarSteps * job->status().fraction.value_or(0)));
    }
    if (const std::shared_ptr<Feed> feed = m_feed) {
        const std::scoped_lock lock(feed->mutex);
        if (std::exchange(m_shownEvents, feed->events.size()) != feed->events.size()) {
            m_steps->setTable(stepTable(feed->events), {}, {});
        }
    }
}

void RunPage::finish(const Result<RunOutcome>& outcome)
{
    if (outcome) {
        std::string explanation;
        for (const Diagnostic& remark : outcome->remarks) {
            explanation += remark.rule == "failed" ? "" : remark.message + ' ';
        }
        m_verdict->setVerdict({outcome->failedCount == 0 ? "The run is over."
                                                         : fmt::format("The run is over, and {} failed.",
                                                                       countOf(outcome->failedCount, "variant")),
                               explanation});
    } else if (outcome.error().rule == kCancelled) {
        m_verdict->setVerdict({"The run was cancelled.", "The variants that had finished are in the results."});
    } else {
        m_verdict->setVerdict(
            {"The run has stopped.", fmt::format("{} [{}]", outcome.error().message, outcome.error().rule)});
    }
    if (!m_feed->events.empty() && m_feed->events.back().state == StepState::Running) {
        m_feed->events.push_back(
            {m_feed->events.back().variant, m_feed->events.back().step, StepState::Skipped, "it was stopped"});
    }
    showSteps();
    showButtons();
}

void RunPage::showButtons()
{
    const bool isRunning = m_running.job() != nullptr;
    m_folder->setReadOnly(m_feed != nullptr);
    m_run->setVisible(!m_feed);
    m_run->setEnabled(m_plan != nullptr);
    m_cancel->setVisible(isRunning);
    m_bar->setVisible(isRunning);
    m_again->setVisible(m_feed && !isRunning);
    m_open->setVisible(m_feed && !isRunning && isRegularFile(m_results));
    m_steps->setVisible(m_feed != nullptr);
}

} // namespace assay::spill
