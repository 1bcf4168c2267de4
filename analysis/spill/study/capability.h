// K002: which metrics the profiler gives for each backend on each set-up. K009: the GPUs of a study.
#pragma once

#include "analysis/spill/study/variants.h"

namespace assay::spill {

/// From worst to best.
enum class Availability : std::uint8_t { Error, Absent, NotAvailable, Measured };
constexpr auto wordsOf(Availability /*tag*/)
{
    return wordList("error", "absent", "na", "value");
}

enum class Feasibility : std::uint8_t { Feasible, LaunchOnly, Infeasible };
constexpr auto wordsOf(Feasibility /*tag*/)
{
    return wordList("feasible", "launch_only", "infeasible");
}

struct CapabilityCell {
    Availability best = Availability::Error;
    VariantId witness = 0;
    bool drifts = false; ///< it is otherwise with another version of ncu
};

struct CapabilityRow {
    std::string gpu;
    std::string ncu;
    std::string replayMode;
    Backend backend = Backend::Cuda;
    PerKey<CapabilityCell> cells;
    std::vector<VariantId> variants;
    std::optional<int> tier;

    [[nodiscard]] Feasibility feasibility() const;
    [[nodiscard]] std::string title() const;
};

[[nodiscard]] std::vector<CapabilityRow> capabilitiesOf(const Study& study, std::span<const VariantResult> results);
/// Whether a backend must give that key to reach a tier.
[[nodiscard]] bool isNeeded(Key key, Backend backend, int tier);

struct HardwareRow {
    std::string gpu;
    std::string arch;
    Value smCount;
    std::optional<Architecture> limits;
    std::vector<std::string> ncuVersions;
    std::vector<VariantId> variants;
};

[[nodiscard]] std::vector<HardwareRow> hardwareOf(const Study& study, std::span<const VariantResult> results);

} // namespace assay::spill
