// A timeline as a whole page: below it the sums of a dragged range, and beside it a search, details and the marks.
#pragma once

#include "models/timeline_session.h"
#include "views/theme.h"

#include <QSplitter>

namespace assay {

class DataTable;
class DetailsView;
class TimelinePanel;

class TimelinePage : public QSplitter {
    Q_OBJECT

public:
    /// The session must outlive it. `subject` is what the search looks through, such as "sites".
    TimelinePage(const Theme& theme, JobRunner& jobs, TimelineSession& session, const QString& subject);

    /// For the area to fill as the selection changes.
    [[nodiscard]] DetailsView& details() const { return *m_details; }

private:
    [[nodiscard]] QWidget* makeSidePane(const Theme& theme, const QString& subject);
    [[nodiscard]] QLayout* makeSearch(const Theme& theme, const QString& subject);
    void showMark(Interval time);
    void sumRange();

    JobRunner& m_jobs;
    TimelineSession& m_session;
    TimelinePanel* m_panel;
    DataTable* m_range;
    DetailsView* m_details;
    JobSlot m_summing;
};

} // namespace assay
