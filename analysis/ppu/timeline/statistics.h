// Durations of ranges, which alone may be compared between owners.
#pragma once

#include "analysis/core/stats.h"
#include "analysis/ppu/timeline/timeline.h"

namespace assay::ppu {

struct DurationGroup {
    std::size_t key = 0; ///< the index of a site, or an owner
    Stats durations;
    std::size_t ownerCount = 0;
    std::size_t longest = 0; ///< an event
};

/// Over all owners, for each site that has a range.
[[nodiscard]] std::vector<DurationGroup> durationsBySite(const Timeline& timeline);
/// For each owner that has a range on the site.
[[nodiscard]] std::vector<DurationGroup> durationsByOwner(const Timeline& timeline, SiteId site);

} // namespace assay::ppu
