#include "ui/drawer.h"

#include "analysis/rule_help.h"
#include "ui/job_views.h"
#include "views/details_view.h"
#include "views/problems_view.h"

#include <QAction>

namespace assay {

namespace {

/// The list, and beside it all that is known of the problem that is selected.
QWidget* withExplanation(ProblemsView* problems, const Theme& theme)
{
    auto* explanation = new DetailsView(theme);
    explanation->setAccessibleName("Explanation");
    QSplitter* both = withHairlines(new QSplitter);
    both->addWidget(problems);
    both->addWidget(explanation);
    both->setSizes({600, 400});
    both->setFocusProxy(problems);
    explanation->hide();
    QObject::connect(problems, &ProblemsView::problemChosen, explanation, [explanation](const Diagnostic* problem) {
        explanation->setVisible(problem != nullptr);
        if (problem != nullptr) {
            const std::string text = problem->message + (problem->hint.empty() ? "" : " " + problem->hint);
            explanation->setDetails(
                {problem->rule + ", " + std::string(nameOf(problem->severity)), text, {}, explainRule(problem->rule)});
        }
    });
    return both;
}

} // namespace

Drawer::Drawer(const Services& services, Sources& sources)
    : PageStack("Drawer")
    , m_sources(sources)
    , m_problems(new ProblemsView(services.theme))
    , m_problemsPage(new QStackedWidget)
    , m_jobs(new JobsPane(services))
{
    m_problemsPage->addWidget(withExplanation(m_problems, services.theme));
    auto* empty = new EmptyState;
    m_problemsPage->addWidget(empty);
    connect(&sources, &Sources::changed, empty, [this, empty, &theme = services.theme] {
        empty->explain(theme.icon(m_sources.currentView() != nullptr ? "check-circle-fill" : "question-circle"),
                       m_sources.currentView() != nullptr ? (m_sources.currentCapture() != nullptr
                                                                 ? "The file was read as written, with nothing to note."
                                                                 : "The documents break no rule.")
                                                          : "The file has not been read yet.");
    });

    QAction* fold =
        addCommand(this, "Show or hide the drawer", {Qt::CTRL | Qt::Key_J}, [this] { setFolded(!isFolded()); });
    const auto showDirection = [this, fold, &theme = services.theme] {
        fold->setIcon(theme.icon(isFolded() ? "chevron-up" : "chevron-down"));
    };
    connect(this, &PageStack::foldedChanged, this, showDirection);
    showDirection();
    addControl(makeToolButton(fold));

    const auto step = [this](bool isForward) {
        showPage("problems");
        m_problems->step(isForward);
    };
    addCommand(this, "Go to the next problem", {Qt::Key_F8}, [step] { step(true); });
    addCommand(this, "Go to the previous problem", {Qt::SHIFT | Qt::Key_F8}, [step] { step(false); });
    connect(m_problems, &ProblemsView::eventChosen, this,
            [this](SliceId event) { m_sources.currentCapture()->selection().select(event); });
    connect(m_problems, &ProblemsView::eventActivated, this,
            [this](SliceId event) { m_sources.currentCapture()->selection().reveal(event); });
    connect(m_problems, &ProblemsView::problemActivated, this, [this](const Diagnostic& problem) {
        DocumentView* view = m_sources.currentView();
        if (problem.rule.starts_with("capture_")) {
            Q_EMIT relinkWanted(problem.file);
        } else if (view != nullptr) {
            view->reveal(problem.file, problem.place.line.value_or(1));
        }
    });

    connect(&sources, &Sources::changed, this, &Drawer::showSource);
    connect(&sources, &Sources::problemsChanged, this, &Drawer::showProblems);
    connect(&services.jobs, &JobRunner::progressed, this, [this, &jobs = services.jobs] {
        const std::size_t count = jobs.slowJobs().size();
        setTitle("jobs", count > 0 ? QString("Jobs %1").arg(count) : "Jobs");
    });
    showSource();
}

void Drawer::showSource()
{
    std::vector<Page> pages;
    if (CaptureView* view = m_sources.currentCapture()) {
        pages = view->drawerPages();
    }
    if (DocumentView* view = m_sources.currentView()) {
        connect(view, &DocumentView::drawerWanted, this, &PageStack::showPage, Qt::UniqueConnection);
    }
    pages.push_back({"problems", "Problems", m_problemsPage});
    pages.push_back({"jobs", "Jobs", m_jobs});
    const QString before = currentPage();
    setPages(std::move(pages));
    if (currentPage() != before) {
        setFolded(true); // it was open for a page that this source lacks
    }
    showProblems();
}

void Drawer::showProblems()
{
    const std::vector<Diagnostic> problems = m_sources.currentProblems();
    m_problems->setProblems(problems, [this](SliceId event) { return m_sources.currentCapture()->nameOfEvent(event); });
    m_problemsPage->setCurrentIndex(problems.empty() ? 1 : 0);
    setTitle("problems", problems.empty() ? "Problems" : QString("Problems %1").arg(problems.size()));
}

} // namespace assay
