#include "views/timeline/timeline_page.h"

#include "models/qt_text.h"
#include "views/data_table.h"
#include "views/details_view.h"
#include "views/timeline/marks_list.h"
#include "views/timeline/timeline_panel.h"

#include <QAction>

namespace assay {

TimelinePage::TimelinePage(const Theme& theme, JobRunner& jobs, TimelineSession& session, const QString& subject)
    : m_jobs(jobs)
    , m_session(session)
    , m_panel(new TimelinePanel(theme, {session.state, session.selection, session.search}))
    , m_range(new DataTable(theme, jobs, "Selection", DataTable::Toolbar::CaptionOnly))
    , m_details(new DetailsView(theme))
{
    QSplitter* rows = withHairlines(new QSplitter(Qt::Vertical));
    rows->addWidget(m_panel);
    rows->addWidget(m_range);
    rows->setSizes({700, 250});
    m_range->hide();
    m_range->leadTo(session.selection);
    addWidget(rows);
    addWidget(makeSidePane(theme, subject));
    withHairlines(this)->setStretchFactor(0, 1);
    setSizes({800, 264});
    setFocusProxy(m_panel);

    addCommand(this, "Undo the last zoom or filter", {Qt::ALT | Qt::Key_Left}, [&session] { session.history.undo(); });
    addCommand(this, "Go to a track…", {Qt::CTRL | Qt::Key_P}, [this] { m_panel->findTrack(); });
    connect(&session.selection, &Selection::revealRequested, &m_panel->view(), &TimelineView::revealSelection);
    connect(&session.selection, &Selection::rangeChanged, this, &TimelinePage::sumRange);
    connect(m_details, &DetailsView::linkFollowed, this, [&session](SliceId to) { session.selection.reveal(to); });
}

QLayout* TimelinePage::makeSearch(const Theme& theme, const QString& subject)
{
    SliceSearch& search = m_session.search;
    auto* field = new QLineEdit(search.text());
    field->setAccessibleName("Search " + subject);
    field->setPlaceholderText(field->accessibleName());
    field->addAction(theme.icon("search"), QLineEdit::LeadingPosition);
    QLabel* status = makeLabel({}, "caption");
    addCommand(this, "Search the " + subject, {Qt::CTRL | Qt::Key_F, Qt::Key_Slash}, [field] {
        field->setFocus();
        field->selectAll();
    });
    addCommand(field, "Go to the previous match", {Qt::SHIFT | Qt::Key_Return}, [&search] {
        search.step(false);
    })->setShortcutContext(Qt::WidgetShortcut);
    addCommand(field, "End the search", {Qt::Key_Escape}, [this, field] {
        field->clear();
        m_panel->setFocus();
    })->setShortcutContext(Qt::WidgetShortcut);
    connect(field, &QLineEdit::textChanged, &search, &SliceSearch::setText);
    connect(field, &QLineEdit::returnPressed, &search, [&search] { search.step(true); });
    connect(&search, &SliceSearch::changed, status, [&search, status] { status->setText(search.status()); });
    QHBoxLayout* row = makeRow(nullptr, {8, {8, 4, 8, 4}});
    row->addWidget(field, 1);
    row->addWidget(status);
    return row;
}

QWidget* TimelinePage::makeSidePane(const Theme& theme, const QString& subject)
{
    auto* marks = new MarksList(theme, m_session.state);
    connect(marks, &MarksList::markChosen, this, &TimelinePage::showMark);
    auto* pane = withRole(new QWidget, "panel");
    QVBoxLayout* layout = makeColumn(pane);
    layout->addLayout(makeSearch(theme, subject));
    layout->addWidget(m_details, 1);
    layout->addWidget(makePaneHeading("Marks"));
    layout->addWidget(marks);
    return pane;
}

void TimelinePage::showMark(Interval time)
{
    const std::vector<TrackGroup>& groups = m_session.state.tracks().groups;
    const auto mark = std::ranges::find(m_session.state.stored().marks, time, &Mark::time);
    if (const auto group = std::ranges::find(groups, mark->group, &TrackGroup::key); group != groups.end()) {
        m_panel->view().showTrack(group->tracks.front());
    }
    m_session.state.fit(time);
}

void TimelinePage::sumRange()
{
    const std::optional<TrackRange>& range = m_session.selection.range();
    m_range->setVisible(range.has_value());
    if (!range) {
        m_summing.abandon();
        return;
    }
    const TrackGroup* own = range->tracks.empty() ? nullptr : m_session.state.tracks().clockGroupOf(range->tracks[0]);
    const QString caption =
        toShown(formatExact(range->time.length()) + (own != nullptr ? " of " + own->name + "  ·  owner-local"
                                                                    : " on " + countOf(range->tracks.size(), "track")));
    const auto sum = [tracks = m_session.state.sharedTracks(), range = *range](const Progress& progress) {
        return summarizeRange(tracks, range, progress);
    };
    m_jobs.run(m_summing, "Summing the range", sum, [this, caption](const Result<Table>& table) {
        m_range->setTable(table.value_or(Table()), caption,
                          table ? "Nothing lies in this range." : toQt(table.error().message));
    });
}

} // namespace assay
