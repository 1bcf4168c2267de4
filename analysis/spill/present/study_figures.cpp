#include "analysis/spill/present/study_figures.h"

#include "analysis/spill/present/study_prose.h"

#include <fmt/format.h>

namespace assay::spill {

namespace {

constexpr std::size_t kMostLabelledPoints = 16;
constexpr std::size_t kMostBars = 40;
/// Knobs that span this factor or more usually double from point to point.
constexpr double kWideSpan = 8;

FigureAxis knobAxis(const Sweep& sweep, const SweepResult& result)
{
    FigureAxis axis{.title = sweep.knob, .isReversed = result.isDescending};
    if (!result.points.empty() && result.points.size() <= kMostLabelledPoints) {
        std::ranges::transform(result.points, std::back_inserter(axis.ticks), &SweepPoint::knob);
        const auto [least, greatest] = std::ranges::minmax(axis.ticks);
        const bool isEven = result.points.size() > 2 && axis.ticks[1] - axis.ticks[0] == axis.ticks[2] - axis.ticks[1];
        axis.isLog = least > 0 && greatest >= kWideSpan * least && !isEven;
    }
    return axis;
}

void markTimes(Figure& figure, const StudyAnalysis& analysis, const SweepResult& result)
{
    std::vector<FigurePoint>& points = figure.curves.front().points;
    for (FigurePoint& point : points) {
        if (const Samples* samples = analysis.variants[point.id].goodSamples()) {
            point.interval = samples->interval;
        }
    }
    if (result.best) {
        points[*result.best].isRinged = true;
        figure.markers.push_back({points[*result.best].x, "fastest"});
    }
    for (const Cliff& cliff : result.cliffs) {
        const auto [from, to] = std::minmax(points[cliff.point - 1].x, points[cliff.point].x);
        figure.spans.push_back({from, to, "Cliff: at least 10% slower", false});
    }
}

/// `partsOf` gives the spills and the whole; nothing if the variant lacks them.
StudyFigure sharesFigure(const StudyAnalysis& analysis, std::string name, std::string title, std::string axis,
                         const std::function<std::pair<Value, Value>(const Measures&)>& partsOf)
{
    StudyFigure shares{std::move(name)};
    const auto wholeOf = [&](VariantId id) { return partsOf(analysis.variants[id].measures).second; };
    for (VariantId id = 0; id < analysis.variants.size(); ++id) {
        const auto [spills, whole] = partsOf(analysis.variants[id].measures);
        const auto kind = analysis.variants[id].localClass();
        if (kind && kind != LocalClass::Inconsistent && spills && isPositive(whole)) {
            shares.variants.push_back(id);
        }
    }
    if (shares.variants.size() > kMostBars) {
        std::ranges::stable_sort(shares.variants, std::greater(), wholeOf);
        shares.variants.resize(kMostBars);
        title += fmt::format(": the {} largest", kMostBars);
    }
    Figure& figure = shares.figure;
    figure = {.title = std::move(title),
              .categoryAxis = "Variant",
              .valueAxis = std::move(axis),
              .valueUnit = Unit::Count,
              .series = {{"Spills", Series::Stall}, {"Arrays and calls", Series::Compute}}};
    for (const VariantId id : shares.variants) {
        const auto [spills, whole] = partsOf(analysis.variants[id].measures);
        figure.categories.push_back(analysis.study.variants[id].id);
        figure.series[0].values.push_back(spills.value_or(0));
        figure.series[1].values.push_back(std::max(0.0, minus(whole, spills).value_or(0)));
    }
    return shares;
}

} // namespace

bool showsAnything(const Figure& figure)
{
    const auto hasValue = [](const Curve& curve) {
        return std::ranges::any_of(curve.points, [](const FigurePoint& point) { return point.y.has_value(); });
    };
    return figure.hasBars() ? !figure.categories.empty() : std::ranges::any_of(figure.curves, hasValue);
}

std::array<StudyFigure, 4> sweepFigures(const StudyAnalysis& analysis, std::size_t sweep)
{
    const Sweep& own = analysis.study.sweeps[sweep];
    const SweepResult& result = analysis.sweeps[sweep];
    const auto figureOf = [&](std::string_view name, std::string title, FigureAxis y, Series colour,
                              const std::function<Value(const SweepPoint&, const VariantResult&)>& valueOf) {
        // A line through confounded points would suggest that the knob explains them.
        Curve curve{own.id, colour, result.shape ? Curve::Style::Line : Curve::Style::Points};
        StudyFigure made{fmt::format("sweep{}-{}", sweep + 1, name)};
        for (const SweepPoint& point : result.points) {
            const std::string note = noteOn(result, curve.points.size());
            curve.points.push_back(
                {.x = point.knob,
                 .y = valueOf(point, analysis.variants[point.variant]),
                 .id = point.variant,
                 .label = analysis.study.variants[point.variant].id + (note.empty() ? "" : ": " + note)});
            made.variants.push_back(point.variant);
        }
        made.figure = {.kind = Figure::Kind::Curves,
                       .title = std::move(title),
                       .x = knobAxis(own, result),
                       .y = std::move(y),
                       .curves = {std::move(curve)}};
        return made;
    };
    std::array figures{
        figureOf("regs", "Registers", {.title = "Per thread", .isWhole = true, .from = 0}, Series::Compute,
                 [](const SweepPoint&, const VariantResult& at) { return at.measures.regs; }),
        figureOf("spills", "Spills",
                 {.title = result.spillSource == SpillAmounts::Source::Requests ? "Requests" : "Bytes",
                  .isWhole = true,
                  .from = 0},
                 Series::Stall, [](const SweepPoint& point, const VariantResult&) { return point.spills; }),
        figureOf("occupancy", "Occupancy", {.title = "%", .from = 0, .to = 100}, Series::Memory,
                 [](const SweepPoint&, const VariantResult& at) { return at.measures.occupancyPercent; }),
        figureOf("time", "Time, with 95% intervals", {.title = "Median (µs)"}, Series::Communication,
                 [](const SweepPoint&, const VariantResult& at) {
                     return at.goodSamples() != nullptr ? at.goodSamples()->median : Value();
                 })};
    if (result.onset) {
        figures[1].figure.markers.push_back({result.points[*result.onset].knob, "onset"});
    }
    if (result.bestStatic) {
        figures[2].figure.curves.front().points[*result.bestStatic].isRinged = true;
        figures[2].figure.markers.push_back({result.points[*result.bestStatic].knob, "highest without spills"});
    }
    markTimes(figures[3].figure, analysis, result);
    return figures;
}

StudyFigure forestFigure(const StudyAnalysis& analysis)
{
    StudyFigure forest{"pairs",
                       {.kind = Figure::Kind::Forest,
                        .title = "Time against the baseline, with 95% intervals",
                        .categoryAxis = "Pair",
                        .x = {.title = "Ratio (below 1 is faster)", .isLog = true},
                        .curves = {{"Faster", Series::Memory, Curve::Style::Points},
                                   {"Slower", Series::Stall, Curve::Style::Points},
                                   {"Same or inconclusive", Series::Other, Curve::Style::Points}},
                        .markers = {{1}},
                        .spans = {{1 / kSameWithin, kSameWithin, "Within 2%", false}}}};
    Figure& figure = forest.figure;
    for (std::size_t at = 0; at < analysis.pairs.size(); ++at) {
        const PairResult& result = analysis.pairs[at];
        const Pair& pair = analysis.study.pairs[at];
        if (!result.ratio) {
            continue;
        }
        const std::size_t curve = result.changesTime() ? static_cast<std::size_t>(result.speed == Speed::Slower) : 2;
        figure.curves[curve].points.push_back({.x = result.ratio->estimate,
                                               .y = figure.categories.size(),
                                               .interval = {{result.ratio->low, result.ratio->high}},
                                               .id = at,
                                               .label = fmt::format("{}: {}", pair.id, wordOf(result.speed))});
        figure.categories.push_back(pair.id);
        forest.variants.insert(forest.variants.end(), {pair.a, pair.b});
    }
    return forest;
}

std::vector<StudyFigure> localFigures(const StudyAnalysis& analysis)
{
    std::vector<StudyFigure> figures{
        sharesFigure(
            analysis, "local-requests", "Local loads and stores that ran", "Requests",
            [](const Measures& measures) { return std::pair(measures.spillRequests, measures.localRequests); }),
        sharesFigure(analysis, "local-bytes", "Local loads and stores in the code",
                     "Bytes, each instruction counted once",
                     [](const Measures& measures) { return std::pair(measures.spillBytes, measures.sassBytes); })};
    std::erase_if(figures, [](const StudyFigure& each) { return !showsAnything(each.figure); });
    return figures;
}

std::vector<StudyFigure> figuresOf(const StudyAnalysis& analysis)
{
    std::vector<StudyFigure> figures;
    for (std::size_t sweep = 0; sweep < analysis.sweeps.size(); ++sweep) {
        for (StudyFigure& each : sweepFigures(analysis, sweep)) {
            each.figure.title = fmt::format(
                "{}{}: {}", analysis.study.sweeps[sweep].id,
                analysis.sweeps[sweep].shape ? "" : fmt::format(" ({})", wordOf(analysis.sweeps[sweep].verdict)),
                each.figure.title);
            figures.push_back(std::move(each));
        }
    }
    figures.push_back(forestFigure(analysis));
    std::ranges::move(localFigures(analysis), std::back_inserter(figures));
    std::erase_if(figures, [](const StudyFigure& each) { return !showsAnything(each.figure); });
    return figures;
}

} // namespace assay::spill
