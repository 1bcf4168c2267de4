// The joint merge: one owner of a timeline against the counters of another launch. Neither is shifted or rescaled.
#pragma once

#include "analysis/ppu/acu/extraction.h"
#include "analysis/ppu/joint/overlap.h"
#include "analysis/ppu/probes/measurement.h"
#include "analysis/ppu/timeline/receipt.h"

namespace assay::ppu {

/// How far the two launches' durations may differ before a merge warns, and before it is rejected.
inline constexpr double kNearDuration = 0.03;
inline constexpr double kMostDuration = 0.05;

struct Joint final : EvidenceOf<Kind::Joint> {
    [[nodiscard]] Json body(const std::filesystem::path& folder) const override;
    void completePayload(Json& payload) const override;
    [[nodiscard]] std::vector<SideOutput> sideOutputs() const override;

    /// The names, joined by ";", of the sites that have at least that much overlap with the window.
    [[nodiscard]] std::string namesWith(Overlap least, Interval window) const;
    /// How many coverage ranges last longer than that; unknown unless they all ran in one wave.
    [[nodiscard]] std::optional<std::size_t> survivalAt(Nanoseconds timeNs) const;
    [[nodiscard]] const Owner& owner() const { return capture->timeline.owners[analysis.owner]; }

    std::shared_ptr<const Receipt> capture;
    std::shared_ptr<const Extraction> acu;
    std::shared_ptr<const Measurement> probeCost; ///< A against B; may be null
    std::shared_ptr<const Measurement> density;   ///< B against C; may be null

    Analysis analysis;
    double durationDelta = 0;            ///< as a share of ACU's
    double mostOffsetNs = 0;             ///< of the owner's origin from the kernel's start
    std::vector<SiteRanges> sites;       ///< by name
    std::vector<Nanoseconds> coverageNs; ///< the sorted durations of the coverage ranges
    std::optional<std::uint64_t> waveCapacity;
    bool hasSurvival = false;
};

struct JointFiles {
    std::filesystem::path receipt;
    std::filesystem::path extraction;
    std::filesystem::path probeCost; ///< these two may be empty
    std::filesystem::path density;
};

[[nodiscard]] std::shared_ptr<Joint> merge(Examiner& examiner, const JointFiles& files);

/// Why a capture cannot enter a merge, whatever the counters; empty if it can.
[[nodiscard]] std::string whyNotMergeable(const Receipt& capture);

} // namespace assay::ppu
