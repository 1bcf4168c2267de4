#include "analysis/core/figure.h"

#include "analysis/core/text.h"

#include <fmt/format.h>

namespace assay {

Table tableOf(const Figure& figure)
{
    const auto shared = std::make_shared<const Figure>(figure);
    Table table{.rowCount = figure.categories.size()};
    table.columns.push_back({{.name = figure.categoryAxis, .isTitle = true},
                             [shared](std::size_t row) { return Cell(shared->categories[row]); }});
    for (std::size_t index = 0; index < figure.series.size(); ++index) {
        const std::string& name = figure.series[index].name;
        table.columns.push_back({{.name = name, .label = name, .unit = figure.valueUnit, .isCost = true},
                                 [shared, index](std::size_t row) { return Cell(shared->series[index].values[row]); }});
    }
    return table;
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
    figure.binRange = {static_cast<double>(leastNs) / kMicrosecond, static_cast<double>(edgeNs) / kMicrosecond};
    figure.series.push_back({"Calls", colour, std::move(counts)});
    return figure;
}

} // namespace assay
