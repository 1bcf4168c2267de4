// K003: what happens to a kernel as one knob raises the pressure on its registers.
#pragma once

#include "analysis/spill/study/variants.h"

namespace assay::spill {

enum class SweepVerdict : std::uint8_t { TooFew, Confounded, NoSpillData, NoEffect, NoSpill, AlwaysSpills, Onset };
constexpr auto wordsOf(SweepVerdict /*tag*/)
{
    return wordList("too_few", "confounded", "no_spill_data", "no_effect", "no_spill", "always_spills", "onset");
}

enum class Shape : std::uint8_t { Monotone, NonMonotone };
constexpr auto wordsOf(Shape /*tag*/)
{
    return wordList("monotone", "non_monotone");
}

enum class CliffCause : std::uint8_t { Unexplained, Spill, Occupancy, Both };
constexpr auto wordsOf(CliffCause /*tag*/)
{
    return wordList("unexplained", "spill", "occupancy", "both");
}

struct SweepPoint {
    VariantId variant = 0;
    double knob = 0;
    Value spills; ///< S
    bool isSlowerThanBest = false;
};

struct Cliff {
    std::size_t point = 0;
    CliffCause cause = CliffCause::Unexplained;
    Ratio ratio; ///< to the point before
};

/// Points are given by their index. All from `shape` on is there only for the last three verdicts.
struct SweepResult {
    SweepVerdict verdict = SweepVerdict::TooFew;
    bool isDescending = false;
    std::vector<SweepPoint> points; ///< the admitted variants, by rising pressure
    std::vector<std::string> confounders;
    std::optional<SpillAmounts::Source> spillSource;

    std::optional<Shape> shape;
    std::optional<std::size_t> onset;
    std::vector<Cliff> cliffs;
    std::optional<std::size_t> best;
    std::vector<std::size_t> ties;
    std::optional<std::size_t> bestStatic; ///< no claim of speed
    std::optional<PlaneFit> fit;           ///< of the median on S and occupancy; descriptive

    [[nodiscard]] Value knobAt(std::optional<std::size_t> point) const { return point ? points[*point].knob : Value(); }
};

[[nodiscard]] SweepResult analyseSweep(const Study& study, std::span<const VariantResult> results, const Sweep& sweep);

} // namespace assay::spill
