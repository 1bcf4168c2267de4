#include "analysis/spill/present/languages.h"
#include "analysis/spill/present/reports.h"
#include "analysis/spill/present/study_prose.h"
#include "analysis/spill/present/study_sheets.h"
#include "analysis/spill/study/editing.h"
#include "models/qt_text.h"
#include "ui/area_view.h"
#include "ui/spill/dialogs.h"
#include "ui/spill/evidence_page.h"
#include "ui/spill/occupancy_page.h"
#include "ui/spill/run_page.h"
#include "ui/spill/study_pages.h"
#include "ui/spill/views.h"

#include <QMenu>

namespace assay::spill {

namespace fs = std::filesystem;

namespace {

/// A study that can be edited and run, or the one in a bundle, which is only read.
class StudyView : public AreaView {
public:
    StudyView(const Services& services, const fs::path& file, Result<AnalysisPtr> analysis);
    StudyView(const Services& services, const fs::path& path, const VerifiedBundle& bundle);

    [[nodiscard]] QString status() const override;
    [[nodiscard]] QString reportName() const override { return "Study report"; }
    [[nodiscard]] Recipe<Report> report() override;
    [[nodiscard]] std::vector<fs::path> evidence() const override;
    void reveal(const fs::path& file, std::uint64_t line) override;

private:
    struct ScrollingPage {
        SummaryView* view;
        std::unique_ptr<WhenShown> filling;
    };

    void makePages();
    void addScrollingPage(const QString& id, const std::function<void(SummaryView&)>& fill);
    void addActions();
    /// With the study as it is in the editor, if that is valid.
    void edit(const std::function<void(const Study&, const StudyWriter&)>& ask);
    void addFiles(const std::vector<fs::path>& files);
    void reanalyse();
    void showAnalysis();
    void fillSummaryPage(SummaryView& page);
    [[nodiscard]] std::vector<Page> pagesToShow();
    [[nodiscard]] std::vector<Diagnostic> ownProblems() const;
    [[nodiscard]] PageContext context();

    fs::path m_path;
    Result<AnalysisPtr> m_analysis;
    std::optional<VerifiedBundle> m_bundle;
    std::size_t m_sweep = 0;
    std::map<QString, ScrollingPage> m_scrolling;
    EvidencePage* m_variants = nullptr;
    OccupancyPage* m_occupancy = nullptr;
    RunPage* m_run = nullptr;
    JobSlot m_analysing;
};

StudyView::StudyView(const Services& services, const fs::path& file, Result<AnalysisPtr> analysis)
    : AreaView(services, file.parent_path())
    , m_path(file)
    , m_analysis(std::move(analysis))
    , m_run(new RunPage(services, file))
{
    m_run->setParent(&pages());
    m_run->hide();
    documents().list({{m_path, m_path.filename(), studyLanguage(m_path)}});
    makePages();
    addActions();
    connect(m_run, &RunPage::resultsWanted, this, &DocumentView::openWanted);
    connect(&documents(), &DocumentSet::saved, this, &StudyView::reanalyse);
    connect(&documents(), &DocumentSet::changedOnDisk, this, &StudyView::reanalyse);
    showAnalysis();
}

StudyView::StudyView(const Services& services, const fs::path& path, const VerifiedBundle& bundle)
    : AreaView(services, path.parent_path())
    , m_path(path)
    , m_analysis(bundle.analysis)
    , m_bundle(bundle)
{
    makePages();
    showAnalysis();
}

void StudyView::addScrollingPage(const QString& id, const std::function<void(SummaryView&)>& fill)
{
    auto* view = new SummaryView(services().theme, id);
    view->setParent(&pages());
    view->hide();
    connect(view, &SummaryView::drawerWanted, this, &DocumentView::drawerWanted);
    m_scrolling[id] = {view, std::make_unique<WhenShown>(view, [view, fill] {
                           view->clear();
                           fill(*view);
                       })};
}

void StudyView::makePages()
{
    addScrollingPage("summary", [this](SummaryView& page) { fillSummaryPage(page); });
    addScrollingPage("sweeps", [this](SummaryView& page) { fillSweep(page, context(), m_sweep); });
    for (const auto& entry : {std::pair("pairs", &fillPairs),
                              {"local", &fillLocalMemory},
                              {"hardware", &fillHardware},
                              {"motifs", &fillMotifs}}) {
        addScrollingPage(entry.first, [this, fill = entry.second](SummaryView& page) { fill(page, context()); });
    }
    m_variants = new EvidencePage(services(), "Variants");
    m_occupancy = new OccupancyPage(services());
    for (QWidget* page : std::initializer_list<QWidget*>{m_variants, m_occupancy}) {
        page->setParent(&pages());
        page->hide();
    }
    const auto variantAt = [this](VariantId id) -> const Variant& { return (*m_analysis)->study.variants[id]; };
    connect(m_variants, &EvidencePage::chosen, this, [=, this](VariantId id) {
        const VariantResult& result = (*m_analysis)->variants[id];
        m_occupancy->startFrom(variantAt(id).id, result.evidence.arch, result.measures.needs);
    });
    connect(&m_variants->table(), &DataTable::rowActivated, this,
            [=, this](VariantId id) { editor()->goTo(m_path, variantAt(id).line); });
}

void StudyView::addActions()
{
    QWidget* owner = &pages();
    const QList<QAction*> actions{
        addCommand(owner, "Add files to the study…", {},
                   [=, this] {
                       askForFiles(owner, "Add files to the study", [this](const auto& files) { addFiles(files); });
                   }),
        addCommand(owner, "Compare two variants…", {},
                   [=, this] {
                       edit([=](const Study& study, const StudyWriter& write) { askForPair(owner, study, write); });
                   }),
        addCommand(owner, "Record the environment…", {},
                   [=, this] {
                       edit([=](const Study& study, const StudyWriter& write) {
                           askForEnvironment(owner, study, write);
                       });
                   }),
        addCommand(owner, "Make a reproduction bundle…", {},
                   [=, this] {
                       askForBundle(owner, services(), m_path,
                                    [this](const QString& path) { Q_EMIT openWanted(path); });
                   }),
        addCommand(owner, "NVIDIA's tools…", {}, [=] { askForTools(owner); })};
    QToolButton* button = makeMenuButton("Study", [actions](QMenu& menu) { menu.addActions(actions); });
    setMenuText(*button, "Study");
    pages().addControl(button);
    const auto wants = [](const fs::path& file) {
        return !looksLikeStudy(studyFileAt(file)) && (looksLikeCapture(file) || looksLikeTimings(file));
    };
    acceptDrops(pages(), wants, [this](const auto& files) { addFiles(files); });
}

void StudyView::edit(const std::function<void(const Study&, const StudyWriter&)>& ask)
{
    const TextDocument& document = *documents().all().front();
    const Result<Study> study = parseStudy(document.text(), m_path);
    if (!study) {
        editor()->goTo(m_path, study.error().place.line.value_or(1));
        return;
    }
    ask(*study, [this, &document, before = study->text](const std::string& text) -> Result<> {
        if (document.text() != before) {
            return failure("changed", m_path, "The study has changed meanwhile. Close this, and try again.");
        }
        editor()->apply({{0, before.size(), text}});
        return documents().save();
    });
}

void StudyView::addFiles(const std::vector<fs::path>& files)
{
    edit([&](const Study& study, const StudyWriter& write) {
        askToAddFiles(&pages(), services(), study, files, write);
    });
}

void StudyView::reanalyse()
{
    services().jobs.run(
        m_analysing, "Analysing the study",
        [file = m_path](const Progress& progress) { return analyseFile(file, progress); },
        [this](Result<AnalysisPtr> analysis) {
            if (analysis || analysis.error().rule != kCancelled) {
                m_analysis = std::move(analysis);
                documents().list({{m_path, m_path.filename(), studyLanguage(m_path)}});
                m_run->replan();
                showAnalysis();
            }
        });
}

std::vector<Page> StudyView::pagesToShow()
{
    std::vector<Page> shown{{"summary", "Summary", m_scrolling.at("summary").view}};
    if (!m_analysis || (*m_analysis)->variants.empty()) {
        return shown;
    }
    const Study& study = (*m_analysis)->study;
    const auto add = [&](bool isWanted, const QString& id, const QString& title, QWidget* page = nullptr) {
        if (isWanted) {
            shown.push_back({id, title, page != nullptr ? page : m_scrolling.at(id).view});
        }
    };
    add(true, "variants", "Variants", m_variants);
    add(!study.sweeps.empty(), "sweeps", "Sweeps");
    add(!study.pairs.empty(), "pairs", "Pairs");
    add(true, "local", "Local memory");
    add(true, "hardware", "Hardware");
    add(!study.motifs.empty(), "motifs", "Motifs");
    add(true, "occupancy", "Occupancy", m_occupancy);
    add(m_run != nullptr && hasRunBlock(study), "run", "Run", m_run);
    return shown;
}

void StudyView::showAnalysis()
{
    const AnalysisPtr analysis = m_analysis.value_or(nullptr);
    m_sweep = analysis && m_sweep < analysis->sweeps.size() ? m_sweep : 0;
    setPages(pagesToShow());
    std::ranges::for_each(m_scrolling, [](auto& entry) { entry.second.filling->request(); });
    if (analysis && !m_bundle) {
        std::set<fs::path> folders;
        std::ranges::transform(evidence(), std::inserter(folders, folders.end()), &fs::path::parent_path);
        documents().watch({folders.begin(), folders.end()});
    }
    if (analysis) {
        m_variants->setRows(verdictOnAdmission(*analysis), variantTable(analysis), {}, [analysis](VariantId id) {
            return EvidencePage::Subject{detailsOf(*analysis, id), excerptsOf(analysis->variants[id].evidence)};
        });
    }
    // The editor reports all that concerns a study that is open in it.
    setProblems(m_bundle ? ownProblems() : std::vector<Diagnostic>());
}

void StudyView::fillSummaryPage(SummaryView& page)
{
    if (!m_analysis) {
        page.addVerdict({"The study cannot be analysed.", "Correct it in the editor, and save."});
        page.addNotices("Errors", ownProblems(), Severity::Error);
        return;
    }
    if (m_bundle) {
        page.add(
            m_bundle->problems.empty()
                ? makeWrappedLabel("The bundle is verified: every hash agrees, and its files give its report.", "ok")
                : makeWrappedLabel("The bundle is not verified. What follows is what its files give now.", "error"));
    }
    const bool hasResults = std::ranges::any_of((*m_analysis)->study.variants, &Variant::hasResults);
    fillSummary(page, context(), ownProblems());
    if (!hasResults && !m_bundle) {
        const bool canRun = hasRunBlock((*m_analysis)->study);
        auto* hint = new EmptyState;
        hint->explain(services().theme.icon("folder2-open"),
                      "Drop ncu exports, ptxas logs, resource dumps, SASS, cubins or timings here.",
                      canRun ? "See what would run" : "Choose files…");
        hint->setMinimumHeight(220);
        connect(hint, &EmptyState::remedyChosen, this, [this, canRun] {
            canRun ? pages().showPage("run")
                   : askForFiles(&pages(), "Add files to the study", [this](const auto& files) { addFiles(files); });
        });
        page.add(hint);
    }
}

std::vector<Diagnostic> StudyView::ownProblems() const
{
    std::vector<Diagnostic> problems = m_bundle ? m_bundle->problems : std::vector<Diagnostic>();
    std::ranges::copy(m_analysis ? (*m_analysis)->problems() : std::vector{m_analysis.error()},
                      std::back_inserter(problems));
    return problems;
}

PageContext StudyView::context()
{
    return {services(), *m_analysis,
            [this](VariantId id) {
                pages().showPage("variants");
                m_variants->choose(id);
            },
            [this](const QString& page) { pages().showPage(page); },
            [this](std::size_t sweep) {
                m_sweep = sweep;
                m_scrolling.at("sweeps").filling->request();
                pages().showPage("sweeps");
            }};
}

QString StudyView::status() const
{
    return m_analysis ? toQt(countOf((*m_analysis)->variants.size(), "variant")) +
                            QString(" · %1 admitted").arg((*m_analysis)->admittedCount())
                      : QString();
}

Recipe<Report> StudyView::report()
{
    return [path = m_path, bundle = m_bundle](const Progress& progress) {
        return bundle ? reportOf(*bundle, path, progress)
                      : analyseFile(path, progress).and_then([&](const AnalysisPtr& analysis) {
                            return reportOf(analysis, progress);
                        });
    };
}

std::vector<fs::path> StudyView::evidence() const
{
    std::vector<fs::path> files{m_path};
    if (m_analysis) {
        const Study& study = (*m_analysis)->study;
        std::ranges::transform(filesOf(study), std::back_inserter(files),
                               [&](const fs::path& file) { return study.folder() / file; });
    }
    return files;
}

void StudyView::reveal(const fs::path& file, std::uint64_t line)
{
    // Line 1 is where a file that has just been opened starts, and a study opens at its summary.
    if (!m_analysis || (file == m_path && line > 1)) {
        AreaView::reveal(file, m_analysis ? line : m_analysis.error().place.line.value_or(line));
        return;
    }
    const Study& study = (*m_analysis)->study;
    const auto user = std::ranges::find_if(study.variants, [&](const Variant& variant) {
        return std::ranges::any_of(variant.files,
                                   [&](const auto& entry) { return study.folder() / entry.second == file; });
    });
    if (user != study.variants.end()) {
        context().showVariant(static_cast<VariantId>(user - study.variants.begin()));
    }
}

} // namespace

Result<Area::ViewMaker> loadStudy(const fs::path& path, const Progress& progress)
{
    const Result<AnalysisPtr> analysis = analyseFile(path, progress);
    if (!analysis && !analysis.error().rule.starts_with("ST")) {
        return Failure(analysis.error());
    }
    return [file = studyFileAt(path), analysis](const Services& services) {
        return std::make_unique<StudyView>(services, file, analysis);
    };
}

Result<Area::ViewMaker> loadBundle(const fs::path& path, const Progress& progress)
{
    return verifyBundle(path, progress).and_then([&](const VerifiedBundle& bundle) -> Result<Area::ViewMaker> {
        if (!bundle.analysis) {
            return Failure(bundle.problems.front());
        }
        return [path, bundle](const Services& services) { return std::make_unique<StudyView>(services, path, bundle); };
    });
}

} // namespace assay::spill
