#include "analysis/spill/study/pairs.h"

#include "analysis/core/text.h"

#include <set>

namespace assay::spill {

namespace {

constexpr std::size_t kWorkloadsToGeneralise = 3;

struct Side {
    const Variant& variant;
    const VariantResult& result;
};

int signOf(Value value)
{
    return static_cast<int>(value.value_or(0) > 0) - static_cast<int>(value.value_or(0) < 0);
}

Pressure pressureOf(const PairResult& pair)
{
    if (!pair.regs) {
        return Pressure::Unknown;
    }
    if (!isChange(pair.regs)) {
        return isChange(pair.spills) ? Pressure::SpillsOnly : Pressure::NoChange;
    }
    const std::array corroborations{isChange(pair.spills), isChange(pair.occupancy), pair.changesTime()};
    const auto count = std::ranges::count(corroborations, true);
    return std::array{Pressure::AllocationOnly, Pressure::Weak, Pressure::Supported, Pressure::Supported}.at(
        static_cast<std::size_t>(count));
}

Rewrite rewriteOf(const PairResult& pair, Side a, Side b)
{
    if (a.result.numerics.verdict != Numerics::Pass || b.result.numerics.verdict != Numerics::Pass) {
        return Rewrite::Unverified;
    }
    switch (pair.speed.value_or(Speed::Refused)) {
    case Speed::Faster:
        return signOf(pair.spills) < 0 ? Rewrite::HelpsBySpills : Rewrite::Helps;
    case Speed::Slower:
        return Rewrite::Hurts;
    case Speed::Same:
        return Rewrite::Neutral;
    default:
        return Rewrite::Inconclusive;
    }
}

CtaEffect ctaEffectOf(const PairResult& pair, Side a, Side b)
{
    const auto isIgnored = [](Side side) {
        const Value cluster = side.result.evidence.metric(Key::Cluster);
        return cluster && cluster != toDouble(side.variant.knob("num_ctas"));
    };
    if (isIgnored(a) || isIgnored(b)) {
        return CtaEffect::NotApplied;
    }
    if (pair.changesResources()) {
        return CtaEffect::ResourcesChanged;
    }
    if (pair.changesTime()) {
        return CtaEffect::ThroughputOnly;
    }
    return pair.speed == Speed::Same ? CtaEffect::NoEffect : CtaEffect::Inconclusive;
}

void measureChange(PairResult& pair, const VariantResult& a, const VariantResult& b)
{
    pair.regs = minus(b.measures.regs, a.measures.regs);
    if (const Value change = minus(b.measures.occupancyPercent, a.measures.occupancyPercent)) {
        pair.occupancy = toHundredths(*change);
    }
    if (const std::optional<SpillAmounts> spills = spillAmountsOf(std::array{&a.measures, &b.measures})) {
        pair.spills = spills->amounts[1] - spills->amounts[0];
        pair.spillSource = spills->source;
    }
    const bool areTimed = a.goodSamples() != nullptr && b.goodSamples() != nullptr;
    pair.speed =
        areTimed ? pair.ratio.emplace(ratioOf(*a.goodSamples(), *b.goodSamples(), kPairZ)).speed() : Speed::Refused;
    pair.pressure = pressureOf(pair);
    pair.pressureIndex = signOf(pair.regs) + signOf(pair.spills) + static_cast<int>(pair.speed == Speed::Slower) -
                         static_cast<int>(pair.speed == Speed::Faster);
}

void judgeFactor(PairResult& pair, std::string_view factor, Side a, Side b)
{
    const Environment& environment = b.variant.environment;
    if (factor == "pointer_style") {
        if (a.variant.knob(factor) == "pointer" && b.variant.knob(factor) == "descriptor") {
            pair.rewrite = rewriteOf(pair, a, b);
        } else {
            pair.advisory = PairAdvisory::RewriteReversed;
        }
    } else if (factor == "num_ctas") {
        pair.ctas = ctaEffectOf(pair, a, b);
    } else if (factor == "backend" && !(environment.isOn(kApprox) && environment.isOn(kFtz))) {
        pair.advisory = PairAdvisory::NumericDefaultsDiffer;
    } else if (factor == "numeric" && isChange(pair.spills)) {
        pair.advisory = PairAdvisory::SpillsChanged;
    }
}

} // namespace

PairResult analysePair(const Study& study, std::span<const VariantResult> results, const Pair& pair)
{
    const Side a{study.variants[pair.a], results[pair.a]};
    const Side b{study.variants[pair.b], results[pair.b]};
    if (!a.result.isAdmitted() || !b.result.isAdmitted()) {
        return {PairStatus::NotAdmitted};
    }
    if (auto confounders = confoundersOf(std::array{&a.variant, &b.variant}, pair.factor); !confounders.empty()) {
        return {PairStatus::Confounded, std::move(confounders)};
    }
    if (!differIn(a.variant, b.variant, pair.factor)) {
        return {PairStatus::NoContrast};
    }
    PairResult result{PairStatus::Ok};
    measureChange(result, a.result, b.result);
    judgeFactor(result, pair.factor, a, b);
    return result;
}

std::vector<RewriteSummary> summariseRewrites(const Study& study, std::span<const PairResult> pairs)
{
    std::map<Backend, RewriteSummary> summaries;
    std::map<Backend, std::set<std::string_view>> helpedWorkloads;
    for (std::size_t at = 0; at < pairs.size(); ++at) {
        const Variant& baseline = study.variants[study.pairs[at].a];
        if (!pairs[at].rewrite) {
            continue;
        }
        RewriteSummary& summary =
            summaries.try_emplace(baseline.backend, RewriteSummary{baseline.backend}).first->second;
        if (pairs[at].rewrite == Rewrite::Hurts) {
            summary.hurting.push_back(at);
        } else if (pairs[at].rewrite == Rewrite::Helps || pairs[at].rewrite == Rewrite::HelpsBySpills) {
            summary.helping.push_back(at);
            helpedWorkloads[baseline.backend].insert(baseline.workload);
        }
    }
    std::vector<RewriteSummary> all;
    for (auto& [backend, summary] : summaries) {
        if (!summary.helping.empty() && !summary.hurting.empty()) {
            summary.verdict = Generality::Mixed;
        } else if (helpedWorkloads[backend].size() >= kWorkloadsToGeneralise) {
            summary.verdict = Generality::General;
        }
        all.push_back(std::move(summary));
    }
    return all;
}

} // namespace assay::spill
