// Building a plan by picking sites.
#pragma once

#include "analysis/ppu/critical_path/closure.h"

namespace assay::ppu {

/// The sites on which every owner has a range.
[[nodiscard]] std::vector<PlannedSite> possibleParents(const Timeline& timeline);
/// The other sites that have a range.
[[nodiscard]] std::vector<PlannedSite> possibleComponents(const Timeline& timeline, SiteId parent);

/// Writes PREFIX.plan.json and PREFIX.report.json, neither of which may exist, and returns the second.
[[nodiscard]] Result<std::filesystem::path> savePlanAndReport(const Plan& plan, const std::vector<ReceiptPtr>& captures,
                                                              const std::filesystem::path& prefix,
                                                              const Progress& progress);

} // namespace assay::ppu
