#include "ui/ppu/presentation_view.h"

#include "models/qt_text.h"
#include "views/figure_view.h"

#include <QGridLayout>

namespace assay::ppu {

namespace {

QWidget* makeClaim(const Claim& claim)
{
    auto* card = withRole(new QWidget, "card");
    auto* grid = new QGridLayout(card);
    grid->setContentsMargins(12, 10, 12, 12);
    grid->setHorizontalSpacing(12);
    grid->setVerticalSpacing(6);
    grid->setColumnStretch(1, 1);
    grid->addWidget(makeWrappedLabel(toShown(claim.title), "heading"), 0, 0, 1, 2);
    for (const Statement& statement : claim.statements) {
        const int row = grid->rowCount();
        QLabel* reach = makeLabel(toQt(wordOf(statement.reach, kReachWords)).replace(" × ", " ×\n"), "caption");
        reach->setMinimumWidth(84);
        QLabel* text = makeWrappedLabel(toShown(statement.text));
        text->setTextInteractionFlags(Qt::TextSelectableByMouse);
        text->setMinimumWidth(1); // a metric's name is one long word
        grid->addWidget(reach, row, 0, Qt::AlignTop);
        grid->addWidget(text, row, 1);
    }
    return card;
}

} // namespace

QWidget* makeExhibit(const StudyHost& host, const Exhibit& exhibit, const QString& caption)
{
    constexpr std::size_t kMostRows = 16;
    constexpr int kToolbarAndHeader = 72;

    auto* table = withRole(new DataTable(host.services.theme, host.services.jobs, toQt(exhibit.title)), "card");
    table->setTable(exhibit.table, caption, "There are none.");
    table->setFixedHeight(
        kToolbarAndHeader +
        (static_cast<int>(std::clamp<std::size_t>(exhibit.table.rowCount, 2, kMostRows)) * kRowHeight));
    if (exhibit.originOf) {
        QObject::connect(table, &DataTable::rowActivated, table,
                         [&host, originOf = exhibit.originOf](std::size_t row) { host.follow(originOf(row)); });
    }
    return table;
}

SummaryView* makePresentationView(const StudyHost& host, const Presentation& shown, const Examined& file,
                                  QWidget* centrepiece)
{
    auto* view = new SummaryView(host.services.theme, "Result details");
    const auto showEvidence = [&host, path = file.file] { host.showInGraph(path); };
    QObject::connect(view, &SummaryView::drawerWanted, view, showEvidence);
    view->addVerdict(shown.verdict);
    std::vector<FigureCard> cards;
    std::ranges::transform(shown.figures, std::back_inserter(cards),
                           [&](const KeyFigure& figure) { return FigureCard{figure, showEvidence}; });
    view->addCards(cards);
    view->addNotices("Rejected", file.problems, Severity::Error);
    view->addNotices("Not to be built on", file.problems, Severity::Warning);
    if (centrepiece != nullptr) {
        view->add(centrepiece);
    }
    FigureView* firstCurves = nullptr;
    for (const Figure& chart : shown.charts) {
        auto* figure = withRole(new FigureView(host.services.theme, host.services.jobs, toShown(chart.title)), "card");
        figure->setFigure(chart);
        figure->fitHeight();
        view->add(figure);
        if (chart.kind == Figure::Kind::Curves) {
            firstCurves != nullptr ? figure->zoomWith(*firstCurves) : void(firstCurves = figure);
        }
    }
    for (const Claim& claim : shown.claims) {
        view->add(makeClaim(claim));
    }
    for (const Exhibit& exhibit : shown.exhibits) {
        view->add(makeExhibit(host, exhibit,
                              toQt(exhibit.title) + "  ·  " + toQt(wordOf(exhibit.reach, kReachWords)) +
                                  (exhibit.originOf ? "  ·  double-click a row to see it in the timeline" : "")));
    }
    view->addNotices("Notes", file.problems, Severity::Note);
    return view;
}

} // namespace assay::ppu
