#include "ui/ppu/timeline_body.h"

#include "models/qt_text.h"
#include "views/data_table.h"
#include "views/details_view.h"
#include "views/timeline/marks_list.h"
#include "views/timeline/timeline_panel.h"

#include <QAction>

namespace assay::ppu {

TimelineBody::TimelineBody(const StudyHost& host, const LoadedTimeline& loaded)
    : m_host(host)
    , m_model(host.services.jobs, loaded)
    , m_columns(withHairlines(new QSplitter))
    , m_panel(new TimelinePanel(host.services.theme, {m_model.state, m_model.selection, m_model.search}))
    , m_range(new DataTable(host.services.theme, host.services.jobs, "Selection", DataTable::Toolbar::CaptionOnly))
{
    QSplitter* rows = withHairlines(new QSplitter(Qt::Vertical));
    rows->addWidget(m_panel);
    rows->addWidget(m_range);
    rows->setSizes({700, 250});
    m_range->hide();
    m_range->leadTo(m_model.selection);
    m_columns->addWidget(rows);
    m_columns->addWidget(makeSidePane());
    m_columns->setStretchFactor(0, 1);
    m_columns->setSizes({800, 264});
    makeColumn(this)->addWidget(m_columns);
    setFocusProxy(m_panel);

    addCommand(this, "Undo the last zoom or filter", {Qt::ALT | Qt::Key_Left}, [this] { m_model.history.undo(); });
    addCommand(this, "Go to an owner…", {Qt::CTRL | Qt::Key_P}, [this] { m_panel->findTrack(); });
    connect(&m_model.selection, &Selection::revealRequested, &m_panel->view(), &TimelineView::revealSelection);
    connect(&m_model.selection, &Selection::rangeChanged, this, &TimelineBody::sumRange);
    if (m_model.keeper) {
        connect(&*m_model.keeper, &ViewStateKeeper::failed, this, host.warn);
    }
}

TimelineBody::~TimelineBody()
{
    delete m_columns; // its widgets refer to the model
}

QLayout* TimelineBody::makeSearch()
{
    SliceSearch& search = m_model.search;
    auto* field = new QLineEdit;
    field->setAccessibleName("Search sites");
    field->setPlaceholderText("Search sites");
    field->addAction(m_host.services.theme.icon("search"), QLineEdit::LeadingPosition);
    QLabel* status = makeLabel({}, "caption");
    addCommand(this, "Search the sites", {Qt::CTRL | Qt::Key_F, Qt::Key_Slash}, [field] {
        field->setFocus();
        field->selectAll();
    });
    addCommand(field, "Go to the previous match", {Qt::SHIFT | Qt::Key_Return}, [&search] {
        search.step(false);
    })->setShortcutContext(Qt::WidgetShortcut);
    connect(field, &QLineEdit::textChanged, &search, &SliceSearch::setText);
    connect(field, &QLineEdit::returnPressed, &search, [&search] { search.step(true); });
    connect(&search, &SliceSearch::changed, status, [&search, status] { status->setText(search.status()); });
    QHBoxLayout* row = makeRow(nullptr, {8, {8, 4, 8, 4}});
    row->addWidget(field, 1);
    row->addWidget(status);
    return row;
}

QWidget* TimelineBody::makeSidePane()
{
    auto* details = new DetailsView(m_host.services.theme);
    const auto showDetails = [this, details] {
        details->setDetails(detailsOf(*m_model.timeline, m_model.selection.slice()));
    };
    connect(&m_model.selection, &Selection::sliceChanged, details, showDetails);
    showDetails();
    auto* marks = new MarksList(m_host.services.theme, m_model.state);
    connect(marks, &MarksList::markChosen, this, [this](Interval time) {
        const std::vector<TrackGroup>& groups = m_model.state.tracks().groups;
        const auto mark = std::ranges::find(m_model.state.stored().marks, time, &Mark::time);
        if (const auto group = std::ranges::find(groups, mark->group, &TrackGroup::key); group != groups.end()) {
            m_panel->view().showTrack(group->tracks.front());
        }
        m_model.state.fit(time);
    });

    auto* pane = withRole(new QWidget, "panel");
    QVBoxLayout* layout = makeColumn(pane);
    layout->addLayout(makeSearch());
    layout->addWidget(details, 1);
    layout->addWidget(makePaneHeading("Marks"));
    layout->addWidget(marks);
    return pane;
}

void TimelineBody::sumRange()
{
    const std::optional<TrackRange>& range = m_model.selection.range();
    m_range->setVisible(range.has_value());
    if (!range) {
        m_summing.abandon();
        return;
    }
    const QString caption =
        toShown(formatExact(range->time.length()) + " of " +
                m_model.state.tracks().clockGroupOf(range->tracks.front())->name + "  ·  owner-local");
    const auto sum = [tracks = m_model.state.sharedTracks(), range = *range](const Progress& progress) {
        return summarizeRange(tracks, range, progress);
    };
    m_host.services.jobs.run(m_summing, "Summing the range", sum, [this, caption](const Result<Table>& table) {
        m_range->setTable(table.value_or(Table()), caption,
                          table ? "No range lies here." : toQt(table.error().message));
    });
}

} // namespace assay::ppu
