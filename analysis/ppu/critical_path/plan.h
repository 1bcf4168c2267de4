// The plan of a critical path. It alone names the phases and the thresholds.
#pragma once

#include "analysis/core/stats.h"
#include "analysis/ppu/evidence/examiner.h"
#include "analysis/ppu/timeline/timeline.h"

namespace assay::ppu {

/// What a clean reference and the captures must share.
inline constexpr auto kLaunchKeys = std::to_array<std::string_view>(
    {"kernel_name", "kernel_specialization", "workload_identity", "device_identity", "runtime_identity", "cache_policy",
     "clock_configuration", "grid", "block", "capture_mode"});

struct PlannedSite {
    SiteId id{};
    std::string name;

    [[nodiscard]] Json json() const;
};

/// The parent's duration with no probes.
struct CleanReference {
    std::string source;
    Identity identity;
    Descriptor file;
    Stats durations;
};

struct Plan {
    PlannedSite parent;
    std::vector<PlannedSite> components;
    bool allowsOtherOwners = false; ///< between captures
    std::optional<double> materialSpread;
    std::optional<CleanReference> clean;

    /// As a file has it, but for the clean reference.
    [[nodiscard]] std::string text() const;
    [[nodiscard]] std::string_view topology() const { return allowsOtherOwners ? "declared_variation" : "same"; }
    [[nodiscard]] Json componentsJson() const;
};

[[nodiscard]] Plan planIn(Examiner& examiner, const Document& document);

} // namespace assay::ppu
