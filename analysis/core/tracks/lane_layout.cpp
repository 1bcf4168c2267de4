#include "analysis/core/tracks/lane_layout.h"

#include "analysis/core/sort_runs.h"

#include <queue>

#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

namespace assay {

namespace {

class LaneFinder {
public:
    /// A lane that is free for `span`: the first from `wanted` on, unless that part of the track is crowded.
    std::size_t take(std::size_t wanted, Interval span)
    {
        std::size_t lane = wanted;
        while (lane < m_endNs.size() && m_endNs[lane] > span.startNs) {
            if (++lane == wanted + kMostProbes) {
                lane = takeSpare(span);
                break;
            }
        }
        if (lane == m_endNs.size()) {
            m_endNs.emplace_back();
        }
        m_endNs[lane] = span.endNs;
        return lane;
    }

private:
    /// Thousands of async slices can be open at once; probing them all would be quadratic.
    static constexpr std::size_t kMostProbes = 32;

    std::size_t takeSpare(Interval span)
    {
        std::size_t lane = m_endNs.size();
        while (lane == m_endNs.size() && !m_spares.empty() && m_spares.top().first <= span.startNs) {
            const std::size_t spare = m_spares.top().second;
            m_spares.pop();
            if (m_endNs[spare] <= span.startNs) {
                lane = spare;
            } else {
                m_spares.emplace(m_endNs[spare], spare);
            }
        }
        m_spares.emplace(span.endNs, lane);
        return lane;
    }

    using FreeFrom = std::pair<Nanoseconds, std::size_t>;
    std::vector<Nanoseconds> m_endNs;
    std::priority_queue<FreeFrom, std::vector<FreeFrom>, std::greater<>> m_spares;
};

std::vector<Lane> indexLanes(const Slices& slices, std::vector<Column<SliceId>> members)
{
    std::vector<Lane> lanes(members.size());
    tbb::parallel_for(std::size_t{0}, members.size(),
                      [&](std::size_t lane) { lanes[lane] = Lane(slices, std::move(members[lane])); });
    return lanes;
}

} // namespace

TrackMembers sortByTrack(const Slices& slices, std::size_t trackCount)
{
    TrackMembers members(trackCount);
    for (std::size_t row = 0; row < slices.size(); ++row) {
        const auto slice = idAt<SliceId>(row);
        if (const TrackId track = slices.track[slice]; track != TrackId::None) {
            members[indexOf(track)].push(slice);
        }
    }
    tbb::parallel_for_each(members, [&](Column<SliceId>& track) {
        sortRuns(track.begin(), track.end(), [&](SliceId a, SliceId b) { return slices.comesBefore(a, b); });
    });
    return members;
}

std::vector<Lane> layOutLanes(const Slices& slices, std::span<const SliceId> members, Column<SliceId, SliceId>* parents)
{
    struct Open {
        Nanoseconds endNs;
        SliceId slice;
        std::uint32_t lane;
    };
    std::vector<Open> open;
    LaneFinder finder;
    std::vector<Column<SliceId>> lanes;

    for (const SliceId slice : members) {
        const Interval span = slices.span(slice);
        while (!open.empty() && (open.back().endNs <= span.startNs || open.back().endNs < span.endNs)) {
            open.pop_back();
        }
        const std::size_t lane = finder.take(open.empty() ? 0 : open.back().lane + 1, span);
        if (lane == lanes.size()) {
            lanes.emplace_back();
        }
        lanes[lane].push(slice);
        if (parents != nullptr) {
            (*parents)[slice] = open.empty() ? SliceId::None : open.back().slice;
            open.push_back({span.endNs, slice, static_cast<std::uint32_t>(lane)});
        }
    }
    return indexLanes(slices, std::move(lanes));
}

} // namespace assay
