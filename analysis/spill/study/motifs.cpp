#include "analysis/spill/study/analysis.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

namespace assay::spill {

namespace {

constexpr std::size_t kFewestWorkloads = 3;

/// Empty if it can be tested.
std::string obstacleTo(const StudyAnalysis& analysis, const Motif& motif)
{
    const SweepResult& sweep = analysis.sweeps[motif.sweep];
    const VariantResult& result = analysis.variants[motif.variant];
    if (!sweep.shape) {
        return fmt::format("Its sweep predicts nothing, as it is {}.", wordOf(sweep.verdict));
    }
    if (!result.isAdmitted()) {
        return "The operator is not admitted.";
    }
    if (!result.measures.spillRequests && !result.measures.spillBytes) {
        return "The operator's files do not say whether it spills.";
    }
    for (const std::string_view factor : {"backend", "gpu", "numeric"}) {
        if (differIn(analysis.study.variants[motif.variant], analysis.study.variants[sweep.points.front().variant],
                     factor)) {
            return fmt::format("The operator and the sweep differ in {}.", factor);
        }
    }
    const auto [least, greatest] = std::minmax(sweep.points.front().knob, sweep.points.back().knob);
    if (motif.at < least || motif.at > greatest) {
        return fmt::format("{} is outside the sweep, which runs from {} to {}.", textOf(motif.at), textOf(least),
                           textOf(greatest));
    }
    return {};
}

} // namespace

MotifResult testMotif(const StudyAnalysis& analysis, const Motif& motif)
{
    if (std::string obstacle = obstacleTo(analysis, motif); !obstacle.empty()) {
        return {{Prediction::Untestable, std::move(obstacle)}};
    }
    const std::vector<SweepPoint>& points = analysis.sweeps[motif.sweep].points;
    const auto nearest =
        std::ranges::min_element(points, {}, [&](const SweepPoint& point) { return std::abs(point.knob - motif.at); });
    const Measures& measures = analysis.variants[motif.variant].measures;
    const bool spills = isPositive(firstOf({measures.allSpillRequests(), measures.spillBytes}));
    const bool isPredicted = isPositive(nearest->spills);
    return {{spills == isPredicted ? Prediction::Confirmed : Prediction::Refuted,
             fmt::format("At {} the sweep {}, {} the operator {}.", textOf(nearest->knob),
                         isPredicted ? "spills" : "does not spill", spills == isPredicted ? "and" : "but",
                         spills ? "does" : "does not")},
            nearest - points.begin()};
}

Reasoned<MapState> judgeMotifMap(const StudyAnalysis& analysis)
{
    std::set<std::string_view> tested;
    for (std::size_t at = 0; at < analysis.motifs.size(); ++at) {
        const Motif& motif = analysis.study.motifs[at];
        const Prediction verdict = analysis.motifs[at].verdict;
        if (verdict == Prediction::Refuted && motif.explanation.empty()) {
            return {MapState::Incomplete, fmt::format("The refutation by {} has no explanation.", motif.id)};
        }
        if (verdict != Prediction::Untestable) {
            tested.insert(analysis.study.variants[motif.variant].workload);
        }
    }
    const auto countOf = [&](Prediction verdict) {
        return std::ranges::count(analysis.motifs, verdict, &MotifResult::verdict);
    };
    if (tested.size() < kFewestWorkloads) {
        return {MapState::Incomplete,
                fmt::format("It needs {} tested workloads, and has {}.", kFewestWorkloads, tested.size())};
    }
    if (countOf(Prediction::Confirmed) == 0) {
        return {MapState::Incomplete, "No operator confirms its sweep."};
    }
    if (countOf(Prediction::Refuted) == 0) {
        return {MapState::OneSided, "No operator refutes its sweep, so the limits of the map are not known."};
    }
    return {MapState::Complete, fmt::format("{} confirmed, and {} refuted with an explanation.",
                                            countOf(Prediction::Confirmed), countOf(Prediction::Refuted))};
}

} // namespace assay::spill
