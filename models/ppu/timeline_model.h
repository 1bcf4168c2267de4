// One owner-local timeline as it is being looked at.
#pragma once

#include "analysis/ppu/present/owners.h"
#include "models/slice_search.h"
#include "models/view_state_keeper.h"

namespace assay::ppu {

struct LoadedTimeline {
    TimelinePtr timeline;
    std::shared_ptr<const Tracks> tracks;
    std::optional<std::filesystem::path> viewFile; ///< where its zoom and marks are kept, if they are
    ViewState view;
};

/// On any thread.
[[nodiscard]] LoadedTimeline loadTimeline(const TimelinePtr& timeline, const std::filesystem::path& file,
                                          bool remembersView);

struct TimelineModel {
    TimelineModel(JobRunner& jobs, const LoadedTimeline& loaded);

    TimelinePtr timeline;
    History history;
    Selection selection;
    TimelineState state;
    SliceSearch search;
    std::optional<ViewStateKeeper> keeper;
};

} // namespace assay::ppu
