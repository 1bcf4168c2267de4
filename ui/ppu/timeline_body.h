// The page `timeline`: each owner on a ruler of its own.
#pragma once

#include "models/ppu/timeline_model.h"
#include "ui/ppu/study_host.h"

namespace assay {
class TimelinePage;
} // namespace assay

namespace assay::ppu {

class TimelineBody : public QWidget {
    Q_OBJECT

public:
    TimelineBody(const StudyHost& host, const LoadedTimeline& loaded);
    ~TimelineBody() override;

    [[nodiscard]] TimelineModel& model() { return m_model; }

private:
    TimelineModel m_model;
    TimelinePage* m_page;
};

} // namespace assay::ppu
