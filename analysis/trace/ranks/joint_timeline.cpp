#include "analysis/trace/ranks/joint_timeline.h"

#include "analysis/core/text.h"

#include <fmt/format.h>

namespace assay::trace::ranks {

namespace {

std::shared_ptr<const Coverage> shifted(const Coverage& coverage, Interval extent, Nanoseconds shiftNs)
{
    Coverage moved;
    Nanoseconds fromNs = extent.startNs;
    for (const Interval gap : coverage.gaps(extent)) {
        moved.add(Interval{fromNs, gap.startNs}.shiftedBy(shiftNs));
        fromNs = gap.endNs;
    }
    moved.add(Interval{fromNs, extent.endNs}.shiftedBy(shiftNs));
    return std::make_shared<const Coverage>(std::move(moved));
}

} // namespace

JointTimeline::JointTimeline(ClusterPtr cluster, std::vector<LoadedRank> ranks)
    : m_cluster(std::move(cluster))
    , m_ranks(std::move(ranks))
{
    for (const LoadedRank& rank : m_ranks) {
        m_firstSlices.push_back(m_firstSlices.back() + rank.analysis->trace->events.size());
        m_firstTracks.push_back(m_firstTracks.back() + rank.analysis->tracks->tracks.size());
    }
    const auto slices = std::make_shared<Slices>();
    Tracks tracks{.clock = {m_cluster->alignment.clocksDisagree ? "Corrected time" : "Recorded time",
                            m_cluster->window().startNs},
                  .extent = m_cluster->window(),
                  .slices = slices,
                  .abbreviate = shortKernelName};
    for (std::size_t place = 0; place < m_ranks.size(); ++place) {
        addSlices(place, *slices, tracks);
    }
    std::vector<TrackGroup> hosts;
    for (std::size_t place = 0; place < m_ranks.size(); ++place) {
        addTracks(place, tracks, hosts);
    }
    std::ranges::move(hosts, std::back_inserter(tracks.groups));
    m_tracks = std::make_shared<const Tracks>(std::move(tracks));
}

SliceId JointTimeline::moved(std::size_t place, EventId event) const
{
    return event == EventId::None ? event : idAt<SliceId>(m_firstSlices[place] + indexOf(event));
}

void JointTimeline::addSlices(std::size_t place, Slices& slices, Tracks& tracks) const
{
    const Tracks& own = *m_ranks[place].analysis->tracks;
    const Slices& events = *own.slices;
    const Nanoseconds shiftNs = m_cluster->shiftOf(m_cluster->ranks[m_ranks[place].rank]);
    const std::size_t firstName = slices.strings.size();
    for (std::size_t name = 0; name < events.strings.size(); ++name) {
        slices.strings.add(events.strings[idAt<StringId>(name)]);
    }
    for (std::size_t index = 0; index < events.size(); ++index) {
        const auto event = idAt<EventId>(index);
        const TrackId track = events.track[event];
        const Nanoseconds startNs = Cluster::bounded(saturatingAdd(events.startNs[event], shiftNs));
        slices.startNs.push(startNs);
        slices.durationNs.push(Cluster::bounded(saturatingAdd(startNs, events.durationNs[event])) - startNs);
        slices.name.push(idAt<StringId>(firstName + indexOf(events.name[event])));
        slices.track.push(track == TrackId::None ? track : idAt<TrackId>(m_firstTracks[place] + indexOf(track)));
        tracks.parents.push(moved(place, own.parents[event]));
    }
    tracks.series.append(own.series);
    const Interval extent = own.extent.shiftedBy(shiftNs);
    tracks.extent.include({Cluster::bounded(extent.startNs), Cluster::bounded(extent.endNs)});
}

void JointTimeline::addTracks(std::size_t place, Tracks& tracks, std::vector<TrackGroup>& hosts) const
{
    const Tracks& own = *m_ranks[place].analysis->tracks;
    const Rank& rank = m_cluster->ranks[m_ranks[place].rank];
    for (const Track& source : own.tracks) {
        Track& track = tracks.tracks.emplace_back(Track{source.name, fmt::format("{}/{}", rank.number, source.key)});
        for (const Lane& lane : source.lanes) {
            Column<SliceId> members;
            std::ranges::for_each(lane.members(), [&](EventId event) { members.push(moved(place, event)); });
            track.lanes.emplace_back(*tracks.slices, std::move(members));
        }
        for (const BusyLayer& layer : source.busy) {
            track.busy.push_back(
                {layer.name, layer.series, shifted(*layer.coverage, own.extent, m_cluster->shiftOf(rank))});
        }
    }
    const Device* device = rank.facts.device ? deviceOf(*m_ranks[place].analysis, rank.facts) : nullptr;
    for (const TrackGroup& source : own.groups) {
        TrackGroup group{fmt::format("Rank {} · {}", rank.number, source.name),
                         fmt::format("{}/{}", rank.number, source.key)};
        for (const TrackId id : source.tracks) {
            if (!own[id].lanes.empty() || !own[id].busy.empty()) {
                group.tracks.push_back(idAt<TrackId>(m_firstTracks[place] + indexOf(id)));
            }
        }
        const bool isDevice = !own[source.tracks.front()].busy.empty();
        const bool isAnothers =
            isDevice && device != nullptr && source.key != m_ranks[place].analysis->trace->text(device->pid);
        if (!group.tracks.empty() && !isAnothers) {
            (isDevice ? tracks.groups : hosts).push_back(std::move(group));
        }
    }
}

SliceId JointTimeline::sliceOf(std::size_t rank, EventId event) const
{
    const auto found = std::ranges::find(m_ranks, rank, &LoadedRank::rank);
    return found == m_ranks.end() ? SliceId::None : moved(static_cast<std::size_t>(found - m_ranks.begin()), event);
}

std::pair<std::size_t, EventId> JointTimeline::sourceOf(SliceId slice) const
{
    const auto first = std::ranges::upper_bound(m_firstSlices, indexOf(slice)) - 1;
    return {first - m_firstSlices.begin(), idAt<EventId>(indexOf(slice) - *first)};
}

Inspection JointTimeline::inspect(SliceId slice) const
{
    const std::pair source = sourceOf(slice);
    const LoadedRank& loaded = m_ranks[source.first];
    Inspection inspection = trace::inspect(*loaded.analysis, source.second);
    Details& details = inspection.details;
    details.subtitle = fmt::format("Rank {} · {}", m_cluster->ranks[loaded.rank].number, details.subtitle);
    for (DetailSection& section : details.sections) {
        for (Detail& detail : section.details) {
            detail.link = moved(source.first, detail.link);
            if (detail.label == "Start" && &section == details.sections.data()) {
                detail.value = formatExact(m_tracks->slices->startNs[slice] - m_tracks->clock.originNs);
            }
        }
    }
    for (Flow& arrow : inspection.arrows) {
        arrow = {moved(source.first, arrow.from), moved(source.first, arrow.to)};
    }
    if (const Call* call = matchedCallOf(slice)) {
        details.sections.insert(details.sections.begin() + 1, peersOf(*call));
    }
    return inspection;
}

Interval JointTimeline::timeAround(SliceId slice) const
{
    Interval time = m_tracks->slices->span(slice);
    if (const Call* call = matchedCallOf(slice)) {
        time.include(m_cluster->arrivalsOf(m_cluster->matches[call->match]));
    }
    return time;
}

const Call* JointTimeline::matchedCallOf(SliceId slice) const
{
    const auto [place, event] = sourceOf(slice);
    const std::span<const Call> calls = m_cluster->callsOf(m_cluster->ranks[m_ranks[place].rank]);
    const auto found = std::ranges::find(calls, event, [](const Call& call) { return call.call.event; });
    return found == calls.end() || found->match == kNoRow ? nullptr : &*found;
}

DetailSection JointTimeline::peersOf(const Call& own) const
{
    const Match& match = m_cluster->matches[own.match];
    DetailSection section{
        fmt::format("Collective {}, on {}", m_cluster->idOf(own), countOf(match.memberCount, "rank"))};
    for (const std::uint32_t member : m_cluster->membersOf(match)) {
        const Call& call = m_cluster->calls[member];
        if (const SliceId slice = sliceOf(call.rank, call.call.event); slice != SliceId::None) {
            const Nanoseconds earlyNs = m_cluster->arrivalsOf(match).endNs - m_cluster->arrivalOf(call);
            section.details.push_back({fmt::format("Rank {}", m_cluster->ranks[call.rank].number),
                                       earlyNs == 0 ? "came last" : formatDuration(earlyNs) + " before the last",
                                       slice});
        }
    }
    return section;
}

Result<Matches> JointTimeline::search(std::string_view text, const Progress& progress) const
{
    Column<std::uint8_t, SliceId> flags;
    for (const LoadedRank& rank : m_ranks) {
        flags.append(flagMatches(*rank.analysis->trace, text, progress));
    }
    return progress.isCancelled() ? Result<Matches>(cancelled()) : Matches(m_tracks, std::move(flags));
}

} // namespace assay::trace::ranks
