// A folder of ranks as the pages of the window.
#include "analysis/core/workbook.h"
#include "analysis/trace/ranks/kinds.h"
#include "models/qt_text.h"
#include "ui/areas.h"
#include "ui/trace/ranks_page.h"
#include "ui/trace/ranks_timeline.h"
#include "views/data_table.h"

#include <QMenu>

namespace assay::trace::ranks {

namespace {

class RanksView : public DocumentView {
public:
    RanksView(const Services& services, const std::shared_ptr<const LoadedRanks>& loaded)
        : m_loaded(loaded)
        , m_document(services.jobs, loaded, services.remembersViews)
        , m_problems(loaded->study.problems)
        , m_pages("Pages")
        , m_table(new DataTable(services.theme, services.jobs, "Sheet of ranks"))
        , m_sheetMenu(makeMenuButton("Sheet", [this](QMenu& menu) { listSheets(menu); }))
    {
        auto* overview = new RanksPage(services.theme, m_document);
        auto* timeline = new RanksTimeline(services.theme, m_document);
        m_pages.setPages(
            {{"ranks", "Ranks", overview}, {"timeline", "Timeline", timeline}, {"sheets", "Sheets", m_table}});
        m_pages.addPageCommands();
        m_table->addControl(m_sheetMenu);
        showSheet(0);

        QVBoxLayout* side = makeColumn(&m_sidePane);
        side->addWidget(makePaneHeading("On the timeline"));
        side->addWidget(new RankList(m_document), 1);

        connect(overview, &SummaryView::drawerWanted, this, &DocumentView::drawerWanted);
        connect(overview, &RanksPage::sheetWanted, this, &RanksView::goToSheet);
        connect(&m_document, &RanksDocument::timelineWanted, this, [this] { m_pages.showPage("timeline"); });
        connect(timeline, &RanksTimeline::traceWanted, this,
                [this](const QString& path, SliceId event) { Q_EMIT captureWanted(path, {{event}}); });
        connect(&m_document, &RanksDocument::viewNotSaved, this, [this](const Diagnostic& cause) {
            if (noteUnsavedView(m_problems, cause)) {
                Q_EMIT problemsChanged();
            }
        });
        connect(m_table, &DataTable::rowActivated, this, &RanksView::follow);
    }

    PageStack& pages() override { return m_pages; }
    QWidget& sidePane() override { return m_sidePane; }
    [[nodiscard]] std::vector<Diagnostic> problems() const override { return m_problems; }
    [[nodiscard]] std::vector<std::filesystem::path> evidence() const override { return m_document.cluster().files; }
    [[nodiscard]] QString reportName() const override { return "Ranks report"; }

    [[nodiscard]] QString status() const override
    {
        const Cluster& cluster = m_document.cluster();
        return toQt(countOf(cluster.ranks.size(), "rank") + "  ·  " + countOf(cluster.matches.size(), "collective") +
                    "  ·  " + formatDuration(cluster.window().length()));
    }

    Recipe<Report> report() override
    {
        return
            [loaded = m_loaded](const Progress& progress) { return reportOf(loaded->study, loaded->folder, progress); };
    }

    std::vector<Export> exports() override
    {
        return {{"All sheets", "xlsx", [loaded = m_loaded]() -> Export::Producer {
                     return [loaded](const Progress& progress) {
                         std::vector<Sheet> sheets;
                         std::ranges::transform(loaded->sheets, std::back_inserter(sheets), &RankSheet::sheet);
                         return toWorkbook(sheets, progress);
                     };
                 }}};
    }

private:
    void listSheets(QMenu& menu)
    {
        for (std::size_t index = 0; index < m_loaded->sheets.size(); ++index) {
            addChoice(menu, toQt(m_loaded->sheets[index].title), index == m_sheet, [this, index] { showSheet(index); });
        }
    }

    void showSheet(std::size_t index)
    {
        m_sheet = index;
        const auto& [sheet, title, leadOf] = m_loaded->sheets[index];
        setMenuText(*m_sheetMenu, toQt(title));
        m_table->setTable(sheet.table,
                          toQt(sheet.name) + (leadOf ? " · double-click a row to see it in the timeline" : ""), {});
    }

    void goToSheet(const QString& name)
    {
        const auto found =
            std::ranges::find(m_loaded->sheets, name, [](const RankSheet& each) { return toQt(each.sheet.name); });
        showSheet(found == m_loaded->sheets.end() ? m_loaded->sheets.size() - 1
                                                  : static_cast<std::size_t>(found - m_loaded->sheets.begin()));
        m_pages.showPage("sheets");
    }

    void follow(std::size_t row)
    {
        if (const RankSheet& sheet = m_loaded->sheets[m_sheet]; sheet.leadOf) {
            const RankEvent lead = sheet.leadOf(row);
            m_document.show({lead.rank, lead.event});
        }
    }

    std::shared_ptr<const LoadedRanks> m_loaded;
    RanksDocument m_document; ///< before the widgets, which refer to it
    std::vector<Diagnostic> m_problems;
    PageStack m_pages;
    QWidget m_sidePane;
    DataTable* m_table;
    QToolButton* m_sheetMenu;
    std::size_t m_sheet = 0;
};

} // namespace

} // namespace assay::trace::ranks

namespace assay::trace {

Area ranksArea()
{
    const auto load = [](const std::filesystem::path& path, bool usesCache, const Progress& progress) {
        return ranks::loadRanks(path, usesCache, progress).map([](ranks::LoadedRanks made) -> Area::ViewMaker {
            return [loaded = std::make_shared<const ranks::LoadedRanks>(std::move(made))](const Services& services) {
                return std::make_unique<ranks::RanksView>(services, loaded);
            };
        });
    };
    const auto claim = [](const std::filesystem::path& path) {
        return ranks::seemsToHoldRanks(path) ? std::optional(path) : std::nullopt;
    };
    return {.name = "Ranks",
            .icon = "hdd-stack",
            .sampleTitle = "Sixteen ranks on two hosts, with a straggler (synthetic traces)",
            .load = load,
            .claim = claim,
            .sample = "ranks"};
}

} // namespace assay::trace
