#include "analysis/core/tracks/matches.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

namespace assay {

namespace {

constexpr std::size_t kGrain = 1 << 16;

/// Calls `visit(part, slice)` for every flagged row, with one Part per thread.
template <typename Part>
tbb::enumerable_thread_specific<Part> forEachFlagged(const Column<std::uint8_t, SliceId>& flags, const auto& visit)
{
    tbb::enumerable_thread_specific<Part> parts;
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, flags.size(), kGrain), [&](const auto& rows) {
        Part part = parts.local();
        for (std::size_t row = rows.begin(); row < rows.end(); ++row) {
            if (flags[idAt<SliceId>(row)] != 0) {
                visit(part, idAt<SliceId>(row));
            }
        }
        parts.local() = part;
    });
    return parts;
}

/// Time order, with ties by row.
using Key = std::pair<Nanoseconds, SliceId>;

struct KeyRange {
    std::size_t count = 0;
    Key first{kLatest, SliceId::None};
    Key last{kEarliest, SliceId{}};

    void add(const KeyRange& other)
    {
        count += other.count;
        first = std::min(first, other.first);
        last = std::max(last, other.last);
    }
};

} // namespace

/// The matches on either side of a point.
struct Matches::Survey {
    KeyRange before;
    KeyRange after;
};

Matches::Matches(std::shared_ptr<const Tracks> tracks, Column<std::uint8_t, SliceId> flags)
    : m_tracks(std::move(tracks))
    , m_flags(std::move(flags))
    , m_density(kDensityBins)
{
    struct Part {
        std::size_t count = 0;
        std::array<std::uint8_t, kDensityBins> density{};
    };
    const Slices& slices = *m_tracks->slices;
    const Interval extent = m_tracks->extent;
    const double binsPerNs = kDensityBins / (static_cast<double>(extent.length()) + 1);
    const auto parts = forEachFlagged<Part>(m_flags, [&](Part& part, SliceId slice) {
        if (slices.track[slice] == TrackId::None) {
            m_flags[slice] = 0;
            return;
        }
        ++part.count;
        const Nanoseconds offsetNs = std::clamp(slices.startNs[slice], extent.startNs, extent.endNs) - extent.startNs;
        part.density[std::min(static_cast<std::size_t>(static_cast<double>(offsetNs) * binsPerNs), kDensityBins - 1)] =
            1;
    });
    for (const Part& part : parts) {
        m_count += part.count;
        std::ranges::transform(m_density, part.density, m_density.begin(), std::ranges::max);
    }
}

MatchCursor Matches::next(SliceId slice, Nanoseconds timeNs) const
{
    if (m_count == 0) {
        return {};
    }
    const auto [before, after] = survey(slice, timeNs);
    if (after.count > 0) {
        return {after.first.second, m_count - after.count + 1};
    }
    return {before.count > 0 ? before.first.second : slice, 1};
}

MatchCursor Matches::previous(SliceId slice, Nanoseconds timeNs) const
{
    if (m_count == 0) {
        return {};
    }
    const auto [before, after] = survey(slice, timeNs);
    if (before.count > 0) {
        return {before.last.second, before.count};
    }
    return {after.count > 0 ? after.last.second : slice, m_count};
}

Matches::Survey Matches::survey(SliceId slice, Nanoseconds timeNs) const
{
    const Slices& slices = *m_tracks->slices;
    const bool isByRow = m_tracks->clock.isPerGroup;
    const auto keyOf = [&](SliceId row) { return Key(isByRow ? 0 : slices.startNs[row], row); };
    const Key point = slice == SliceId::None ? Key(isByRow ? 0 : timeNs, SliceId{}) : keyOf(slice);
    Survey total;
    const auto parts = forEachFlagged<Survey>(m_flags, [&](Survey& part, SliceId match) {
        const Key key = keyOf(match);
        if (key < point) {
            part.before.add({1, key, key});
        } else if (match != slice) {
            part.after.add({1, key, key});
        }
    });
    for (const Survey& part : parts) {
        total.before.add(part.before);
        total.after.add(part.after);
    }
    return total;
}

} // namespace assay
