// The page `timeline`: each owner on a ruler of its own, with a search, and the details of what is selected.
#pragma once

#include "models/ppu/timeline_model.h"
#include "ui/ppu/study_host.h"

class QSplitter;

namespace assay {
class DataTable;
class TimelinePanel;
} // namespace assay

namespace assay::ppu {

class TimelineBody : public QWidget {
    Q_OBJECT

public:
    TimelineBody(const StudyHost& host, const LoadedTimeline& loaded);
    ~TimelineBody() override;

    [[nodiscard]] TimelineModel& model() { return m_model; }

private:
    [[nodiscard]] QWidget* makeSidePane();
    [[nodiscard]] QLayout* makeSearch();
    void sumRange();

    const StudyHost& m_host;
    TimelineModel m_model;
    QSplitter* m_columns;
    TimelinePanel* m_panel;
    DataTable* m_range;
    JobSlot m_summing;
};

} // namespace assay::ppu
