#include "ui/trace/ranks_page.h"

#include "analysis/trace/ranks/overview.h"
#include "models/qt_text.h"
#include "views/figure_view.h"
#include "views/matrix_view.h"
#include "views/segments.h"

namespace assay::trace::ranks {

namespace {

constexpr int kMostHeatHeight = 420;
constexpr int kMostLatenessRows = 5;

QVBoxLayout* makeCard(const QString& title, QWidget* control = nullptr)
{
    QVBoxLayout* layout = makeColumn(withRole(new QWidget, "card"), {4, {12, 8, 12, 8}});
    QHBoxLayout* heading = makeRow(nullptr, {8});
    heading->addWidget(makeShrinkingLabel(title, "heading"), 1);
    if (control != nullptr) {
        heading->addWidget(control);
    }
    layout->addLayout(heading);
    return layout;
}

} // namespace

RanksPage::RanksPage(const Theme& theme, RanksDocument& document)
    : SummaryView(theme, "Ranks")
    , m_theme(theme)
    , m_document(document)
{
    const Study& study = document.loaded().study;
    addVerdict(verdictOf(study));
    addFigures();
    addNotices("Ranks that disagree", study.problems, Severity::Error);
    addNotices("Missing or damaged", study.problems, Severity::Warning);
    addHeatMap();
    addLateness();
    addCharts();
    addNotices("Notes", study.problems, Severity::Note);
}

void RanksPage::addFigures()
{
    const KeyFigures figures = keyFiguresOf(m_document.cluster());
    const auto leadingTo = [this](const QString& sheet) { return [this, sheet] { Q_EMIT sheetWanted(sheet); }; };
    addCards({{figures.ranks, leadingTo("rank_breakdown")},
              {figures.collectives, leadingTo("nccl_implicit_sync")},
              {figures.waiting, leadingTo("straggler_summary")},
              {figures.bandwidth, leadingTo("nccl_summary_implicit_sync")}});
}

void RanksPage::addHeatMap()
{
    auto* measures = new Segments({"Exposed communication", "Computation", "Idle"});
    auto* map = new MatrixView(m_theme, "Ranks over time");
    const auto refresh = [this, map, measures] {
        map->setMatrix(heatMap(m_document.loaded().study.cluster, static_cast<HeatOf>(measures->current())));
    };
    refresh();
    map->setFixedHeight(std::min(map->sizeHint().height(), kMostHeatHeight));
    map->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(measures, &Segments::chosen, this, refresh);
    connect(map, &MatrixView::cellActivated, this, [this](MatrixIndex index) {
        m_document.show({.rank = index.row, .time = timeOfHeatColumn(m_document.cluster(), index.column)});
    });

    QVBoxLayout* card = makeCard("Ranks over time", measures);
    card->addWidget(map);
    card->addWidget(makeWrappedLabel(
        toQt(describeClocks(m_document.cluster())) + " Double-click a cell to see it in the timeline.", "caption"));
    add(card->parentWidget());
}

void RanksPage::addLateness()
{
    const std::optional<Lateness>& lateness = m_document.loaded().study.lateness;
    if (!lateness || lateness->occupations.empty()) {
        return;
    }
    auto* table = new DataTable(m_theme, m_document.jobs(), "Straggler activity", DataTable::Toolbar::None);
    table->setTable(tableOf(*lateness), {}, {});
    table->setFixedHeight(
        ((static_cast<int>(std::min<std::size_t>(lateness->occupations.size(), kMostLatenessRows)) + 1) * kRowHeight) +
        6);
    connect(table, &DataTable::rowActivated, this, [this, table, rank = lateness->rank](std::size_t row) {
        m_document.show({rank, table->table().slice(row)});
    });
    QVBoxLayout* card = makeCard(
        QString("What rank %1 did while the others waited").arg(m_document.cluster().ranks[lateness->rank].number));
    card->addWidget(table);
    add(card->parentWidget());
}

void RanksPage::addCharts()
{
    const auto addChart = [this](const Figure& figure, const std::function<void(std::size_t)>& follow) {
        auto* chart = withRole(new FigureView(m_theme, m_document.jobs(), toQt(figure.title)), "card");
        chart->setFigure(figure);
        chart->fitHeight();
        connect(chart, &FigureView::activated, this, follow);
        add(chart);
    };
    const LoadedRanks& loaded = m_document.loaded();
    addChart(loaded.bars.figure, [this](std::size_t bar) { m_document.show({m_document.loaded().bars.ranks[bar]}); });
    if (!loaded.bandwidth.curves.empty()) {
        addChart(loaded.bandwidth, [this](std::size_t match) {
            const Call& last = m_document.cluster().shortestOf(m_document.cluster().matches[match]);
            m_document.show({last.rank, last.call.event});
        });
    }
}

} // namespace assay::trace::ranks
