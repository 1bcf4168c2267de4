#include "analysis/core/tracks/tracks.h"

namespace assay {

const TrackGroup* Tracks::clockGroupOf(TrackId id) const
{
    const auto holds = [id](const TrackGroup& group) { return std::ranges::count(group.tracks, id) > 0; };
    const auto found = clock.isPerGroup ? std::ranges::find_if(groups, holds) : groups.end();
    return found != groups.end() ? &*found : nullptr;
}

std::optional<LanePosition> Tracks::locate(SliceId slice) const
{
    if (slice == SliceId::None || slices->track[slice] == TrackId::None) {
        return std::nullopt;
    }
    const std::vector<Lane>& lanes = (*this)[slices->track[slice]].lanes;
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
        if (const std::optional<std::size_t> position = lanes[lane].positionOf(slice)) {
            return LanePosition{lane, *position};
        }
    }
    return std::nullopt;
}

SliceId Tracks::neighbour(SliceId slice, int steps) const
{
    const std::optional<LanePosition> found = locate(slice);
    if (!found) {
        return SliceId::None;
    }
    const std::span<const SliceId> members = (*this)[slices->track[slice]].lanes[found->lane].members();
    const std::size_t position = found->position + static_cast<std::size_t>(steps); // wraps below 0
    return position < members.size() ? members[position] : SliceId::None;
}

std::vector<SliceId> Tracks::stackAt(TrackId track, Nanoseconds timeNs) const
{
    std::vector<SliceId> stack;
    for (const Lane& lane : lanesOf(track)) {
        if (const SliceId slice = lane.at(timeNs); slice != SliceId::None) {
            stack.push_back(slice);
        }
    }
    std::ranges::sort(stack, [&](SliceId a, SliceId b) { return slices->comesBefore(a, b); });
    return stack;
}

} // namespace assay
