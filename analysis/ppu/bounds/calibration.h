// Bounds that were measured on the device, never taken from a datasheet.
#pragma once

#include "analysis/ppu/evidence/examiner.h"

namespace assay::ppu {

enum class BoundKind : std::uint8_t { Compute, Bandwidth, LaunchMerge, RandomGather };
inline constexpr auto kBoundKindWords =
    std::to_array<std::string_view>({"compute", "bandwidth", "launch_merge", "random_gather"});

enum class Direction : std::uint8_t { HigherIsBetter, LowerIsBetter };
inline constexpr auto kDirectionWords = std::to_array<std::string_view>({"higher_is_better", "lower_is_better"});

struct Bound {
    std::string name;
    BoundKind kind = BoundKind::Compute;
    std::string unit;
    Direction direction = Direction::HigherIsBetter;
    std::size_t source = 0;
    std::string pointer;
    double value = 0; ///< read from the source
};

struct Calibration final : EvidenceOf<Kind::Calibration> {
    [[nodiscard]] Json body(const std::filesystem::path& folder) const override;

    std::vector<Descriptor> sources;
    std::vector<Bound> bounds;
};

/// From a spec, or again from a sealed calibration, which holds all that its spec did.
[[nodiscard]] std::shared_ptr<Calibration> calibrate(Examiner& examiner, const Document& spec);

} // namespace assay::ppu
