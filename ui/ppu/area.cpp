#include "analysis/core/io/files.h"
#include "models/qt_text.h"
#include "ui/area_view.h"
#include "ui/areas.h"
#include "ui/ppu/evidence_page.h"
#include "ui/ppu/forms.h"
#include "ui/ppu/result_pages.h"
#include "ui/ppu/summary_page.h"
#include "ui/ppu/timeline_body.h"

#include <QAction>
#include <QMenu>

namespace assay::ppu {

namespace fs = std::filesystem;

namespace {

Result<StudyPtr> loadStudy(const fs::path& path, const Progress& progress)
{
    return openStudy(path, progress).map([](Study study) { return std::make_shared<const Study>(std::move(study)); });
}

/// Short enough for the side pane: "Manifest, attempt-2".
std::string labelOf(const Study& study, const fs::path& file, Role role)
{
    const auto isAlike = [&](const auto& other) {
        return other.second == role && other.first.parent_path() == file.parent_path();
    };
    const bool isNamedByFolder = file.parent_path().filename().string().starts_with("attempt-") &&
                                 std::ranges::count_if(study.inventory, isAlike) == 1;
    return isNamedByFolder ? titleOf({file, role}) + ", " + file.parent_path().filename().string() : study.nameOf(file);
}

/// A study, or one file alone. It is examined again whenever one of its files changes.
class StudyView : public AreaView {
public:
    StudyView(const Services& services, fs::path path, const StudyPtr& study)
        : AreaView(services, study->root)
        , m_path(std::move(path))
        , m_host{services,
                 [this](const Origin& origin) { follow(origin); },
                 [this](const fs::path& file) { showInGraph(file); },
                 [this](const std::string& step, const StepValues& values) { ask(step, values); },
                 [this] { askForRoute(&pages(), situationOf(*m_study)); },
                 [this] {
                     askForPlan(&pages(), m_host.services, m_study, [this](const fs::path& file) { reload(file); });
                 },
                 [this](const Diagnostic& problem) { warn(problem); }}
        , m_summary(new SummaryView(services.theme))
        , m_evidence(new EvidencePage(m_host))
    {
        for (const ResultPageKind& kind : resultPageKinds()) {
            m_results.push_back(new ResultPage(m_host, kind));
            m_results.back()->setParent(&pages());
            m_results.back()->hide();
        }
        addStepCommands();
        show(study);
        connect(m_summary, &SummaryView::drawerWanted, this, &DocumentView::drawerWanted);
        connect(&documents(), &DocumentSet::changedOnDisk, this, [this] { reload(); });
    }

    [[nodiscard]] QString status() const override { return toQt(verdictOf(*m_study).headline); }
    [[nodiscard]] QString reportName() const override { return "Report"; }

    Recipe<Report> report() override
    {
        return [path = m_path](const Progress& progress) { return openStudy(path, progress).map(reportOf); };
    }

    [[nodiscard]] std::vector<fs::path> evidence() const override
    {
        std::vector<fs::path> files;
        std::ranges::transform(m_study->links, std::back_inserter(files), &Link::file);
        std::ranges::transform(m_study->inventory, std::back_inserter(files), &Inventory::value_type::first);
        return files;
    }

    void reveal(const fs::path& file, std::uint64_t line) override
    {
        const fs::path own = resolved(file);
        const Examined* found = m_study->find(own);
        const bool hasOwnPage = found != nullptr && found->journal && line == 1;
        if (hasOwnPage || !editor()->goTo(own, line)) {
            follow({own});
        }
    }

private:
    void addStepCommands()
    {
        QList<QAction*> actions{addCommand(&pages(), "Choose a route…", {}, m_host.askForRoute)};
        for (const Step& step : steps()) {
            actions << addCommand(&pages(), toQt(step.title) + "…", {},
                                  [this, &step] { ask(step.name, suggestionFor(step)); });
        }
        m_plan = addCommand(&pages(), "Plan a critical path…", {}, m_host.askForPlan);
        actions << m_plan;
        QToolButton* menu = makeMenuButton("Steps", [actions](QMenu& into) { into.addActions(actions); });
        setMenuText(*menu, "Steps");
        pages().addControl(menu);
    }

    [[nodiscard]] StepValues suggestionFor(const Step& step) const
    {
        const std::vector<NextStep> due = nextSteps(*m_study);
        const auto first = std::ranges::find(due, step.name, &NextStep::step);
        return first != due.end() ? first->values : StepValues();
    }

    void ask(const std::string& step, const StepValues& values)
    {
        askForStep(&pages(), services(), stepNamed(step), values, m_study->root,
                   [this](const fs::path& file) { reload(file); });
    }

    void warn(Diagnostic problem)
    {
        std::vector<Diagnostic> all = m_study->problems();
        problem.severity = Severity::Warning;
        all.push_back(std::move(problem));
        setProblems(std::move(all));
    }

    /// Then shows `made`, if that is given. It opens apart if it lies outside this study.
    void reload(const fs::path& made = {})
    {
        m_made = made.empty() ? m_made : made;
        services().jobs.run(m_loading, "Examining the evidence", std::bind_front(loadStudy, m_path),
                            [this](const Result<StudyPtr>& study) {
                                if (!study) {
                                    warn(study.error());
                                    return;
                                }
                                show(*study);
                                if (const fs::path file = std::exchange(m_made, {});
                                    m_study->inventory.contains(file)) {
                                    reveal(file, 1);
                                    pages().setFocus();
                                } else if (!file.empty()) {
                                    Q_EMIT openWanted(fromPath(file));
                                }
                            });
    }

    void show(const StudyPtr& study)
    {
        m_study = study;
        listDocuments();
        fillSummary(*m_summary, m_host, study);
        m_evidence->setStudy(study);
        m_plan->setEnabled(!study->sealed<Receipt>().empty());
        std::vector<Page> shown{{"summary", "Summary", m_summary}};
        for (ResultPage* page : m_results) {
            page->setStudy(study);
            if (!page->isEmpty()) {
                shown.push_back({page->kind().id, page->kind().title, page});
            }
        }
        shown.push_back({"evidence", "Evidence", m_evidence});
        setPages(std::move(shown));
        setProblems(study->problems());
    }

    void listDocuments()
    {
        std::vector<LoadedText> texts;
        std::vector<fs::path> watched = evidence();
        for (const auto& [file, role] : m_study->inventory) {
            if (isEditable(role)) {
                const auto check = [file = file, role = role, study = m_study](std::string_view text) {
                    return checkEdit(file, role, study->inventory, text);
                };
                texts.push_back({file, labelOf(*m_study, file, role), {check}});
            }
            if (isFolder(m_path)) {
                watched.insert(watched.end(), {m_path, file.parent_path(), file.parent_path().parent_path()});
            }
        }
        std::erase(watched, m_study->root.parent_path());
        documents().list(std::move(texts));
        documents().watch(watched);
    }

    void showInGraph(const fs::path& file)
    {
        pages().showPage("evidence");
        m_evidence->choose(file);
    }

    void follow(const Origin& origin)
    {
        const Examined* file = m_study->find(origin.file);
        if (file == nullptr) {
            return;
        }
        const auto first =
            std::ranges::find_if(m_results, [file](const ResultPage* page) { return page->kind().shows(*file); });
        if (first == m_results.end()) {
            editor()->goTo(file->file, 1) ? void() : showInGraph(file->file);
            return;
        }
        for (ResultPage* page : m_results) {
            page->choose(file->file); // so that `sites` keeps in step with `timeline`
        }
        pages().showPage((*first)->kind().id);
        (*first)->whenReady([event = origin.event](QWidget& body) {
            if (auto* timeline = qobject_cast<TimelineBody*>(&body); timeline != nullptr && event) {
                timeline->model().selection.reveal(idAt<SliceId>(*event));
            }
        });
    }

    fs::path m_path;
    StudyPtr m_study;
    StudyHost m_host;
    SummaryView* m_summary;
    EvidencePage* m_evidence;
    std::vector<ResultPage*> m_results;
    QAction* m_plan = nullptr;
    fs::path m_made;
    JobSlot m_loading;
};

Result<Area::ViewMaker> load(const fs::path& path, bool /*usesCache*/, const Progress& progress)
{
    return loadStudy(path, progress).map([&](const StudyPtr& study) -> Area::ViewMaker {
        return [path, study](const Services& services) { return std::make_unique<StudyView>(services, path, study); };
    });
}

} // namespace

Area area()
{
    return {"PPU", "cpu",   "A pipelined GEMM on a PPU: counters, timelines and their overlap (synthetic)",
            load,  studyOf, "ppu"};
}

} // namespace assay::ppu
