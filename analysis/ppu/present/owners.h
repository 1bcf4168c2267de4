// A timeline for the shared timeline widget, and the tables and charts that go with it. A slice's id is the index of
// its event.
#pragma once

#include "analysis/core/details.h"
#include "analysis/core/figure.h"
#include "analysis/core/tracks/matches.h"
#include "analysis/ppu/timeline/timeline.h"

namespace assay::ppu {

using TimelinePtr = std::shared_ptr<const Timeline>;

/// A group for each owner, with an origin and a ruler of its own.
[[nodiscard]] std::shared_ptr<const Tracks> tracksOf(const Timeline& timeline);
[[nodiscard]] Details detailsOf(const Timeline& timeline, SliceId slice);
/// In the names and texts of sites.
[[nodiscard]] Matches searchSites(const Timeline& timeline, const std::shared_ptr<const Tracks>& tracks,
                                  std::string_view text);

/// A row leads to the longest of its ranges.
[[nodiscard]] Table siteTable(const TimelinePtr& timeline);
[[nodiscard]] Table ownerTable(const TimelinePtr& timeline, SiteId site);
[[nodiscard]] Figure siteHistogram(const Timeline& timeline, const Tracks& tracks, SiteId site);
/// The slowest owners side by side, by the median and the spread of their durations.
[[nodiscard]] Figure ownerChart(const Timeline& timeline, SiteId site);

} // namespace assay::ppu
