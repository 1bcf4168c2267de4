#include "models/timeline_session.h"

namespace assay {

KeptView keptViewIn(std::optional<std::filesystem::path> file)
{
    ViewState state = file ? readViewState(*file).value_or(ViewState()) : ViewState();
    return {std::move(file), std::move(state)};
}

TimelineSession::TimelineSession(JobRunner& jobs, std::shared_ptr<const Tracks> tracks, SliceSearch::Finder finder,
                                 const KeptView& kept)
    : state(std::move(tracks), history, kept.state)
    , search(jobs, selection, state, std::move(finder))
{
    if (kept.file) {
        keeper.emplace(state, *kept.file);
    }
}

} // namespace assay
