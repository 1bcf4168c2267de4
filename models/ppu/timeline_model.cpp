#include "models/ppu/timeline_model.h"

namespace assay::ppu {

LoadedTimeline loadTimeline(const TimelinePtr& timeline, const std::filesystem::path& file, bool remembersView)
{
    return {timeline, tracksOf(*timeline), keptViewIn(remembersView ? viewStateFileOf(file) : std::nullopt)};
}

TimelineModel::TimelineModel(JobRunner& jobs, const LoadedTimeline& loaded)
    : TimelineSession(
          jobs, loaded.tracks,
          [loaded](std::string_view text, const Progress&) {
              return Result<Matches>(searchSites(*loaded.timeline, loaded.tracks, text));
          },
          loaded.view)
    , timeline(loaded.timeline)
{
}

} // namespace assay::ppu
