// All that one timeline on a page of its own needs: its view, selection, search and history.
#pragma once

#include "models/slice_search.h"
#include "models/view_state_keeper.h"

namespace assay {

/// How a timeline was left, and where that is kept.
struct KeptView {
    std::optional<std::filesystem::path> file; ///< nothing if it is not kept
    ViewState state;
};

/// A file that is damaged gives the default state, and the keeper reports it.
[[nodiscard]] KeptView keptViewIn(std::optional<std::filesystem::path> file);

struct TimelineSession {
    TimelineSession(JobRunner& jobs, std::shared_ptr<const Tracks> tracks, SliceSearch::Finder finder,
                    const KeptView& kept);

    History history;
    Selection selection;
    TimelineState state;
    SliceSearch search;
    std::optional<ViewStateKeeper> keeper;
};

} // namespace assay
