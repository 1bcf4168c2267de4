#include "analysis/trace/overview.h"

#include "analysis/core/text.h"
#include "analysis/trace/json/json_text.h"
#include "analysis/trace/timeline.h"

#include <fmt/format.h>

namespace assay::trace {

namespace {

/// Below this share of the window, a loss is not worth a sentence.
constexpr double kNotablePercent = 1;
constexpr std::size_t kMostDeviceBars = 64;

double computingPercent(const Device& device)
{
    const Breakdown time = device.breakdown();
    return percentOf(time.computationNs, time.totalNs);
}

} // namespace

Verdict verdictOf(const TraceAnalysis& analysis)
{
    const std::string damage = analysis.isIncomplete() ? "Part of the file is lost, so totals are lower bounds. " : "";
    if (analysis.devices.empty()) {
        return {analysis.isIncomplete() ? "What could be read has no GPU work." : "This trace has no GPU work.",
                std::string(trimmed(damage))};
    }
    const Device& device = *std::ranges::min_element(analysis.devices, {}, computingPercent);
    const Breakdown time = device.breakdown();
    std::string name = deviceName(*analysis.trace, device.pid);
    name += analysis.devices.size() > 1 ? fmt::format(", the least used of {},", analysis.devices.size()) : "";

    std::string explanation = damage;
    const BreakdownPart& loss = *std::ranges::max_element(std::span(kBreakdownParts).subspan(1), {},
                                                          [&](const BreakdownPart& part) { return time.*part.timeNs; });
    if (const double percent = percentOf(time.*loss.timeNs, time.totalNs); percent >= kNotablePercent) {
        explanation += fmt::format("The largest loss is {}: {}, or {}. ", lowerCased(loss.name),
                                   formatDuration(time.*loss.timeNs), formatPercent(percent));
    }
    if (time.outsideWindowNs > 0) {
        explanation += fmt::format("The window spans the work whose launch was recorded; another {} ran outside it.",
                                   formatDuration(time.outsideWindowNs));
    }
    return {fmt::format("{} computed for {} of its {} window.", name, formatPercent(computingPercent(device)),
                        formatDuration(time.totalNs)),
            std::string(trimmed(explanation))};
}

KeyFigures keyFiguresOf(const TraceAnalysis& analysis)
{
    const std::string atLeast = analysis.isIncomplete() ? ", at least" : "";
    const GpuTotals& totals = analysis.totals;
    KeyFigures figures{
        .events = {"Events" + atLeast, formatCount(analysis.trace->events.size()),
                   "over " + formatDuration(analysis.trace->extent.length())},
        .kernels = {"Kernel time", "–", "no GPU work"},
        .busy = {"GPU busy", "–", "no GPU work"},
        .idle = {"GPU idle", "–", "no GPU work"},
    };
    std::int64_t peakBytes = 0;
    for (const MemoryPool& pool : analysis.memory) {
        const std::int64_t bytes = std::ranges::max(pool.allocations, {}, &Allocation::allocatedBytes).allocatedBytes;
        if (!pool.device.empty() && std::exchange(peakBytes, std::max(peakBytes, bytes)) < bytes) {
            figures.memory = {"Peak memory", formatBytes(static_cast<double>(bytes)), "allocated on " + pool.name()};
        }
    }
    if (analysis.devices.empty()) {
        return figures;
    }
    Breakdown sum;
    for (const Device& device : analysis.devices) {
        const Breakdown time = device.breakdown();
        sum.idleNs = saturatingAdd(sum.idleNs, time.idleNs);
        sum.totalNs = saturatingAdd(sum.totalNs, time.totalNs);
    }
    const bool isOne = analysis.devices.size() == 1;
    figures.kernels.label += atLeast;
    figures.kernels.value = formatDuration(totals.kernelTimeNs);
    figures.kernels.note = "in " + countOf(totals.kernelCount, "kernel");
    figures.busy.label += atLeast;
    figures.busy.value = formatDuration(totals.busyNs);
    figures.busy.note = isOne ? "in the whole trace" : "summed over " + countOf(analysis.devices.size(), "device");
    figures.idle.value = formatDuration(sum.idleNs);
    figures.idle.note =
        fmt::format("{} of the window{}", formatPercent(percentOf(sum.idleNs, sum.totalNs)), isOne ? "" : "s");
    if (analysis.isIncomplete()) {
        figures.idle.note = "may hide lost work";
    }
    return figures;
}

Figure breakdownFigure(const TraceAnalysis& analysis)
{
    Figure figure{
        .title = "GPU time", .categoryAxis = "Device", .valueAxis = "Share of the window (%)", .valueLimit = 100};
    for (const BreakdownPart& part : kBreakdownParts) {
        figure.series.push_back({std::string(part.name), part.colour});
    }
    if (analysis.devices.size() > kMostDeviceBars) {
        figure.title += fmt::format(", first {} of {}", kMostDeviceBars, countOf(analysis.devices.size(), "device"));
    }
    for (const Device& device : std::span(analysis.devices).first(std::min(analysis.devices.size(), kMostDeviceBars))) {
        const Breakdown time = device.breakdown();
        figure.slices.push_back(device.events[0]);
        figure.categories.push_back(deviceName(*analysis.trace, device.pid));
        for (std::size_t part = 0; part < kBreakdownParts.size(); ++part) {
            figure.series[part].values.push_back(percentOf(time.*kBreakdownParts[part].timeNs, time.totalNs));
        }
    }
    return figure;
}

Figure topKernelsFigure(const KernelGroups& groups, const KernelSummary& summary, std::size_t count)
{
    const TraceAnalysis& analysis = *groups.analysis;
    Figure figure{.title = "Top kernels",
                  .categoryAxis = "Kernel",
                  .valueAxis = "Share of kernel time (%)",
                  .series = {{"Computation", Series::Compute},
                             {"Communication", Series::Communication},
                             {"Copies", Series::Memory}}};
    const std::span top = std::span(*summary.rows).first(std::min(count, summary.rows->size()));
    const auto nameOf = [&](const KernelRow& row) { return groups.groups[row.group].name; };
    for (const KernelRow& row : top) {
        std::string label =
            (row.suspectCount > 0 ? "(suspect) " : "") + shortKernelName(analysis.trace->text(nameOf(row)));
        if (const std::string_view parent = groups.groups[row.group].parent;
            std::ranges::count(top, nameOf(row), nameOf) > 1) {
            label += fmt::format(" · {}", parent.empty() ? "unlinked" : parent);
        }
        figure.categories.push_back(std::move(label));
        figure.slices.push_back(row.longest);
        for (FigureSeries& series : figure.series) {
            const bool isOfSeries = analysis.tracks->series[row.longest] == series.colour;
            series.values.push_back(isOfSeries ? percentOf(row.stats.totalNs, summary.all.totalNs) : 0);
        }
    }
    std::erase_if(figure.series, [](const FigureSeries& series) {
        return std::ranges::all_of(series.values, [](double value) { return value == 0; });
    });
    return figure;
}

Details describeTrace(const TraceAnalysis& analysis)
{
    const Trace& trace = *analysis.trace;
    const Metadata& metadata = analysis.metadata;
    const std::string worldSize = metadata.worldSize ? fmt::format(" of {}", *metadata.worldSize) : "";
    const std::string backend = metadata.backend.empty() ? "" : fmt::format(" ({})", metadata.backend);
    DetailSection facts{
        "Capture",
        {{"Format", std::string(nameOf(trace.format))},
         {"Events", formatCount(trace.events.size())},
         {"Length", formatExact(trace.extent.length())},
         {"Size", countOf(trace.textBytes, "byte")},
         {"Rank", metadata.rank ? fmt::format("{}{}{}", *metadata.rank, worldSize, backend) : "not recorded"}}};
    for (const Device& device : analysis.devices) {
        const std::string model = metadata.modelOf(trace.text(device.pid));
        facts.details.push_back({deviceName(trace, device.pid), model.empty() ? "model not recorded" : model});
    }
    DetailSection keys{.title = "Metadata", .isBrief = true};
    for (const Property& property : trace.properties) {
        keys.details.push_back({std::string(trace.text(property.key)), textOf(trace.text(property.json))});
    }
    std::ranges::stable_partition(
        keys.details, [](const Detail& key) { return !key.value.starts_with('[') && !key.value.starts_with('{'); });
    return {.title = analysis.file.filename().string(),
            .subtitle = "Trace",
            .sections = {std::move(facts), std::move(keys)}};
}

} // namespace assay::trace
