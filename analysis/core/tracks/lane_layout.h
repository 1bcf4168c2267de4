// Spreading a track's slices over lanes. A slice goes below the one that contains it; one that overlaps its
// neighbour goes to a further lane, so none is hidden or clipped.
#pragma once

#include "analysis/core/tracks/lane.h"

namespace assay {

/// The drawn rows of every track, in the order of Slices::comesBefore.
using TrackMembers = std::vector<Column<SliceId>>;

[[nodiscard]] TrackMembers sortByTrack(const Slices& slices, std::size_t trackCount);

/// `parents`, if given, receives for each member the slice that directly contains it. O(n log lanes).
[[nodiscard]] std::vector<Lane> layOutLanes(const Slices& slices, std::span<const SliceId> members,
                                            Column<SliceId, SliceId>* parents);

} // namespace assay
