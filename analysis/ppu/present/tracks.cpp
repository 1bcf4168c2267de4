#include "analysis/core/text.h"
#include "analysis/core/tracks/lane_layout.h"
#include "analysis/ppu/evidence/evidence.h"
#include "analysis/ppu/present/owners.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

namespace assay::ppu {

namespace {

/// Sites of one asynchronous domain share a colour.
std::vector<Series> coloursOf(std::span<const Site> sites)
{
    constexpr std::array kColours{Series::Host, Series::Memory, Series::Communication, Series::Compute, Series::Stall};
    std::map<std::string_view, Series> byDomain{
        {"control", Series::Context}, {"tensor", Series::Compute}, {"global_to_shared", Series::Memory}};
    std::vector<Series> colours;
    for (const Site& site : sites) {
        colours.push_back(
            byDomain.try_emplace(site.asyncDomain, kColours[(byDomain.size() - 1) % kColours.size()]).first->second);
    }
    return colours;
}

void addOwner(const Timeline& timeline, std::uint32_t id, Tracks& tracks)
{
    const Owner& owner = timeline.owners[id];
    const std::string key = fmt::format("owner {}", id);
    tracks.tracks[id] = {fmt::format("block {}, thread {}", owner.block, owner.thread), key + " ranges"};
    TrackGroup& group = tracks.groups.emplace_back(TrackGroup{owner.label, key, {idAt<TrackId>(id)}});
    std::map<SiteId, std::vector<CounterSample>> counters;
    for (const Event& event : timeline.eventsOf(id)) {
        if (event.kind == SiteKind::Counter) {
            counters[event.site].push_back({event.time.startNs, static_cast<double>(event.begin.payload)});
        }
    }
    for (auto& [site, samples] : counters) {
        group.tracks.push_back(idAt<TrackId>(tracks.tracks.size()));
        tracks.tracks.push_back({timeline.findSite(site)->name,
                                 fmt::format("{} site {}", key, numberOf(site)),
                                 {},
                                 Counter(std::move(samples))});
    }
}

} // namespace

std::shared_ptr<const Tracks> tracksOf(const Timeline& timeline)
{
    const auto slices = std::make_shared<Slices>();
    const auto tracks = std::make_shared<Tracks>(Tracks{
        .clock =
            {"Lanes are unaligned: each owner counts from its own first record. Only lengths compare between owners.",
             0, true},
        .extent = {0, std::max<Nanoseconds>(1, timeline.longestSpanNs())},
        .slices = slices,
        .parents = {timeline.events.size(), SliceId::None},
        .tracks = std::vector<Track>(timeline.owners.size())});
    for (const Site& site : timeline.sites) {
        slices->strings.add(site.name);
    }
    const std::vector<Series> colours = coloursOf(timeline.sites);
    for (const Event& event : timeline.events) {
        const std::size_t site = timeline.indexOf(event.site);
        slices->startNs.push(event.time.startNs);
        slices->durationNs.push(event.time.length());
        slices->name.push(idAt<StringId>(site));
        slices->track.push(event.kind == SiteKind::Counter ? TrackId::None : idAt<TrackId>(event.owner));
        tracks->series.push(event.kind == SiteKind::Instant ? Series::Sync : colours[site]);
    }
    for (std::uint32_t owner = 0; owner < timeline.owners.size(); ++owner) {
        addOwner(timeline, owner, *tracks);
    }
    const TrackMembers members = sortByTrack(*slices, timeline.owners.size());
    tbb::parallel_for(std::size_t{0}, members.size(), [&](std::size_t owner) {
        tracks->tracks[owner].lanes = layOutLanes(*slices, members[owner], &tracks->parents);
    });
    return tracks;
}

Details detailsOf(const Timeline& timeline, SliceId slice)
{
    if (slice == SliceId::None) {
        return {"Nothing is selected", "Click a range, or drag within one owner to measure."};
    }
    const Event& event = timeline.events[indexOf(slice)];
    const Site& site = timeline.siteOf(event);
    const Owner& owner = timeline.owners[event.owner];
    DetailSection time{"Time (owner-local)", {{"From its origin", formatExact(event.time.startNs)}}};
    DetailSection record{
        "Record", {{"Payload", std::to_string(event.begin.payload)}, {"Flags", std::to_string(event.begin.flags)}}};
    if (event.kind == SiteKind::Range) {
        time.details.push_back({"Duration", formatExact(event.time.length())});
        record.details.insert(record.details.end(), {{"End payload", std::to_string(event.end.payload)},
                                                     {"End flags", std::to_string(event.end.flags)}});
    }
    return {site.name,
            fmt::format("{} of {}", wordOf(event.kind, kSiteKindWords), owner.label),
            {},
            {time,
             {"Site",
              {{"Id", std::to_string(numberOf(site.id))},
               {"Role", site.role},
               {"Boundaries", site.boundarySemantics},
               {"Domain", site.asyncDomain},
               {"Source", site.sourceAnchor}}},
             {"Owner",
              {{"Id", std::to_string(event.owner)},
               {"Block", std::to_string(owner.block)},
               {"Thread", std::to_string(owner.thread)},
               {"Purpose", owner.purpose}}},
             record}};
}

Matches searchSites(const Timeline& timeline, const std::shared_ptr<const Tracks>& tracks, std::string_view text)
{
    const std::string needle = lowerCased(text);
    std::vector<std::uint8_t> siteMatches;
    siteMatches.reserve(timeline.sites.size());
    for (const Site& site : timeline.sites) {
        siteMatches.push_back(
            containsIgnoringCase(
                fmt::format("{}\n{}\n{}\n{}", site.name, site.role, site.asyncDomain, site.sourceAnchor), needle)
                ? 1
                : 0);
    }
    Column<std::uint8_t, SliceId> flags;
    for (const StringId name : tracks->slices->name) {
        flags.push(siteMatches[indexOf(name)]);
    }
    return {tracks, std::move(flags)};
}

} // namespace assay::ppu
