// A complete timeline: the track filter and overview strip above the view, and its commands.
#pragma once

#include "views/timeline/timeline_view.h"

namespace assay {

class TimelinePanel : public QWidget {
    Q_OBJECT

public:
    TimelinePanel(const Theme& theme, TimelineModels models);

    [[nodiscard]] TimelineView& view() const { return *m_view; }
    /// Offers every track by name, and scrolls to the one chosen.
    void findTrack();

private:
    TimelineModels m_models;
    TimelineView* m_view;
};

} // namespace assay
