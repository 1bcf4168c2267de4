// One row of a timeline: slices in time order that do not overlap, indexed for drawing at any zoom.
#pragma once

#include "analysis/core/tracks/peak_index.h"
#include "analysis/core/tracks/slices.h"

#include <optional>

namespace assay {

/// What is drawn: one slice, or several too small to tell apart.
struct Block {
    Interval span;
    SliceId longest = SliceId::None;
    std::uint32_t count = 1;

    friend bool operator==(const Block&, const Block&) = default;
};

class Lane {
public:
    Lane() = default;
    /// `slices` must outlive the lane.
    Lane(const Slices& slices, Column<SliceId> members);

    [[nodiscard]] std::span<const SliceId> members() const { return m_members; }

    /// Appends what touches `view`: the slices that start in one bucket fold into one block, except that the last
    /// stands alone if it is at least a bucket long. O(buckets × log n).
    void collectBlocks(Interval view, Nanoseconds bucketNs, std::vector<Block>& blocks) const;

    /// The slice around `timeNs`, its ends included; the later one if two meet there.
    [[nodiscard]] SliceId at(Nanoseconds timeNs) const;
    /// The slice that shares the most time with `range`, if any touches it.
    [[nodiscard]] SliceId mostOverlapping(Interval range) const;
    /// The first slice that starts at or after `timeNs`.
    [[nodiscard]] SliceId firstFrom(Nanoseconds timeNs) const;
    /// The slice's place in members(), if it is in this lane.
    [[nodiscard]] std::optional<std::size_t> positionOf(SliceId slice) const;

private:
    /// The position of the first slice, from `from` on, that starts at or after `timeNs`.
    [[nodiscard]] std::size_t lowerBound(Nanoseconds timeNs, std::size_t from = 0) const;
    [[nodiscard]] SliceId longestOf(std::size_t first, std::size_t last) const;

    const Slices* m_slices = nullptr;
    Column<SliceId> m_members;
    /// Every kSampleStep-th start. Searching these first avoids most of the cache misses of going through m_members.
    std::vector<Nanoseconds> m_sampledStartNs;
    PeakIndex<Nanoseconds> m_longest;
};

} // namespace assay
