#include "models/ppu/timeline_model.h"

namespace assay::ppu {

LoadedTimeline loadTimeline(const TimelinePtr& timeline, const std::filesystem::path& file, bool remembersView)
{
    LoadedTimeline loaded{timeline, tracksOf(*timeline), remembersView ? viewStateFileOf(file) : std::nullopt};
    if (loaded.viewFile) {
        loaded.view =
            readViewState(*loaded.viewFile).value_or(ViewState()); // the keeper reports a file that is damaged
    }
    return loaded;
}

TimelineModel::TimelineModel(JobRunner& jobs, const LoadedTimeline& loaded)
    : timeline(loaded.timeline)
    , state(loaded.tracks, history, loaded.view)
    , search(jobs, selection, state, [loaded](std::string_view text, const Progress&) {
        return Result<Matches>(searchSites(*loaded.timeline, loaded.tracks, text));
    })
{
    if (loaded.viewFile) {
        keeper.emplace(state, *loaded.viewFile);
    }
}

} // namespace assay::ppu
