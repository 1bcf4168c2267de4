#include "ui/spill/study_pages.h"

#include "analysis/spill/present/study_figures.h"
#include "analysis/spill/present/study_prose.h"
#include "analysis/spill/present/study_sheets.h"
#include "models/qt_text.h"
#include "views/graph_view.h"
#include "views/matrix_view.h"

#include <QComboBox>

namespace assay::spill {

namespace {

constexpr int kSweepChartHeight = 232;

void addHeading(SummaryView& page, const QString& text)
{
    page.add(makeLabel(text, "heading"));
}

void addCaption(SummaryView& page, std::string_view text)
{
    page.add(makeWrappedLabel(toShown(text), "caption"));
}

QWidget* makeSweepChooser(const PageContext& context, std::size_t current)
{
    auto* box = new QComboBox;
    box->setAccessibleName("Sweep");
    for (const Sweep& sweep : context.analysis->study.sweeps) {
        box->addItem(toShown(sweep.id + ", over " + sweep.knob, 80));
    }
    box->setCurrentIndex(static_cast<int>(current));
    QObject::connect(box, &QComboBox::activated, box,
                     [show = context.showSweep](int sweep) { show(static_cast<std::size_t>(sweep)); });
    auto* row = new QWidget;
    QHBoxLayout* layout = makeRow(row, {8});
    layout->addWidget(makeLabel("Sweep", "muted"));
    layout->addWidget(box);
    layout->addStretch();
    return row;
}

/// Two to a row. They and the table share one current point.
QWidget* makeSweepCharts(const PageContext& context, std::size_t sweep, DataTable* table)
{
    auto* all = new QWidget;
    auto* grid = new QGridLayout(all);
    grid->setContentsMargins({});
    grid->setSpacing(12);
    const AnalysisPtr analysis = context.analysis;
    const auto choose = [=](VariantId variant) {
        const std::vector<SweepPoint>& points = analysis->sweeps[sweep].points;
        table->setCurrentRow(std::ranges::find(points, variant, &SweepPoint::variant) - points.begin());
        std::ranges::for_each(all->findChildren<FigureView*>(), [&](FigureView* chart) { chart->setCurrent(variant); });
    };
    for (StudyFigure& each : sweepFigures(*analysis, sweep)) {
        if (showsAnything(each.figure)) {
            FigureView* chart = makeChart(context.services, std::move(each.figure), context.showVariant);
            chart->setFixedHeight(kSweepChartHeight);
            grid->addWidget(chart, grid->count() / 2, grid->count() % 2);
            QObject::connect(chart, &FigureView::chosen, all, choose);
        }
    }
    QObject::connect(table, &DataTable::rowChosen, all,
                     [=](std::size_t row) { choose(analysis->sweeps[sweep].points[row].variant); });
    return all;
}

/// Of the first sweep that concludes anything: its spills, beside its time or else its occupancy.
void addLeadingCharts(SummaryView& page, const PageContext& context)
{
    const std::vector<SweepResult>& sweeps = context.analysis->sweeps;
    const auto leading = std::ranges::find_if(sweeps, [](const SweepResult& sweep) { return sweep.shape.has_value(); });
    if (leading == sweeps.end()) {
        return;
    }
    const auto [regs, spills, occupancy, time] =
        sweepFigures(*context.analysis, static_cast<std::size_t>(leading - sweeps.begin()));
    auto* both = new QWidget;
    QHBoxLayout* row = makeRow(both, {12});
    for (const Figure& figure : {spills.figure, showsAnything(time.figure) ? time.figure : occupancy.figure}) {
        FigureView* chart = makeChart(context.services, figure, context.showVariant);
        chart->setFixedHeight(kSweepChartHeight);
        row->addWidget(chart, 1);
    }
    page.add(both);
}

} // namespace

void fillSummary(SummaryView& page, const PageContext& context, std::span<const Diagnostic> problems)
{
    const AnalysisPtr& analysis = context.analysis;
    const auto leadTo = [&](const QString& id) { return [show = context.showPage, id] { show(id); }; };
    const auto [admitted, spilling, timed, hypotheses] = keyFiguresOf(*analysis);
    page.addVerdict(verdictOf(*analysis));
    if (std::ranges::none_of(analysis->study.variants, &Variant::hasResults)) {
        return;
    }
    page.addCards({{admitted, leadTo("variants")},
                   {spilling, leadTo("local")},
                   {timed, leadTo("variants")},
                   {hypotheses, leadTo(analysis->pairs.empty() ? "sweeps" : "pairs")}});
    page.addNotices("Errors", problems, Severity::Error);
    if (!analysis->sweeps.empty()) {
        addLeadingCharts(page, context);
        addHeading(page, "Sweeps");
        page.add(makeFittedTable(context.services, "Sweeps", sweepTable(analysis), context.showSweep));
    }
    addHeading(page, "Hypotheses");
    page.add(makeFittedTable(context.services, "Hypotheses", hypothesisTable(analysis)));
    page.addNotices("Warnings", problems, Severity::Warning);
    page.addNotices("Notes", problems, Severity::Note);
}

void fillSweep(SummaryView& page, const PageContext& context, std::size_t sweep)
{
    const AnalysisPtr& analysis = context.analysis;
    if (analysis->sweeps.size() > 1) {
        page.add(makeSweepChooser(context, sweep));
    }
    page.addVerdict(verdictOn(*analysis, sweep));
    const std::size_t leftOut = analysis->study.sweeps[sweep].variants.size() - analysis->sweeps[sweep].points.size();
    if (!analysis->sweeps[sweep].points.empty()) {
        DataTable* table =
            makeFittedTable(context.services, "Points", pointTable(analysis, sweep),
                            [=](std::size_t row) { context.showVariant(analysis->sweeps[sweep].points[row].variant); });
        page.add(makeSweepCharts(context, sweep, table));
        page.add(table);
    }
    addCaption(page, (leftOut > 0 ? "Left out, as not admitted: " + countOf(leftOut, "variant") + ". " : "") +
                         "Double-click a point for the lines that it comes from. " +
                         std::string(analysis->sweeps[sweep].best ? kIntervalCaveat : ""));
}

void fillPairs(SummaryView& page, const PageContext& context)
{
    const AnalysisPtr& analysis = context.analysis;
    const auto showVariant = [=](std::size_t pair) { context.showVariant(analysis->study.pairs[pair].b); };
    DataTable* table = makeFittedTable(context.services, "Pairs", pairTable(analysis), showVariant);
    QLabel* words = makeWrappedLabel({}, "muted");
    const auto describe = [=](std::size_t pair) {
        table->setCurrentRow(pair);
        words->setText(toShown(describePair(*analysis, pair)));
    };
    page.addVerdict(verdictOnPairs(*analysis));
    if (Figure forest = forestFigure(*analysis).figure; showsAnything(forest)) {
        FigureView* chart = makeChart(context.services, std::move(forest), showVariant);
        QObject::connect(chart, &FigureView::chosen, table, describe);
        QObject::connect(table, &DataTable::rowChosen, chart, [chart](std::size_t pair) { chart->setCurrent(pair); });
        page.add(chart);
        addCaption(page, kIntervalCaveat);
    }
    page.add(table);
    page.add(words);
    QObject::connect(table, &DataTable::rowChosen, words, describe);
    describe(0);
}

void fillLocalMemory(SummaryView& page, const PageContext& context)
{
    page.addVerdict(verdictOnLocalUse(*context.analysis));
    for (StudyFigure& each : localFigures(*context.analysis)) {
        page.add(makeChart(
            context.services, std::move(each.figure),
            [show = context.showVariant, variants = each.variants](std::size_t bar) { show(variants[bar]); }));
    }
    page.add(makeFittedTable(context.services, "Local memory", localTable(context.analysis), context.showVariant));
}

void fillHardware(SummaryView& page, const PageContext& context)
{
    const AnalysisPtr& analysis = context.analysis;
    page.addVerdict(verdictOnCapability(*analysis));
    addHeading(page, "Hardware");
    page.add(makeFittedTable(context.services, "Hardware", hardwareTable(analysis),
                             [=](std::size_t row) { context.showVariant(analysis->hardware[row].variants.front()); }));
    if (analysis->capabilities.empty()) {
        return;
    }
    addHeading(page, "Capability");
    DataTable* table = makeFittedTable(context.services, "Set-ups", capabilityTable(analysis), [=](std::size_t row) {
        context.showVariant(analysis->capabilities[row].variants.front());
    });
    auto* matrix = new MatrixView(context.services.theme, "Capability matrix");
    matrix->setMatrix(capabilityMatrix(analysis));
    matrix->setFixedHeight(matrix->sizeHint().height() + 12);
    QObject::connect(matrix, &MatrixView::cellChosen, table,
                     [table](MatrixIndex at) { table->setCurrentRow(at.column); });
    QObject::connect(matrix, &MatrixView::cellActivated, matrix, [=](MatrixIndex at) {
        context.showVariant(analysis->capabilities[at.column].cells.all.at(at.row).witness);
    });
    page.add(table);
    page.add(matrix);
}

void fillMotifs(SummaryView& page, const PageContext& context)
{
    constexpr int kMotifHeight = 48;
    constexpr int kMostMotifsShown = 8;
    const AnalysisPtr& analysis = context.analysis;
    const auto showOperator = [=](std::size_t motif) { context.showVariant(analysis->study.motifs[motif].variant); };
    page.addVerdict(verdictOnMotifs(*analysis));
    auto* graph = new GraphView(context.services.theme, "Motif map");
    graph->setGraph(motifGraph(*analysis));
    graph->setFixedHeight(kMotifHeight * (2 + std::min(kMostMotifsShown, static_cast<int>(analysis->motifs.size()))));
    QObject::connect(graph, &GraphView::activated, graph, [=] {
        const std::vector<std::string_view> parts = split(graph->current()->id, ' ');
        const auto index = static_cast<std::size_t>(toInteger(parts.back()).value_or(0));
        (parts.front() == "sweep" ? context.showSweep
                                  : (parts.front() == "motif" ? showOperator : context.showVariant))(index);
    });
    DataTable* table = makeFittedTable(context.services, "Motifs", motifTable(analysis), showOperator);
    QObject::connect(table, &DataTable::rowChosen, graph,
                     [graph](std::size_t row) { graph->setCurrent("motif " + std::to_string(row)); });
    page.add(graph);
    page.add(table);
}

} // namespace assay::spill
