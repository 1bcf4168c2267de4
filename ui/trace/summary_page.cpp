#include "ui/trace/summary_page.h"

#include "analysis/trace/overview.h"
#include "models/qt_text.h"
#include "views/figure_view.h"

namespace assay::trace {

namespace {

constexpr std::size_t kTopKernels = 8;

} // namespace

SummaryPage::SummaryPage(const Theme& theme, TraceDocument& document)
    : SummaryView(theme)
    , m_document(document)
{
    addVerdict(verdictOf(*document.analysis()));
    addFigures();
    addNotices("Repaired while reading", document.problems(), Severity::Warning);
    addCharts(theme);
    addNotices("Notes", document.problems(), Severity::Note);
}

void SummaryPage::addFigures()
{
    const KeyFigures figures = keyFiguresOf(*m_document.analysis());
    const auto leadingTo = [this](const QString& page, const QString& drawerPage = {}) {
        return [this, page, drawerPage] {
            m_document.scopeTo({});
            Q_EMIT pageWanted(page);
            Q_EMIT drawerWanted(drawerPage);
        };
    };
    // Five would not fit a small window, and the status bar counts the events too.
    addCards({{figures.busy, leadingTo("timeline", "time")},
              {figures.idle, leadingTo("timeline", "idle")},
              {figures.kernels, leadingTo("kernels")},
              {figures.memory.value_or(figures.events), leadingTo("timeline", figures.memory ? "memory" : "")}});
}

void SummaryPage::addCharts(const Theme& theme)
{
    const LoadedTrace& loaded = m_document.loaded();
    for (const Figure& figure :
         {breakdownFigure(*m_document.analysis()), topKernelsFigure(*loaded.groups, loaded.kernels, kTopKernels)}) {
        if (figure.categories.empty()) {
            continue;
        }
        auto* chart =
            withRole(new FigureView(theme, m_document.jobs(), m_document.selection(), toQt(figure.title)), "card");
        chart->setFigure(figure);
        chart->fitHeight();
        add(chart);
    }
}

} // namespace assay::trace
