#include "analysis/trace/ranks/pictures.h"

#include "analysis/core/text.h"
#include "analysis/trace/overview.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

namespace assay::trace::ranks {

namespace {

constexpr std::size_t kMostBars = 16;

struct Measure {
    std::string_view title;
    Series colour;
    int (*shareIn)(const Shares&);
};

constexpr auto kMeasures = std::to_array<Measure>({
    {"Exposed communication", Series::Communication, [](const Shares& shares) -> int { return shares.exposedComm; }},
    {"Computation", Series::Compute, [](const Shares& shares) -> int { return shares.compute; }},
    {"Idle time", Series::Stall, [](const Shares& shares) { return UINT16_MAX - shares.busy; }},
});

Interval partOf(Interval window, std::size_t column)
{
    const auto edgeNs = [&](std::size_t at) {
        return window.startNs + static_cast<Nanoseconds>(static_cast<long double>(window.length()) * at / kHeatColumns);
    };
    return {edgeNs(column), edgeNs(column + 1)};
}

/// In percent of the part of `time` that the rank's GPU was watched for; nothing if it was not.
std::optional<double> shareOf(const Rank& rank, Interval window, Interval time, const Measure& measure)
{
    const Interval seen = time.clippedTo(window);
    if (rank.profile.empty() || seen.length() == 0) {
        return std::nullopt;
    }
    const auto slotAt = [&](Nanoseconds timeNs) {
        return static_cast<double>(timeNs - window.startNs) * kProfileSlots / static_cast<double>(window.length());
    };
    const double from = slotAt(seen.startNs);
    const double to = slotAt(seen.endNs);
    double sum = 0;
    for (auto slot = static_cast<std::size_t>(from); slot < kProfileSlots && static_cast<double>(slot) < to; ++slot) {
        const auto start = static_cast<double>(slot);
        sum += measure.shareIn(rank.profile[slot]) * (std::min(to, start + 1) - std::max(from, start));
    }
    return to > from ? std::optional(100 * sum / UINT16_MAX / (to - from)) : std::nullopt;
}

} // namespace

Interval timeOfHeatColumn(const Cluster& cluster, std::size_t column)
{
    return partOf(cluster.window(), column);
}

Matrix heatMap(const ClusterPtr& cluster, HeatOf measure)
{
    const Measure& chosen = kMeasures.at(static_cast<std::size_t>(measure));
    const Interval window = cluster->window();
    Matrix matrix{.title = fmt::format("{} over time", chosen.title),
                  .rowAxis = "Rank",
                  .columnAxis = "Time",
                  .legend = {{CellState::Unknown, "", "Before or after its GPU work"}},
                  .heat = HeatScale{0, 100, "0%", "100%", chosen.colour}};
    for (const Rank& rank : cluster->ranks) {
        matrix.rows.push_back(fmt::to_string(rank.number));
    }
    for (std::size_t column = 0; column < kHeatColumns; ++column) {
        matrix.columns.push_back(formatDuration(partOf(window, column).startNs - window.startNs));
    }
    const auto percentAt = [cluster, window](MatrixIndex index, const Measure& wanted) {
        const Rank& rank = cluster->ranks[index.row];
        return shareOf(rank, cluster->windowOf(rank), partOf(window, index.column), wanted);
    };
    matrix.cell = [percentAt, &chosen](MatrixIndex index) {
        const std::optional<double> percent = percentAt(index, chosen);
        return MatrixCell{percent ? CellState::Heat : CellState::Unknown, "", percent.value_or(0)};
    };
    matrix.describe = [percentAt](MatrixIndex index) {
        std::vector<std::string> lines;
        for (const Measure& each : kMeasures) {
            if (const std::optional<double> percent = percentAt(index, each)) {
                lines.push_back(fmt::format("{}: {}", each.title, formatPercent(*percent)));
            }
        }
        return lines.empty() ? "No GPU work was recorded around this time." : fmt::format("{}", fmt::join(lines, "\n"));
    };
    return matrix;
}

RankBars breakdownBars(const Cluster& cluster)
{
    RankBars bars{
        {.title = "GPU time by rank", .categoryAxis = "Rank", .valueAxis = "Time (ms)", .valueUnit = Unit::Number},
        std::vector<std::size_t>(cluster.ranks.size())};
    std::iota(bars.ranks.begin(), bars.ranks.end(), 0);
    if (bars.ranks.size() > kMostBars) {
        std::ranges::stable_sort(bars.ranks, {},
                                 [&](std::size_t rank) { return cluster.ranks[rank].facts.time.exposedCommNs; });
        bars.ranks.erase(bars.ranks.begin() + (kMostBars / 2), bars.ranks.end() - (kMostBars / 2));
        bars.figure.title += fmt::format(": the {0} with least and {0} with most exposed communication", kMostBars / 2);
    }
    for (const BreakdownPart& part : kBreakdownParts) {
        FigureSeries& series = bars.figure.series.emplace_back(FigureSeries{std::string(part.name), part.colour});
        for (const std::size_t rank : bars.ranks) {
            series.values.push_back(static_cast<double>(cluster.ranks[rank].facts.time.*part.timeNs) / kMillisecond);
        }
    }
    for (const std::size_t rank : bars.ranks) {
        bars.figure.categories.push_back(fmt::format("Rank {}", cluster.ranks[rank].number));
    }
    return bars;
}

Figure bandwidthFigure(const Cluster& cluster)
{
    constexpr std::array kPatternNames{"All-reduce", "Reduce-scatter", "All-gather", "All-to-all"};
    constexpr std::array kColours{Series::Compute, Series::Communication, Series::Memory, Series::Stall,
                                  Series::Host,    Series::Sync,          Series::Other};
    using Samples = std::vector<std::pair<double, std::size_t>>;
    std::map<std::pair<Pattern, std::string_view>, std::map<double, Samples>> kinds;
    for (std::size_t index = 0; index < cluster.matches.size(); ++index) {
        const Match& match = cluster.matches[index];
        if (const Bandwidth bandwidth = bandwidthOf(cluster, match);
            bandwidth.bus && bandwidth.fullBytes && *bandwidth.fullBytes > 0) {
            const std::string_view size =
                cluster.signatures.text(cluster.firstOf(match).call.signature, CollectiveField::GroupSize);
            kinds[{match.pattern, size}][*bandwidth.fullBytes].emplace_back(*bandwidth.bus, index);
        }
    }
    Figure figure{.kind = Figure::Kind::Curves,
                  .title = "Bus bandwidth against message size",
                  .x = {.title = "Message size (MiB)", .isLog = true},
                  .y = {.title = "Bus bandwidth (GB/s)", .from = 0}};
    for (auto& [kind, sizes] : kinds) {
        Curve curve{fmt::format("{} of {}", kPatternNames.at(static_cast<std::size_t>(kind.first)), kind.second),
                    kColours.at(figure.curves.size() % kColours.size())};
        for (auto& [bytes, samples] : sizes) {
            std::ranges::sort(samples);
            const auto [median, match] = samples[(samples.size() - 1) / 2];
            curve.points.push_back(
                {.x = bytes / (1 << 20),
                 .y = median,
                 .interval = std::pair(samples.front().first, samples.back().first),
                 .id = match,
                 .label = fmt::format("{}, {}", formatBytes(bytes), countOf(samples.size(), "call"))});
        }
        figure.curves.push_back(std::move(curve));
    }
    return figure;
}

} // namespace assay::trace::ranks
