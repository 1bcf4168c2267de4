#include "ui/trace/trace_view.h"

#include "analysis/core/workbook.h"
#include "analysis/trace/excerpt.h"
#include "analysis/trace/ranks/summary.h"
#include "analysis/trace/steps/annotations.h"
#include "models/qt_text.h"
#include "ui/trace/compare_page.h"
#include "ui/trace/drawer_panes.h"
#include "ui/trace/kernel_table.h"
#include "ui/trace/kernels_page.h"
#include "ui/trace/modules_page.h"
#include "ui/trace/operators_page.h"
#include "ui/trace/query_page.h"
#include "ui/trace/roofline_page.h"
#include "ui/trace/steps_page.h"
#include "ui/trace/summary_page.h"
#include "views/chip.h"
#include "views/details_view.h"
#include "views/timeline/marks_list.h"
#include "views/timeline/timeline_panel.h"

#include <QAction>

namespace assay::trace {

namespace {

class TraceView : public CaptureView {
public:
    TraceView(const Services& services, LoadedTrace loaded, TraceAddition addition)
        : m_theme(services.theme)
        , m_addition(std::move(addition))
        , m_document(services.jobs, std::move(loaded), services.remembersViews)
        , m_pages("Pages")
        , m_timeline(new TimelinePanel(m_theme, {m_document.timeline(), m_document.selection(), m_document.search()}))
        , m_details(m_theme)
        , m_selectionPane(m_theme, m_document)
        , m_kernelsPane(m_theme, m_document, "Kernels")
        , m_gpuTimePane(m_theme, m_document, "GPU timeline", gpuTimeIn)
        , m_idlePane(m_theme, m_document, "Idle gaps", idleGapsIn)
        , m_memoryPane(m_theme, m_document, "Memory", memoryPeaksIn, DataTable::Toolbar::CaptionOnly)
    {
        addPages(services.remembersViews);
        addChips();
        addCommands();
        fillSidePane();
        followSelection();
        connect(&m_document, &TraceDocument::problemsChanged, this, &DocumentView::problemsChanged);
    }

    PageStack& pages() override { return m_pages; }
    QWidget& sidePane() override { return m_sidePane; }
    QWidget& detailsPane() override { return m_details; }
    QWidget& chips() override { return m_chips; }
    Selection& selection() override { return m_document.selection(); }
    SliceSearch& search() override { return m_document.search(); }
    TimelineState& timeline() override { return m_document.timeline(); }
    Recipe<Report> report() override { return m_addition.report(m_document); }
    [[nodiscard]] QString reportName() const override { return m_addition.reportName; }
    [[nodiscard]] std::vector<Diagnostic> problems() const override { return m_document.problems(); }

    void follow(Lead lead) override
    {
        const std::size_t eventCount = m_document.analysis()->trace->events.size();
        std::erase_if(lead.slices, [&](SliceId slice) { return indexOf(slice) >= eventCount; });
        if (!lead.slices.empty()) {
            lead.page.isEmpty() ? selection().reveal(lead.slices.front()) : selection().select(lead.slices.front());
        }
        if (!lead.label.isEmpty()) {
            m_document.highlight(lead.label, lead.slices, lead.areExamples);
        }
        if (lead.setup) {
            restore(*lead.setup);
        }
        goTo(lead.page);
    }

    std::vector<Page> drawerPages() override
    {
        return {{"selection", "Selection", &m_selectionPane},
                {"kernels", "Kernels", &m_kernelsPane},
                {"time", "GPU time", &m_gpuTimePane},
                {"idle", "Idle gaps", &m_idlePane},
                {"memory", "Memory", &m_memoryPane}};
    }

    std::vector<Export> exports() override
    {
        std::vector<Export> offers{
            {"All sheets", "xlsx", [this]() -> Export::Producer {
                 return [source = m_document.study().sheetSource()](const Progress& progress) {
                     return source(progress)
                         .and_then([&](const SheetSource& made) { return reportSheets(made, progress); })
                         .and_then([&](const std::vector<Sheet>& sheets) { return toWorkbook(sheets, progress); });
                 };
             }}};
        if (!m_document.scope().isWhole()) {
            offers.push_back({"Trace of the range", "json", [this]() -> Export::Producer {
                                  return
                                      [analysis = m_document.analysis(), scope = m_document.scope()](const Progress&) {
                                          return excerptOf(*analysis, timeOf(*analysis, scope));
                                      };
                              }});
        }
        return offers;
    }

    [[nodiscard]] std::vector<std::filesystem::path> evidence() const override
    {
        return filesOfTraces({m_document.analysis()->file});
    }

    [[nodiscard]] QString status() const override
    {
        const TraceAnalysis& analysis = *m_document.analysis();
        return toQt(countOf(analysis.trace->events.size(), "event") + "  ·  " +
                    countOf(analysis.totals.kernelCount, "kernel") + "  ·  " +
                    formatDuration(analysis.trace->extent.length()));
    }

    [[nodiscard]] QString nameOfEvent(SliceId event) const override
    {
        const std::string_view name = m_document.analysis()->trace->events.nameOf(event);
        return name.empty() ? "(no name)" : toShown(shortKernelName(name), 300);
    }

private:
    void addPages(bool remembersQueries)
    {
        auto* summary = new SummaryPage(m_theme, m_document);
        auto* query = new QueryPage(m_theme, m_document, remembersQueries);
        const OtherTraces others = [this] { return otherCaptures(); };
        m_pages.setPages({{"summary", "Summary", summary},
                          {"timeline", "Timeline", m_timeline},
                          {"kernels", "Kernels", new KernelsPage(m_theme, m_document)},
                          {"operators", "Operators", new OperatorsPage(m_theme, m_document)},
                          {"modules", "Modules", new ModulesPage(m_theme, m_document)},
                          {"steps", "Steps", new StepsPage(m_theme, m_document)},
                          {"roofline", "Roofline", new RooflinePage(m_theme, m_document, others)},
                          {"compare", "Compare", new ComparePage(m_theme, m_document, others)},
                          m_addition.makePage(m_theme, m_document, *this),
                          {"query", "Query", query}});
        connect(query, &QueryPage::timeWanted, this, [this](Interval time) {
            m_pages.showPage("timeline");
            timeline().fit(time);
            timeline().setScratchMark(Mark{time});
        });
        connect(&m_document.study(), &OperatorStudy::otherTraceWanted, this,
                [this](const QString& path, SliceId slice) { Q_EMIT captureWanted(path, {{slice}}); });
        connect(summary, &SummaryPage::pageWanted, this, [this](const QString& page) { goTo(page); });
        connect(summary, &SummaryPage::drawerWanted, this, &DocumentView::drawerWanted);
    }

    void addChips()
    {
        auto* scope = new Chip(m_theme);
        auto* tracks = new Chip(m_theme);
        auto* highlight = new Chip(m_theme);
        QHBoxLayout* row = makeRow(&m_chips, {4});
        row->addStretch();
        for (Chip* chip : {highlight, tracks, scope}) {
            row->addWidget(chip);
        }
        const auto refresh = [this, scope, tracks, highlight] {
            const bool isScoped = !m_document.scope().isWhole() && m_pages.currentPage() != "summary";
            scope->setFilter("Scope", isScoped ? toShown(m_document.scope().label(), 200) : QString());
            const bool isTimeline = m_pages.currentPage() == "timeline";
            tracks->setFilter("Tracks", isTimeline ? m_document.timeline().trackFilter() : QString());
            highlight->setFilter("Highlight", isTimeline ? search().highlightLabel() : QString());
        };
        connect(&m_document, &TraceDocument::scopeChanged, scope, refresh);
        connect(&m_document.timeline(), &TimelineState::rowsChanged, scope, refresh);
        connect(&m_pages, &PageStack::pageChanged, scope, refresh);
        connect(&search(), &SliceSearch::changed, scope, refresh);
        connect(highlight, &Chip::clicked, &search(), &SliceSearch::clearHighlight);
        connect(scope, &Chip::clicked, &m_document.selection(), &Selection::clear);
        connect(tracks, &Chip::clicked, this, [this] { m_document.timeline().setTrackFilter({}); });
    }

    void addCommands()
    {
        m_pages.addPageCommands();
        addCommand(&m_pages, "Undo the last zoom or filter", {Qt::ALT | Qt::Key_Left},
                   [this] { m_document.history().undo(); });
        addCommand(&m_pages, "Go to a track…", {Qt::CTRL | Qt::Key_P}, [this] {
            goTo("timeline");
            m_timeline->findTrack();
        });
        addCommand(&m_pages, "List the idle gaps", {Qt::CTRL | Qt::Key_G}, [this] {
            Q_EMIT drawerWanted("idle");
            m_idlePane.setFocus();
        });
        addCommand(&m_pages, "List the kernels that the selected slice launched", {Qt::CTRL | Qt::Key_K}, [this] {
            if (const SliceId slice = selection().slice(); m_document.analysis()->tracks->locate(slice)) {
                m_document.scopeTo(slice);
                Q_EMIT drawerWanted("kernels");
            }
        });
    }

    void fillSidePane()
    {
        const Table& annotations = m_document.loaded().outline;
        auto* steps = new DataTable(m_theme, m_document.jobs(), "Steps", DataTable::Toolbar::None);
        steps->setTable(annotations, {}, {});
        connect(steps, &DataTable::rowChosen, this, [this, &annotations](std::size_t row) {
            selection().pick(annotations.slice(row));
            m_document.timeline().fit(m_document.analysis()->trace->events.span(annotations.slice(row)));
        });
        connect(steps, &DataTable::rowActivated, this, [this] { goTo("timeline"); });
        connect(&selection(), &Selection::cleared, steps, [steps] { steps->setCurrentRow({}); });
        connect(&selection(), &Selection::rangeChanged, steps, [this, steps] {
            if (selection().range()) {
                steps->setCurrentRow({});
            }
        });

        auto* marks = new MarksList(m_theme, m_document.timeline());
        connect(marks, &MarksList::markChosen, this, [this](Interval time) {
            m_pages.showPage("timeline");
            m_document.timeline().fit(time);
        });

        QVBoxLayout* layout = makeColumn(&m_sidePane);
        if (const std::size_t count = ranks::devicesAsRanks(*m_document.analysis()).size(); count > 0) {
            QAction* split = addCommand(&m_pages, QString("Compare its %1 GPUs as ranks").arg(count), {},
                                        [this] { Q_EMIT areaWanted("Ranks"); });
            split->setIcon(m_theme.icon("hdd-stack"));
            layout->addWidget(makeToolButton(split, Qt::ToolButtonTextBesideIcon));
        }
        layout->addWidget(makePaneHeading("Steps"));
        layout->addWidget(steps, 1);
        if (annotations.rowCount == 0) {
            steps->hide();
            layout->addWidget(makePaneHint("This trace has no steps or other annotations."));
            layout->addStretch(1);
        }
        layout->addWidget(makePaneHeading("Marks"));
        layout->addWidget(marks);
    }

    void followSelection()
    {
        const auto showDetails = [this] { m_details.setDetails(m_document.details()); };
        showDetails();
        connect(&m_document, &TraceDocument::detailsChanged, this, showDetails);
        connect(&m_details, &DetailsView::linkFollowed, this, [this](SliceId slice) { selection().reveal(slice); });
        connect(&selection(), &Selection::revealRequested, this, [this](std::optional<Interval> time) {
            // The search field and the drawer keep the focus, so that one can go on stepping there.
            m_pages.showPage("timeline");
            m_timeline->view().revealSelection(time);
        });
        connect(&selection(), &Selection::rangeChanged, this, [this] {
            if (selection().range()) {
                offerInDrawer("selection");
            }
        });
        connect(&m_document, &TraceDocument::annotationPicked, this, [this] { offerInDrawer("kernels"); });
    }

    /// What cannot be found again stays as it is, and the report asks before it takes that on.
    void restore(const ReportSetup& setup)
    {
        OperatorStudy& study = m_document.study();
        if (const std::optional<ScopeSubject> subject = subjectLabelled(*m_document.analysis(), setup.part)) {
            m_document.scopeTo(*subject);
        }
        const auto isKnown = [&](const std::vector<PlatformPtr>& known) { return findPlatform(known, setup.platform); };
        if (setup.platform.empty() || knownPlatforms().and_then(isKnown)) {
            study.setPlatform(setup.platform);
        }
        if (study.otherTrace() != setup.otherTrace) {
            study.setOtherTrace(setup.otherTrace);
        }
        if (study.ownSide() != 0) {
            study.swapSides();
        }
    }

    void goTo(const QString& page)
    {
        m_pages.showPage(page);
        m_pages.setFocus();
    }

    /// Opens the drawer at `pane`, unless something on screen already follows the scope.
    void offerInDrawer(const QString& pane)
    {
        const auto isShown = [](const Page& page) { return page.widget->isVisible(); };
        if ((m_pages.currentPage() == "timeline" || m_pages.currentPage() == "summary") &&
            std::ranges::none_of(drawerPages(), isShown)) {
            Q_EMIT drawerWanted(pane);
        }
    }

    const Theme& m_theme;
    TraceAddition m_addition;
    TraceDocument m_document; ///< before the widgets, which refer to it
    PageStack m_pages;
    TimelinePanel* m_timeline;
    QWidget m_chips;
    QWidget m_sidePane;
    DetailsView m_details;
    SelectionPane m_selectionPane;
    KernelTable m_kernelsPane;
    ScopePane m_gpuTimePane;
    ScopePane m_idlePane;
    ScopePane m_memoryPane;
};

} // namespace

Area traceArea(const TraceAddition& addition)
{
    const auto load = [addition](const std::filesystem::path& path, bool usesCache, const Progress& progress) {
        return loadTrace(path, usesCache, progress).map([&](const LoadedTrace& loaded) -> Area::ViewMaker {
            return [loaded, addition](const Services& services) {
                return std::make_unique<TraceView>(services, loaded, addition);
            };
        });
    };
    return {"Traces", "bar-chart-steps", "Transformer training on one GPU of eight (synthetic trace)", load};
}

} // namespace assay::trace
