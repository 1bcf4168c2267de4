// One owner-local timeline as it is being looked at.
#pragma once

#include "analysis/ppu/present/owners.h"
#include "models/timeline_session.h"

namespace assay::ppu {

struct LoadedTimeline {
    TimelinePtr timeline;
    std::shared_ptr<const Tracks> tracks;
    KeptView view;
};

/// On any thread.
[[nodiscard]] LoadedTimeline loadTimeline(const TimelinePtr& timeline, const std::filesystem::path& file,
                                          bool remembersView);

struct TimelineModel : TimelineSession {
    TimelineModel(JobRunner& jobs, const LoadedTimeline& loaded);

    TimelinePtr timeline;
};

} // namespace assay::ppu
