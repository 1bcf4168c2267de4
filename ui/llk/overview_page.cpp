// How the run stands: the nine classes by state, beside all that bounds those counts.
#include "analysis/llk/catalogue.h"
#include "analysis/llk/publish/tables.h"
#include "analysis/llk/review/actions.h"
#include "analysis/llk/review/merge.h"
#include "ui/llk/dialogs.h"
#include "ui/llk/pages.h"
#include "views/data_table.h"
#include "views/file_dialogs.h"
#include "views/summary_view.h"
#include "views/when_shown.h"

#include <QGridLayout>
#include <QMenu>

#include <fmt/format.h>

namespace assay::llk {

namespace {

class OverviewPage : public SummaryView {
public:
    explicit OverviewPage(const PageContext& context)
        : SummaryView(context.theme(), "Overview")
        , m_context(context)
    {
        connect(&context.document, &RunDocument::changed, this, [this] { m_refresh.request(); });
    }

private:
    void refresh()
    {
        const std::vector<Diagnostic>& problems = m_context.document.problems();
        clear();
        addVerdict(headlineOf(m_context.state()));
        add(makeActions());
        add(m_error = makeErrorLabel());
        addCards(cards());
        addNotices("Rules that are broken", problems, Severity::Error);
        add(makeClassTable());
        addNotices("Not an all-clear", problems, Severity::Warning);
        addNotices("Bounds, and rules that were not checked", problems, Severity::Note);
        add(makeBlindSpots());
    }

    [[nodiscard]] std::vector<FigureCard> cards() const
    {
        const Tally tally = tallyOf(m_context.state());
        const auto to = [this](const QString& page) {
            return [this, page] { Q_EMIT m_context.navigator.pageWanted(page); };
        };
        const auto share = [](std::uint64_t open, std::uint64_t all) {
            return all == 0 ? "—" : formatCount(all - open) + " of " + formatCount(all);
        };
        return {{{"Candidates decided", share(tally.unreviewed, tally.candidates),
                  tally.candidates == 0 ? std::string(kNoPattern) : formatCount(tally.carried) + " carried over"},
                 to("worklist")},
                {{"Seams decided", share(tally.openSeams, tally.seams), formatCount(tally.openSeams) + " open"},
                 to("graph")},
                {{"Annotations confirmed", share(tally.unconfirmed, tally.annotations),
                  formatCount(tally.unconfirmed) + " pending or stale"},
                 to("confirmations")},
                {{"Files opened", share(tally.unopenedFiles, tally.files), countOf(tally.openBounds, "open bound")},
                 to("coverage")}};
    }

    QWidget* makeActions()
    {
        RunDocument& document = m_context.document;
        const RunState& state = m_context.state();
        auto* bar = new QWidget;
        QHBoxLayout* row = makeRow(bar, {8});
        if (document.hasLostRecords()) {
            addButton(
                *row, "Restore what another program removed",
                [this] { report(m_context.document.restoreLostRecords()); }, "accent");
        } else if (!state.hasProceeded()) {
            addButton(
                *row, "Start the review…", [this] { Q_EMIT m_context.navigator.pageWanted("preflight"); }, "accent");
        } else if (state.review->status == Status::Open) {
            addButton(*row, "Finish the run", [this] { apply(finish()); }, "accent");
        }
        if (state.hasProceeded()) {
            addButton(*row, "Start the next run…", [this] {
                askForNewAudit(this, m_context.services, &m_context.document.run(),
                               [this](const QString& path) { Q_EMIT m_context.navigator.fileWanted(path); });
            });
            addButton(*row, "Merge another reviewer's file…", [this] {
                askForFile(this, "Merge", "Reviews (*.json)", [this](const std::filesystem::path& file) {
                    report(readReview(file).and_then(
                        [this](const Review& theirs) { return m_context.document.apply(mergeIn(theirs)); }));
                });
            });
            row->addWidget(makeMenuButton("Close a class", [this](QMenu& menu) { offerClasses(menu); }));
        }
        row->addStretch();
        return bar;
    }

    void offerClasses(QMenu& menu)
    {
        for (const HazardClass hazard : every<HazardClass>()) {
            const bool isClosed = m_context.state().review->classes[hazard].value_or(ClassState()).isClosed;
            addChoice(menu, toQt(wordOf(hazard)), isClosed,
                      [this, hazard, isClosed] { apply(closeClass(hazard, !isClosed)); });
        }
    }

    QWidget* makeClassTable()
    {
        auto* table = withRole(
            new DataTable(m_context.theme(), m_context.services.jobs, "Classes", DataTable::Toolbar::None), "card");
        table->setTable(classTable(m_context.state()), {}, {});
        table->setFixedHeight(((static_cast<int>(kWords<HazardClass>.size()) + 1) * kRowHeight) + 16);
        connect(table, &DataTable::rowActivated, this,
                [this](std::size_t row) { Q_EMIT m_context.navigator.classWanted(static_cast<HazardClass>(row)); });
        return table;
    }

    static QWidget* makeBlindSpots()
    {
        auto* card = withRole(new QWidget, "card");
        auto* grid = new QGridLayout(card);
        grid->setContentsMargins(12, 12, 12, 12);
        grid->setColumnStretch(1, 1);
        grid->addWidget(makeLabel("Blind spots", "heading"), 0, 0, Qt::AlignTop);
        grid->addWidget(makeWrappedLabel(toQt(kBlindToAll)), 0, 1);
        for (const HazardClass hazard : every<HazardClass>()) {
            const int row = grid->rowCount();
            grid->addWidget(makeLabel(toQt(wordOf(hazard))), row, 0, Qt::AlignTop);
            grid->addWidget(makeWrappedLabel(toQt(blindSpotsOf(hazard)), "muted"), row, 1);
        }
        return card;
    }

    void apply(const Edit& edit) { report(m_context.document.apply(edit)); }
    void report(const Result<>& outcome) { showOutcome(*m_error, outcome); }

    PageContext m_context;
    QLabel* m_error = nullptr;
    WhenShown m_refresh{this, [this] { refresh(); }};
};

} // namespace

QWidget* makeOverviewPage(const PageContext& context, DocumentView& view)
{
    auto* page = new OverviewPage(context);
    QObject::connect(page, &SummaryView::drawerWanted, &view, &DocumentView::drawerWanted);
    return page;
}

} // namespace assay::llk
