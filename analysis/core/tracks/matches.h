// The slices that a search found. Stepping through them in time order scans rather than sorts, so that a search with
// millions of matches answers as quickly as one with a few.
#pragma once

#include "analysis/core/tracks/tracks.h"

namespace assay {

struct MatchCursor {
    SliceId slice = SliceId::None;
    std::size_t rank = 0; ///< from 1, in time order
};

class Matches {
public:
    static constexpr std::size_t kDensityBins = 1024;

    /// `flags` is non-zero for each row that matched. Rows that are not drawn are left out.
    Matches(std::shared_ptr<const Tracks> tracks, Column<std::uint8_t, SliceId> flags);

    [[nodiscard]] std::size_t count() const { return m_count; }
    [[nodiscard]] bool contains(SliceId slice) const { return m_flags[slice] != 0; }
    /// Which equal parts of the extent have a match starting in them.
    [[nodiscard]] const std::vector<std::uint8_t>& density() const { return m_density; }

    /// The match after `slice`, or the first from `timeNs` on if that is None. It wraps round at the end.
    [[nodiscard]] MatchCursor next(SliceId slice, Nanoseconds timeNs) const;
    [[nodiscard]] MatchCursor previous(SliceId slice, Nanoseconds timeNs) const;

private:
    struct Survey;
    [[nodiscard]] Survey survey(SliceId slice, Nanoseconds timeNs) const;

    std::shared_ptr<const Tracks> m_tracks;
    Column<std::uint8_t, SliceId> m_flags;
    std::size_t m_count = 0;
    std::vector<std::uint8_t> m_density;
};

} // namespace assay
