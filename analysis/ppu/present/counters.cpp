// Counters, comparisons and headroom: all of it device-global.
#include "analysis/ppu/present/parts.h"

#include <fmt/format.h>

namespace assay::ppu {

namespace {

constexpr std::array kColours{Series::Compute, Series::Communication, Series::Memory,
                              Series::Host,    Series::Stall,         Series::Sync};
constexpr std::size_t kMostCharts = 24;
constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();
constexpr auto kBoundLabels =
    std::to_array<std::string_view>({"Compute", "Bandwidth", "Launch merging", "Random gather"});

/// A chart for each packet and unit. A stream with unusable windows gets its own, as the hatching is its alone.
std::vector<Figure> chartsOf(const Counters& counters, std::optional<double> durationNs)
{
    std::map<std::tuple<std::size_t, std::string_view, std::string_view>, std::vector<const Stream*>> groups;
    for (const Stream* stream : counters.sorted()) {
        const bool isWhole = stream->usable.count == stream->samples.size();
        groups[{stream->packet, isWhole ? std::string_view() : stream->metric, stream->traits.unit}].push_back(stream);
    }
    std::vector<Figure> charts;
    for (const auto& [key, streams] : groups) {
        if (charts.size() < kMostCharts) {
            charts.push_back(counterChart(streams, durationNs));
        }
    }
    return charts;
}

Table streamTable(const Counters& counters)
{
    struct Row {
        Stream stream; ///< without its samples
        std::size_t count;
    };
    std::vector<Row> rows;
    for (const Stream* stream : counters.sorted()) {
        rows.push_back({{stream->packet, stream->metric, {}, stream->traits, stream->usable}, stream->samples.size()});
    }
    TableBuilder table(std::move(rows));
    const auto addValue = [&](const char* name, const char* label, double Usable::* value) {
        table.add({.name = name, .label = label, .unit = Unit::Number, .blankMeans = "No window is usable"},
                  [value](const Row& row) { return row.stream.mean() ? Cell(row.stream.usable.*value) : Cell(); });
    };
    table.add({"packet_index", "Packet", Unit::Count}, [](const Row& row) { return countCell(row.stream.packet); });
    table.add({"metric_name", "Metric", Unit::Text, true}, [](const Row& row) { return row.stream.metric; });
    table.add({"unit", "Unit"}, [](const Row& row) { return row.stream.traits.unit; });
    addValue("time_weighted_mean", "Mean", &Usable::mean);
    addValue("min", "Min", &Usable::least);
    addValue("max", "Max", &Usable::greatest);
    table.add({"valid_sample_count", "Usable", Unit::Count},
              [](const Row& row) { return countCell(row.stream.usable.count); });
    table.add({"sample_count", "Windows", Unit::Count}, [](const Row& row) { return countCell(row.count); });
    return table.finish();
}

Table sampleTable(const Counters& source)
{
    const auto counters = std::make_shared<const Counters>(source);
    TableBuilder table(pmRowsOf(*counters));
    table.add({"packet_index", "Packet", Unit::Count}, [counters](PmRow row) { return countCell(row.stream->packet); });
    table.add({"metric_name", "Metric", Unit::Text, true},
              [](PmRow row) { return std::string_view(row.stream->metric); });
    table.add({"window_start_ns", "Start (ns)", Unit::Count}, [](PmRow row) { return row.sample().window.startNs; });
    table.add({"window_end_ns", "End (ns)", Unit::Count}, [](PmRow row) { return row.sample().window.endNs; });
    table.add({"metric_value", "As reported", Unit::Number}, [](PmRow row) { return row.sample().value; });
    table.add({"validity", "Validity"}, [](PmRow row) { return meaningOf(row.sample().validity); });
    return table.finish();
}

Table launchTable(const AcuLaunch& launch)
{
    using Column = std::pair<std::string, std::string>;
    TableBuilder table(launch.columns);
    table.add({"column", "Column", Unit::Text, true}, &Column::first);
    table.add({"value", "Value"}, &Column::second);
    return table.finish();
}

Table deltaTable(std::vector<Delta> deltas)
{
    TableBuilder table(std::move(deltas));
    const std::string unknown = "No window is usable";
    table.add({"name", "Value", Unit::Text, true}, &Delta::name);
    table.add({"unit", "Unit"}, &Delta::unit);
    table.add({.name = "incumbent", .label = "Incumbent", .unit = Unit::Number, .blankMeans = unknown},
              [](const Delta& row) { return numberOrBlank(row.incumbent); });
    table.add({.name = "candidate", .label = "Candidate", .unit = Unit::Number, .blankMeans = unknown},
              [](const Delta& row) { return numberOrBlank(row.candidate); });
    table.add({.name = "change_pct",
               .label = "Change",
               .unit = Unit::Percent,
               .blankMeans = "A mean is unknown, or the incumbent is 0"},
              [](const Delta& row) { return row.relative() ? Cell(row.relative().value_or(0) * 100) : Cell(); });
    return table.finish();
}

Statement statementOf(const Delta& delta)
{
    if (!delta.incumbent || !delta.candidate) {
        return {Reach::DeviceGlobal, delta.name + " cannot be compared, as a side has no usable window."};
    }
    return {Reach::DeviceGlobal,
            fmt::format("{} goes from {} to {}.", delta.name, valueText(*delta.incumbent, delta.unit),
                        valueText(*delta.candidate, delta.unit))};
}

} // namespace

Statement statementOf(const Stream& stream)
{
    const Usable& usable = stream.usable;
    const std::string_view unit = stream.traits.unit;
    if (usable.count == 0) {
        return {Reach::DeviceGlobal,
                fmt::format("{} is unknown: {}.", stream.key(), meaningOf(stream.samples.front().validity))};
    }
    return {Reach::DeviceGlobal,
            fmt::format("{} averages {} ({} to {}) over {} of {}.", stream.key(), valueText(usable.mean, unit),
                        valueText(usable.least, "unitless"), valueText(usable.greatest, unit),
                        formatCount(usable.count), countOf(stream.samples.size(), "window"))};
}

Figure counterChart(std::span<const Stream* const> streams, std::optional<double> durationNs)
{
    const Stream& first = *streams.front();
    Figure chart{.kind = Figure::Kind::Curves,
                 .title = fmt::format("Packet {}, {} (device-global)", first.packet,
                                      streams.size() == 1 ? first.metric : "in " + std::string(first.traits.unit)),
                 .x = {.title = "Time from the kernel's start (µs)", .from = 0},
                 .y = {.title = std::string(first.traits.unit), .from = 0}};
    double endUs = 0;
    for (const Stream* stream : streams) {
        Curve& curve = chart.curves.emplace_back(
            Curve{stream->metric, kColours[chart.curves.size() % kColours.size()], Curve::Style::Steps});
        for (const Sample& sample : stream->samplesByTime()) {
            const FigureSpan window{inUs(sample.window.startNs), inUs(sample.window.endNs),
                                    std::string(sample.isUsable() ? "" : meaningOf(sample.validity))};
            curve.points.push_back(
                {window.from, sample.isUsable() ? std::optional(sample.value) : std::nullopt, window.to});
            endUs = std::max(endUs, window.to);
            if (!chart.spans.empty() && chart.spans.back().to == window.from &&
                chart.spans.back().label == window.label) {
                chart.spans.back().to = window.to;
            } else if (!sample.isUsable()) {
                chart.spans.push_back(window);
            }
        }
    }
    chart.x.to = std::max(endUs, durationNs.value_or(0) / kMicrosecond);
    if (chart.x.to > endUs) {
        chart.spans.push_back({endUs, *chart.x.to, "not sampled"});
    }
    return chart;
}

Presentation presentCounters(const Counters* counters, const AcuLaunch* launch)
{
    Presentation shown{
        {launch != nullptr
             ? fmt::format("{} runs for {} on the whole device", launch->kernelName, durationText(launch->durationNs))
             : "Counters of the whole device",
         "Every figure is device-global. Each packet is a replay of its own, so packets are not simultaneous."}};
    if (launch != nullptr) {
        shown.figures = {
            {"Duration", durationText(launch->durationNs), "device " + std::to_string(launch->device)},
            {"Blocks", formatCount(launch->grid.count()), fmt::format("of {} threads", launch->block.count())},
            {"Blocks per CU", fmt::format("{:g}", launch->blocksPerCu), "on " + countOf(launch->cuCount, "CU")},
            {"Registers", formatCount(launch->registersPerThread),
             formatBytes(static_cast<double>(launch->sharedBytesPerBlock)) + " shared"}};
    }
    if (counters != nullptr) {
        Claim& means = shown.claims.emplace_back(Claim{"Means, weighted by time"});
        for (const Stream* stream : counters->sorted()) {
            if (means.statements.size() < kMostStatements) {
                means.statements.push_back(statementOf(*stream));
            }
        }
        shown.charts = chartsOf(*counters, launch != nullptr ? std::optional(launch->durationNs) : std::nullopt);
        shown.exhibits = {{"Streams", Reach::DeviceGlobal, streamTable(*counters)},
                          {"Samples", Reach::DeviceGlobal, sampleTable(*counters)}};
    }
    if (launch != nullptr) {
        shown.exhibits.insert(shown.exhibits.begin(), {"Launch", Reach::DeviceGlobal, launchTable(*launch)});
    }
    return shown;
}

Presentation presentComparison(const Comparison& comparison)
{
    const double speedup = comparison.speedup();
    const auto sideOf = [](const char* label, const Extraction& side) {
        return KeyFigure{label, durationText(side.launch.durationNs), side.identity.text("kernel_specialization")};
    };
    Presentation shown{{fmt::format("The candidate runs at {:.3f}× the incumbent's speed under ACU", speedup),
                        "Every figure is device-global. A benchmark without the profiler has the last word on speed."},
                       {sideOf("Incumbent", *comparison.incumbent),
                        sideOf("Candidate", *comparison.candidate),
                        {"Speed-up", fmt::format("{:.3f}×", speedup), "incumbent's duration over candidate's"}}};
    std::vector<Delta> deltas = comparison.launch;
    deltas.insert(deltas.end(), comparison.metrics.begin(), comparison.metrics.end());
    Claim& changes = shown.claims.emplace_back(Claim{"Incumbent against candidate"});
    Figure chart{.kind = Figure::Kind::Grouped,
                 .title = "Means in percent (device-global)",
                 .categoryAxis = "Stream",
                 .valueAxis = "Mean (%)",
                 .series = {{"Incumbent", Series::Other}, {"Candidate", Series::Compute}}};
    for (const Delta& delta : deltas) {
        if (changes.statements.size() < kMostStatements) {
            changes.statements.push_back(statementOf(delta));
        }
        if (delta.unit == "percent") {
            chart.categories.push_back(delta.name);
            chart.series[0].values.push_back(delta.incumbent.value_or(kUnknown));
            chart.series[1].values.push_back(delta.candidate.value_or(kUnknown));
        }
    }
    if (!chart.categories.empty()) {
        shown.charts.push_back(std::move(chart));
    }
    shown.exhibits.push_back({"Changes", Reach::DeviceGlobal, deltaTable(std::move(deltas))});
    return shown;
}

Presentation presentCalibration(const Calibration& calibration)
{
    Presentation shown{{countOf(calibration.bounds.size(), "measured bound"),
                        "They hold for this device, runtime, cache policy and clocks alone."}};
    Claim& bounds = shown.claims.emplace_back(Claim{"Bounds"});
    for (const Bound& bound : calibration.bounds) {
        bounds.statements.push_back(
            {Reach::DeviceGlobal, fmt::format("{} ({}) is {}; {} is better.", bound.name,
                                              wordOf(bound.kind, kBoundKindWords), valueText(bound.value, bound.unit),
                                              bound.direction == Direction::HigherIsBetter ? "higher" : "lower")});
    }
    return shown;
}

Presentation presentHeadroom(std::span<const std::shared_ptr<const Envelope>> envelopes)
{
    const Envelope& tightest = **std::ranges::min_element(envelopes, {}, &Envelope::headroomPercent);
    Presentation shown{
        {fmt::format("The least headroom that is known is {}, to {}", formatPercent(tightest.headroomPercent()),
                     tightest.limit.name),
         "Bounds are measured on this device. A kind that has none is unknown, which is not the same as no headroom."}};
    Claim& claim = shown.claims.emplace_back(Claim{"Headroom"});
    Figure& chart = shown.charts.emplace_back(Figure{.kind = Figure::Kind::Grouped,
                                                     .title = "Headroom to each measured bound (device-global)",
                                                     .categoryAxis = "Bound",
                                                     .valueAxis = "Headroom (%)",
                                                     .valueLimit = 100,
                                                     .series = {{"Headroom", Series::Memory}}});
    for (std::size_t kind = 0; kind < kBoundLabels.size(); ++kind) {
        const std::string label(kBoundLabels[kind]);
        const Envelope* least = nullptr;
        for (const auto& envelope : envelopes) {
            if (const Bound& limit = envelope->limit; limit.kind == static_cast<BoundKind>(kind)) {
                least =
                    least == nullptr || envelope->headroomPercent() < least->headroomPercent() ? envelope.get() : least;
                claim.statements.push_back(
                    {Reach::DeviceGlobal,
                     fmt::format("{} is {}, and {} is {}: {} of headroom.", envelope->reading.name,
                                 valueText(envelope->reading.value, limit.unit), limit.name,
                                 valueText(limit.value, limit.unit), formatPercent(envelope->headroomPercent()))});
                chart.categories.push_back(fmt::format("{}: {}", label, limit.name));
                chart.series[0].values.push_back(envelope->headroomPercent());
            }
        }
        shown.figures.push_back(
            least != nullptr ? KeyFigure{label, formatPercent(least->headroomPercent()), "to " + least->limit.name}
                             : KeyFigure{label, "–", "unknown: no envelope"});
        if (least == nullptr) {
            claim.statements.push_back(
                {Reach::DeviceGlobal, fmt::format("The headroom for {} is unknown.", lowerCased(label))});
            chart.categories.push_back(label);
            chart.series[0].values.push_back(kUnknown);
        }
    }
    return shown;
}

} // namespace assay::ppu
