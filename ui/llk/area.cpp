// A run in the window: its pages, and beside them the reviewer's name and the classes.
#include "analysis/llk/audit/audit_file.h"
#include "analysis/llk/open.h"
#include "analysis/llk/publish/report.h"
#include "analysis/llk/publish/seam_graph.h"
#include "analysis/llk/publish/tables.h"
#include "ui/areas.h"
#include "ui/llk/dialogs.h"
#include "ui/llk/pages.h"

#include <QListWidget>

#include <fmt/format.h>

namespace assay::llk {

namespace fs = std::filesystem;

namespace {

class RunView : public DocumentView {
public:
    RunView(const Services& services, const fs::path& path, LoadedRun loaded)
        : m_document(services.jobs, path, std::move(loaded))
        , m_context{services, m_document, m_navigator}
    {
        connectNavigator();
        makeSidePane();
        m_pages.setPages({{"preflight", "Preflight", makePreflightPage(m_context)},
                          {"overview", "Overview", makeOverviewPage(m_context, *this)},
                          {"worklist", "Worklist", makeWorklistPage(m_context)},
                          {"graph", "Graph", makeGraphPage(m_context)},
                          {"confirmations", "Confirmations", makeConfirmationsPage(m_context)},
                          {"coverage", "Coverage", makeCoveragePage(m_context)},
                          {"compare", "Compare", makeComparePage(m_context)}});
        m_pages.addPageCommands();
        m_pages.showPage(m_context.state().hasProceeded() ? "overview" : "preflight");
        m_pages.showPage(services.firstPage);
        showCounts();
        connect(&m_document, &RunDocument::changed, this, [this] {
            showCounts();
            Q_EMIT problemsChanged();
        });
    }

    PageStack& pages() override { return m_pages; }
    QWidget& sidePane() override { return m_side; }
    [[nodiscard]] std::vector<Diagnostic> problems() const override { return m_document.problems(); }
    [[nodiscard]] std::vector<fs::path> evidence() const override { return evidenceOf(m_document.run()); }
    [[nodiscard]] QString reportName() const override { return "Race audit report"; }

    /// A problem with an entry leads to its site.
    void reveal(const fs::path& file, std::uint64_t line) override
    {
        for (const WorkItem& item : m_context.state().items) {
            if (file == m_document.run().files.review && item.entry != nullptr && item.entry->origin.line == line &&
                line > 1) {
                Q_EMIT m_navigator.itemWanted(item.key);
            }
        }
    }

    [[nodiscard]] QString status() const override
    {
        const Audit& audit = m_context.state().audit;
        return toQt(fmt::format("{}  ·  {}  ·  {}  ·  {}{}", wordOf(audit.arch),
                                countOf(audit.findings.size(), "candidate"),
                                countOf(audit.seams.size(), "proposed seam"), countOf(audit.parseErrors, "parse error"),
                                audit.degraded.empty() ? "" : fmt::format("  ·  {}", kDegraded)));
    }

    Recipe<Report> report() override
    {
        return [state = m_document.state()](const Progress& progress) { return reportOf(*state, progress); };
    }

    std::vector<Export> exports() override
    {
        return {{"Candidates", "sarif", [this]() -> Export::Producer {
                     return [audit = m_document.run().audit](const Progress&) { return sarifOf(*audit); };
                 }}};
    }

private:
    /// Connected before the pages are made, so that a page is on screen by the time it hears.
    void connectNavigator()
    {
        const auto leadsTo = [this](auto signal, const QString& page) {
            connect(&m_navigator, signal, this, [this, page] { m_pages.showPage(page); });
        };
        leadsTo(&Navigator::classWanted, "worklist");
        leadsTo(&Navigator::itemWanted, "worklist");
        leadsTo(&Navigator::siteWanted, "worklist");
        leadsTo(&Navigator::resourceWanted, "graph");
        leadsTo(&Navigator::functionWanted, "compare");
        connect(&m_navigator, &Navigator::pageWanted, &m_pages, &PageStack::showPage);
        connect(&m_navigator, &Navigator::fileWanted, this, &DocumentView::openWanted);
    }

    void makeSidePane()
    {
        auto* name = new QLineEdit(toQt(m_document.reviewer));
        name->setAccessibleName("Reviewer");
        name->setPlaceholderText("Your name");
        QHBoxLayout* row = makeRow(nullptr, {0, {8, 0, 8, 0}});
        row->addWidget(name);
        m_classes->setAccessibleName("Hazard classes");
        m_classes->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        m_classes->setTextElideMode(Qt::ElideMiddle);
        QVBoxLayout* layout = makeColumn(&m_side);
        layout->addWidget(makePaneHeading("Reviewer"));
        layout->addLayout(row);
        layout->addWidget(makePaneHeading("Classes, and open sites"));
        layout->addWidget(m_classes, 1);
        connect(name, &QLineEdit::textChanged, this, [this, name] { m_document.reviewer = typedIn(*name); });
        for (const auto signal : {&QListWidget::clicked, &QListWidget::activated}) {
            connect(m_classes, signal, this, [this](const QModelIndex& index) {
                Q_EMIT m_navigator.classWanted(static_cast<HazardClass>(index.row()));
            });
        }
    }

    void showCounts()
    {
        const RunState& state = m_context.state();
        m_classes->clear();
        for (const HazardClass hazard : every<HazardClass>()) {
            const auto items = std::ranges::equal_range(state.items, hazard, {}, &WorkItem::hazard);
            const auto due = std::ranges::count_if(items, &WorkItem::isDue);
            GraphState worst = items.empty() ? GraphState::Unknown : GraphState::Neutral;
            for (const WorkItem& item : items) {
                worst = worse(worst, graphStateOf(item));
            }
            m_classes->addItem(new QListWidgetItem(iconOf(m_context.theme(), worst),
                                                   toQt(wordOf(hazard)) + (due > 0 ? QString(" (%1)").arg(due) : "")));
        }
        const std::uint64_t unconfirmed = tallyOf(state).unconfirmed;
        m_pages.setTitle("confirmations",
                         unconfirmed > 0 ? QString("Confirmations %1").arg(unconfirmed) : "Confirmations");
    }

    RunDocument m_document; ///< before the widgets, which refer to it
    Navigator m_navigator;
    PageContext m_context;
    PageStack m_pages{"Pages"};
    QWidget m_side;
    QListWidget* m_classes = new QListWidget;
};

Result<Area::ViewMaker> load(const fs::path& path, bool /*usesCache*/, const Progress& progress)
{
    return loadRun(path, progress).map([&](const LoadedRun& loaded) -> Area::ViewMaker {
        return [path, loaded](const Services& services) { return std::make_unique<RunView>(services, path, loaded); };
    });
}

} // namespace

Area area()
{
    return {.name = "Audits",
            .icon = "diagram-3",
            .sampleTitle = "An LLK race audit (synthetic)",
            .load = load,
            .claim = runFileAt,
            .sample = "llk/second/review.wormhole.json",
            .newTitle = "New LLK audit…",
            .create = [](QWidget* parent, const Services& services, const std::function<void(const QString&)>& open) {
                askForNewAudit(parent, services, nullptr, open);
            }};
}

} // namespace assay::llk
