#include "analysis/spill/study/analysis.h"

#include <fmt/format.h>

#include <set>

namespace assay::spill {

namespace {

/// Whether a sweep or a pair bears a hypothesis out; nothing if it does not test it.
using Test = std::function<std::optional<bool>(std::size_t index)>;

/// For the hypotheses that one example supports.
template <typename Subject>
Reasoned<Support> byExample(const std::vector<Subject>& subjects, std::string_view needed, const Test& test)
{
    std::vector<std::string_view> tested;
    std::vector<std::string_view> examples;
    for (std::size_t at = 0; at < subjects.size(); ++at) {
        if (const std::optional<bool> outcome = test(at)) {
            (*outcome ? examples : tested).push_back(subjects[at].id);
        }
    }
    if (!examples.empty()) {
        return {Support::Supported, fmt::format("Shown by {}.", fmt::join(examples, ", "))};
    }
    if (!tested.empty()) {
        return {Support::NotSupported, fmt::format("Not seen in {}.", fmt::join(tested, ", "))};
    }
    return {Support::Untested, fmt::format("It needs {}.", needed)};
}

Reasoned<Support> testBackends(const StudyAnalysis& analysis)
{
    return byExample(analysis.study.pairs, "a backend pair with good timings", [&](std::size_t at) {
        const PairResult& pair = analysis.pairs[at];
        return analysis.study.pairs[at].factor == "backend" && pair.ratio
                   ? std::optional(pair.changesResources() && pair.changesTime())
                   : std::nullopt;
    });
}

Reasoned<Support> testHint(const StudyAnalysis& analysis)
{
    return byExample(analysis.study.sweeps, "a sweep of occupancy with good timings", [&](std::size_t at) {
        const std::vector<SweepPoint>& points = analysis.sweeps[at].points;
        const bool varies =
            std::ranges::adjacent_find(points, std::not_equal_to(), &SweepPoint::spills) != points.end();
        return analysis.study.sweeps[at].knob == "occupancy" && analysis.sweeps[at].best
                   ? std::optional(varies && std::ranges::any_of(points, &SweepPoint::isSlowerThanBest))
                   : std::nullopt;
    });
}

Reasoned<Support> testRewrite(const StudyAnalysis& analysis)
{
    const Study& study = analysis.study;
    return byExample(study.pairs, "a pointer_style pair on Tile, with registers and spills", [&](std::size_t at) {
        const PairResult& pair = analysis.pairs[at];
        return pair.rewrite && study.variants[study.pairs[at].a].backend == Backend::Tile && pair.regs && pair.spills
                   ? std::optional(*pair.spills < 0 && *pair.regs <= 0)
                   : std::nullopt;
    });
}

/// The backend pairs on the workloads of such motifs, by whether they spill more on Tile.
std::array<std::vector<std::string_view>, 2> pairsOn(const StudyAnalysis& analysis, const std::set<MotifKind>& kinds)
{
    const Study& study = analysis.study;
    std::set<std::string_view> workloads;
    for (const Motif& motif : study.motifs) {
        if (kinds.contains(motif.kind)) {
            workloads.insert(study.variants[motif.variant].workload);
        }
    }
    std::array<std::vector<std::string_view>, 2> ids;
    for (std::size_t at = 0; at < study.pairs.size(); ++at) {
        const Pair& pair = study.pairs[at];
        const Value change = analysis.pairs[at].spills;
        const int towardsTile = static_cast<int>(study.variants[pair.b].backend == Backend::Tile) -
                                static_cast<int>(study.variants[pair.a].backend == Backend::Tile);
        if (change && towardsTile != 0 && workloads.contains(study.variants[pair.a].workload)) {
            ids[*change * towardsTile > 0 ? 1 : 0].push_back(pair.id);
        }
    }
    return ids;
}

Reasoned<Support> testMotifs(const StudyAnalysis& analysis)
{
    const auto [gemmsNoWorse, gemmsWorse] = pairsOn(analysis, {MotifKind::Gemm});
    const auto [othersNoWorse, othersWorse] = pairsOn(analysis, {MotifKind::Norm, MotifKind::Reduction});
    if ((gemmsNoWorse.empty() && gemmsWorse.empty()) || (othersNoWorse.empty() && othersWorse.empty())) {
        return {Support::Untested, "It needs backend pairs with spills, on a gemm motif and on a norm or reduction."};
    }
    if (!gemmsWorse.empty()) {
        return {Support::NotSupported, fmt::format("Tile also spills more in {}.", fmt::join(gemmsWorse, ", "))};
    }
    if (!othersNoWorse.empty()) {
        return {Support::NotSupported, fmt::format("Tile spills no more in {}.", fmt::join(othersNoWorse, ", "))};
    }
    return {Support::Supported, fmt::format("Tile spills more in {}, and not in {}.", fmt::join(othersWorse, ", "),
                                            fmt::join(gemmsNoWorse, ", "))};
}

} // namespace

std::vector<Hypothesis> testHypotheses(const StudyAnalysis& analysis)
{
    return {{testBackends(analysis), "H1", "The backend changes registers or spills, and time with them"},
            {testHint(analysis), "H2", "The occupancy hint trades spills against time"},
            {testRewrite(analysis), "H3", "On Tile, descriptors lower spills without raising registers"},
            {testMotifs(analysis), "H4", "Norms and reductions spill more on Tile, and GEMMs do not"}};
}

} // namespace assay::spill
