#include "analysis/ppu/timeline/statistics.h"

#include "analysis/ppu/evidence/distribution.h"

namespace assay::ppu {

namespace {

/// `keyOf` gives nothing for a range that is left out.
std::vector<DurationGroup> groupRanges(const Timeline& timeline, std::size_t keyCount, const auto& keyOf)
{
    std::vector<std::vector<std::size_t>> members(keyCount);
    for (std::size_t index = 0; index < timeline.events.size(); ++index) {
        const Event& event = timeline.events[index];
        if (const std::optional<std::size_t> key = keyOf(event); key && event.kind == SiteKind::Range) {
            members[*key].push_back(index);
        }
    }
    const auto lengthOf = [&](std::size_t index) { return timeline.events[index].time.length(); };
    std::vector<DurationGroup> groups;
    for (std::size_t key = 0; key < keyCount; ++key) {
        if (std::vector<std::size_t>& own = members[key]; !own.empty()) {
            DurationGroup& group = groups.emplace_back(
                DurationGroup{key, statsOver(own, lengthOf), 0, std::ranges::max(own, {}, lengthOf)});
            group.ownerCount = own.size() - std::ranges::unique(own, {}, [&](std::size_t index) {
                                                return timeline.events[index].owner;
                                            }).size();
        }
    }
    return groups;
}

} // namespace

std::vector<DurationGroup> durationsBySite(const Timeline& timeline)
{
    return groupRanges(timeline, timeline.sites.size(),
                       [&](const Event& event) { return timeline.indexOf(event.site); });
}

std::vector<DurationGroup> durationsByOwner(const Timeline& timeline, SiteId site)
{
    return groupRanges(timeline, timeline.owners.size(), [site](const Event& event) {
        return event.site == site ? std::optional<std::size_t>(event.owner) : std::nullopt;
    });
}

} // namespace assay::ppu
