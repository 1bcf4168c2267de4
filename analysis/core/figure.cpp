#include "analysis/core/figure.h"

#include "analysis/core/graph.h"
#include "analysis/core/text.h"

#include <fmt/format.h>

#include <cmath>

namespace assay {

namespace {

using FigurePtr = std::shared_ptr<const Figure>;

Table barTable(const FigurePtr& figure)
{
    Table table{.rowCount = figure->categories.size()};
    table.columns.push_back({{.name = figure->categoryAxis, .isTitle = true},
                             [figure](std::size_t row) { return Cell(figure->categories[row]); }});
    for (std::size_t index = 0; index < figure->series.size(); ++index) {
        const std::string& name = figure->series[index].name;
        table.columns.push_back({{.name = name, .label = name, .unit = figure->valueUnit, .isCost = true},
                                 [figure, index](std::size_t row) {
                                     const double value = figure->series[index].values[row];
                                     return std::isnan(value) ? Cell() : Cell(value);
                                 }});
    }
    return table;
}

/// Rows run through the curves in turn.
std::pair<const Curve&, const FigurePoint&> pointOfRow(const Figure& figure, std::size_t row)
{
    const Curve* curve = figure.curves.data();
    for (; row >= curve->points.size(); ++curve) {
        row -= curve->points.size();
    }
    return {*curve, curve->points[row]};
}

Table pointTable(const FigurePtr& figure)
{
    Table table;
    for (const Curve& curve : figure->curves) {
        table.rowCount += curve.points.size();
    }
    const auto add = [&](Heading heading, const std::function<Cell(const FigurePoint&)>& cellOf) {
        const auto hasValue = [&](const Curve& curve) { return !std::ranges::all_of(curve.points, isBlank, cellOf); };
        if (std::ranges::any_of(figure->curves, hasValue)) {
            table.columns.push_back({std::move(heading), [figure, cellOf](std::size_t row) {
                                         return cellOf(pointOfRow(*figure, row).second);
                                     }});
        }
    };
    const auto along = [](const FigureAxis& axis, std::string name) {
        return Heading{.name = std::move(name), .unit = axis.isWhole ? Unit::Count : Unit::Number};
    };
    const bool isForest = figure->kind == Figure::Kind::Forest;
    const FigureAxis& measured = isForest ? figure->x : figure->y;

    table.columns.push_back(
        {{.name = "Series"}, [figure](std::size_t row) { return textOrBlank(pointOfRow(*figure, row).first.name); }});
    if (isForest) {
        add({.name = figure->categoryAxis}, [figure](const FigurePoint& point) {
            const auto category = static_cast<std::size_t>(point.y.value_or(0));
            return category < figure->categories.size() ? textOrBlank(figure->categories[category]) : Cell();
        });
    }
    add(along(figure->x, figure->x.title), [](const FigurePoint& point) { return Cell(point.x); });
    add(along(figure->x, "Until"), [](const FigurePoint& point) { return numberOrBlank(point.until); });
    if (!isForest) {
        add(along(measured, measured.title), [](const FigurePoint& point) { return numberOrBlank(point.y); });
    }
    add(along(measured, "Low"),
        [](const FigurePoint& point) { return point.interval ? Cell(point.interval->first) : Cell(); });
    add(along(measured, "High"),
        [](const FigurePoint& point) { return point.interval ? Cell(point.interval->second) : Cell(); });
    add({.name = "Note", .isTitle = true}, [](const FigurePoint& point) { return textOrBlank(point.label); });
    return table;
}

} // namespace

Table tableOf(const Figure& figure)
{
    return tableOf(std::make_shared<const Figure>(figure));
}

Table tableOf(const FigurePtr& figure)
{
    if (figure->graph) {
        return tableOf(*figure->graph);
    }
    return figure->hasBars() ? barTable(figure) : pointTable(figure);
}

std::size_t idOfRow(const Figure& figure, std::size_t row)
{
    return figure.hasBars() ? row : pointOfRow(figure, row).second.id;
}

Figure durationHistogram(const Slices& slices, std::span<const SliceId> members, Series colour)
{
    constexpr Nanoseconds kMostBins = 40;

    Figure figure{.kind = Figure::Kind::Histogram,
                  .title = "Durations",
                  .categoryAxis = "Duration (µs)",
                  .valueAxis = "Calls",
                  .valueUnit = Unit::Count};
    std::vector<Nanoseconds> durationsNs(members.size());
    std::ranges::transform(members, durationsNs.begin(), [&](SliceId slice) { return slices.durationNs[slice]; });
    if (durationsNs.empty()) {
        return figure;
    }
    const auto [leastNs, greatestNs] = std::ranges::minmax(durationsNs);
    // Whole nanoseconds, so that no bin holds more possible values than its neighbour.
    const Nanoseconds widthNs = ((greatestNs - leastNs) / kMostBins) + 1;
    const auto binOf = [&, fromNs = leastNs](Nanoseconds ns) {
        return static_cast<std::size_t>((ns - fromNs) / widthNs);
    };

    std::vector<double> counts(binOf(greatestNs) + 1);
    figure.slices.resize(counts.size(), SliceId::None);
    for (std::size_t at = 0; at < members.size(); ++at) {
        if (const std::size_t bin = binOf(durationsNs[at]); ++counts[bin] == 1) {
            figure.slices[bin] = members[at];
        }
    }
    Nanoseconds edgeNs = leastNs;
    while (figure.categories.size() < counts.size()) {
        const Nanoseconds nextNs = saturatingAdd(edgeNs, widthNs);
        figure.categories.push_back(fmt::format("{} to {}", formatExact(edgeNs), formatExact(nextNs - 1)));
        edgeNs = nextNs;
    }
    figure.binRange = {inUs(leastNs), inUs(edgeNs)};
    figure.series.push_back({"Calls", colour, std::move(counts)});
    return figure;
}

} // namespace assay
