#include "analysis/core/tracks/lane.h"

#include "analysis/core/tracks/buckets.h"

namespace assay {

namespace {
constexpr std::size_t kSampleStep = 16;
}

Lane::Lane(const Slices& slices, Column<SliceId> members)
    : m_slices(&slices)
    , m_members(std::move(members))
    , m_longest(m_members.size(), [&](std::size_t at) { return slices.durationNs[m_members[at]]; })
{
    m_sampledStartNs.reserve((m_members.size() / kSampleStep) + 1);
    for (std::size_t at = 0; at < m_members.size(); at += kSampleStep) {
        m_sampledStartNs.push_back(slices.startNs[m_members[at]]);
    }
}

void Lane::collectBlocks(Interval view, Nanoseconds bucketNs, std::vector<Block>& blocks) const
{
    const Nanoseconds fromNs = saturatingAdd(bucketEnd(view.startNs, bucketNs), -bucketNs);
    std::size_t first = lowerBound(fromNs);
    if (first > 0 && m_slices->endNs(m_members[first - 1]) > view.startNs) {
        blocks.push_back({m_slices->span(m_members[first - 1]), m_members[first - 1]});
    }
    while (first < m_members.size()) {
        const Nanoseconds startNs = m_slices->startNs[m_members[first]];
        if (startNs > view.endNs) {
            break;
        }
        const std::size_t next = std::max(first + 1, lowerBound(bucketEnd(startNs, bucketNs), first + 1));
        const SliceId last = m_members[next - 1];
        const bool lastStandsAlone = m_slices->durationNs[last] >= bucketNs;
        if (const std::size_t foldEnd = lastStandsAlone ? next - 1 : next; first < foldEnd) {
            blocks.push_back({{startNs, m_slices->endNs(m_members[foldEnd - 1])},
                              longestOf(first, foldEnd),
                              static_cast<std::uint32_t>(foldEnd - first)});
        }
        if (lastStandsAlone) {
            blocks.push_back({m_slices->span(last), last});
        }
        first = next;
    }
}

SliceId Lane::at(Nanoseconds timeNs) const
{
    const std::size_t after = lowerBound(saturatingAdd(timeNs, 1));
    return after > 0 && m_slices->endNs(m_members[after - 1]) >= timeNs ? m_members[after - 1] : SliceId::None;
}

SliceId Lane::mostOverlapping(Interval range) const
{
    const std::size_t first = lowerBound(range.startNs);
    const std::size_t last = lowerBound(saturatingAdd(range.endNs, 1), first);

    SliceId best = SliceId::None;
    Nanoseconds bestNs = -1;
    const auto consider = [&](SliceId slice) {
        const Interval shared = m_slices->span(slice).clippedTo(range);
        if (!shared.isNothing() && shared.length() > bestNs) {
            best = slice;
            bestNs = shared.length();
        }
    };
    // Only the slice before the range and the last one in it can stick out.
    if (first > 0) {
        consider(m_members[first - 1]);
    }
    if (first + 1 < last) {
        consider(longestOf(first, last - 1));
    }
    if (first < last) {
        consider(m_members[last - 1]);
    }
    return best;
}

SliceId Lane::firstFrom(Nanoseconds timeNs) const
{
    const std::size_t position = lowerBound(timeNs);
    return position < m_members.size() ? m_members[position] : SliceId::None;
}

std::optional<std::size_t> Lane::positionOf(SliceId slice) const
{
    const SliceId* found =
        std::ranges::lower_bound(m_members, slice, [&](SliceId a, SliceId b) { return m_slices->comesBefore(a, b); });
    if (found == m_members.end() || *found != slice) {
        return std::nullopt;
    }
    return static_cast<std::size_t>(found - m_members.begin());
}

std::size_t Lane::lowerBound(Nanoseconds timeNs, std::size_t from) const
{
    const std::size_t sample = gallop((from + kSampleStep - 1) / kSampleStep, m_sampledStartNs.size(),
                                      [&](std::size_t at) { return m_sampledStartNs[at] < timeNs; });
    const std::size_t end = std::min(sample * kSampleStep, m_members.size());
    std::size_t position = sample == 0 ? from : std::max(from, ((sample - 1) * kSampleStep) + 1);
    // Counting, unlike bisecting, lets the loads overlap.
    for (std::size_t at = position; at < end; ++at) {
        position += m_slices->startNs[m_members[at]] < timeNs ? 1U : 0U;
    }
    return position;
}

SliceId Lane::longestOf(std::size_t first, std::size_t last) const
{
    const auto durationAt = [&](std::size_t at) { return m_slices->durationNs[m_members[at]]; };
    return m_members[m_longest.peak(first, last, durationAt).position];
}

} // namespace assay
