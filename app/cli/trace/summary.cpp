#include "analysis/core/text.h"
#include "analysis/trace/overview.h"
#include "analysis/trace/timeline.h"
#include "app/cli/trace/commands.h"
#include "app/cli/trace/session.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::cli {

using namespace trace;

namespace {

Json summaryFields(const OpenedTrace& opened)
{
    const TraceAnalysis& analysis = *opened.analysis;
    const Trace& trace = *analysis.trace;
    Json devices = Json::array();
    for (const Device& device : analysis.devices) {
        const Breakdown time = device.breakdown();
        devices.push_back({{"device", trace.text(device.pid)},
                           {"model", analysis.metadata.modelOf(trace.text(device.pid))},
                           {"computation_ns", time.computationNs},
                           {"exposed_comm_ns", time.exposedCommNs},
                           {"exposed_memcpy_ns", time.exposedMemcpyNs},
                           {"busy_ns", time.busyNs},
                           {"idle_ns", time.idleNs},
                           {"total_ns", time.totalNs},
                           {"total_comm_ns", time.totalCommNs},
                           {"total_memcpy_ns", time.totalMemcpyNs},
                           {"outside_window_ns", time.outsideWindowNs}});
    }
    return {{"format", nameOf(trace.format)},
            {"events", trace.events.size()},
            {"kernel_count", analysis.totals.kernelCount},
            {"kernel_time_ns", analysis.totals.kernelTimeNs},
            {"gpu_busy_ns", analysis.totals.busyNs},
            {"unlinked_count", analysis.totals.unlinkedCount},
            {"unlinked_time_ns", analysis.totals.unlinkedTimeNs},
            {"totals_are_lower_bounds", analysis.isIncomplete()},
            {"rank", analysis.metadata.rank ? Json(*analysis.metadata.rank) : Json()},
            {"base_time_ns", analysis.metadata.baseTimeNs},
            {"start_ns", trace.extent.startNs},
            {"end_ns", trace.extent.endNs},
            {"devices", devices},
            {"remarks", toJson(analysis.remarks)},
            {"from_cache", opened.isFromCache}};
}

std::string summaryText(const TraceAnalysis& analysis)
{
    const Verdict verdict = verdictOf(analysis);
    std::string text = fmt::format("{}\n{}{}\n", printable(verdict.headline), verdict.explanation,
                                   verdict.explanation.empty() ? "" : "\n");
    const auto addLine = [&](std::string_view label, std::string_view value, std::string_view note) {
        text += fmt::format("{:<24}{:>12}  {}\n", label, value, note);
    };
    const KeyFigures figures = keyFiguresOf(analysis);
    for (const KeyFigure& figure : {figures.events, figures.kernels, figures.busy, figures.idle}) {
        addLine(figure.label, figure.value, figure.note);
    }
    if (figures.memory) {
        addLine(figures.memory->label, figures.memory->value, figures.memory->note);
    }
    if (analysis.totals.unlinkedCount > 0) {
        addLine("Without a launch", formatDuration(analysis.totals.unlinkedTimeNs),
                "in " + countOf(analysis.totals.unlinkedCount, "GPU event"));
    }
    for (const Device& device : analysis.devices) {
        const Breakdown time = device.breakdown();
        const std::string model = analysis.metadata.modelOf(analysis.trace->text(device.pid));
        text += fmt::format("\n{}\n", printable(trimmed(deviceName(*analysis.trace, device.pid) + "  " + model)));
        for (const BreakdownPart& part : kBreakdownParts) {
            addLine(fmt::format("  {}", part.name), formatDuration(time.*part.timeNs),
                    fmt::format("{:>6}", formatPercent(percentOf(time.*part.timeNs, time.totalNs))));
        }
    }
    return text;
}

} // namespace

Command summaryCommand()
{
    const auto path = std::make_shared<std::string>();
    return {"summary",
            "Load totals, notices and the GPU time breakdown",
            {{"TRACE", kTraceHelp, path.get()}},
            [path](const CommonOptions& common, Output& output) {
                Session session(common, output);
                const Result<OpenedTrace> opened = session.open(*path);
                return opened ? session.finish(summaryFields(*opened), summaryText(*opened->analysis))
                              : output.reject(opened.error());
            }};
}

} // namespace assay::cli
