// An incumbent kernel against a candidate, from extractions that differ in nothing but the kernel.
#pragma once

#include "analysis/ppu/acu/extraction.h"

namespace assay::ppu {

struct Delta {
    std::string name;
    std::string_view unit;
    std::optional<double> incumbent; ///< a mean is unknown if no sample is usable
    std::optional<double> candidate;

    [[nodiscard]] std::optional<double> absolute() const;
    /// Unknown too if the incumbent is 0.
    [[nodiscard]] std::optional<double> relative() const;
};

struct Comparison final : EvidenceOf<Kind::Comparison> {
    [[nodiscard]] Json body(const std::filesystem::path& folder) const override;
    [[nodiscard]] double speedup() const { return incumbent->launch.durationNs / candidate->launch.durationNs; }

    std::shared_ptr<const Extraction> incumbent;
    std::shared_ptr<const Extraction> candidate;
    std::vector<Delta> launch;
    std::vector<Delta> metrics; ///< in the order of Counters::sorted
};

[[nodiscard]] std::shared_ptr<Comparison> compare(Examiner& examiner, const std::filesystem::path& incumbent,
                                                  const std::filesystem::path& candidate);

} // namespace assay::ppu
