// Two variants that differ in one factor: K006 for any pair, K007 for a rewrite to descriptors, K009 for CTAs.
#pragma once

#include "analysis/spill/study/variants.h"

namespace assay::spill {

enum class PairStatus : std::uint8_t { NotAdmitted, Confounded, NoContrast, Ok };
constexpr auto wordsOf(PairStatus /*tag*/)
{
    return wordList("not_admitted", "confounded", "no_contrast", "ok");
}

/// K006: whether a change in registers matters. Allocated registers can exceed live ones, so they never stand alone.
enum class Pressure : std::uint8_t { Unknown, SpillsOnly, NoChange, AllocationOnly, Weak, Supported };
constexpr auto wordsOf(Pressure /*tag*/)
{
    return wordList("unknown", "spills_only", "no_change", "allocation_only", "weak", "supported");
}

enum class Rewrite : std::uint8_t { Unverified, HelpsBySpills, Helps, Hurts, Neutral, Inconclusive };
constexpr auto wordsOf(Rewrite /*tag*/)
{
    return wordList("unverified", "helps_by_spills", "helps", "hurts", "neutral", "inconclusive");
}

/// None of these says that two-CTA MMA ran: no metric for that is confirmed.
enum class CtaEffect : std::uint8_t { NotApplied, ResourcesChanged, ThroughputOnly, NoEffect, Inconclusive };
constexpr auto wordsOf(CtaEffect /*tag*/)
{
    return wordList("not_applied", "resources_changed", "throughput_only", "no_effect", "inconclusive");
}

enum class PairAdvisory : std::uint8_t { NumericDefaultsDiffer, SpillsChanged, RewriteReversed };
constexpr auto wordsOf(PairAdvisory /*tag*/)
{
    return wordList("numeric_defaults_differ", "spills_changed", "rewrite_reversed");
}

/// All but the first two are there only if the status is `Ok`. Differences are b less a.
struct PairResult {
    PairStatus status = PairStatus::NotAdmitted;
    std::vector<std::string> confounders;
    Value regs;
    Value spills;
    std::optional<SpillAmounts::Source> spillSource;
    Value occupancy;
    std::optional<Ratio> ratio;
    std::optional<Speed> speed;
    std::optional<Pressure> pressure;
    Value pressureIndex;
    std::optional<Rewrite> rewrite;
    std::optional<CtaEffect> ctas;
    std::optional<PairAdvisory> advisory;

    [[nodiscard]] bool changesTime() const { return speed == Speed::Slower || speed == Speed::Faster; }
    [[nodiscard]] bool changesResources() const { return isChange(regs) || isChange(spills); }
};

[[nodiscard]] PairResult analysePair(const Study& study, std::span<const VariantResult> results, const Pair& pair);

enum class Generality : std::uint8_t { Mixed, General, NotShown };
constexpr auto wordsOf(Generality /*tag*/)
{
    return wordList("mixed", "general", "not_shown");
}

/// K007 over all the rewrites on one backend.
struct RewriteSummary {
    Backend backend = Backend::Cuda;
    Generality verdict = Generality::NotShown;
    std::vector<std::size_t> helping; ///< pairs
    std::vector<std::size_t> hurting;
};

[[nodiscard]] std::vector<RewriteSummary> summariseRewrites(const Study& study, std::span<const PairResult> pairs);

} // namespace assay::spill
