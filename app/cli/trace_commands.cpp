#include "analysis/core/io/files.h"
#include "analysis/core/table_writer.h"
#include "analysis/core/text.h"
#include "analysis/trace/gpu/gpu_timeline.h"
#include "analysis/trace/gpu/idle_gaps.h"
#include "analysis/trace/json/json_text.h"
#include "analysis/trace/open_trace.h"
#include "analysis/trace/overview.h"
#include "analysis/trace/timeline.h"
#include "app/cli/command.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::cli {

namespace {

using namespace trace;

constexpr auto kTraceHelp = "Kineto or Chrome trace JSON: plain, gzip or zstd. - is standard input";

/// Opens the trace, answers, and only then writes the cache.
ExitStatus withTrace(const std::string& path, const CommonOptions& common, Output& output,
                     const std::function<ExitStatus(const OpenedTrace&)>& answer)
{
    const Result<OpenedTrace> opened =
        openTrace(path, common.noCache ? std::nullopt : std::optional(Cache::ofUser()), output.progress());
    if (!opened) {
        return output.reject(opened.error());
    }
    for (const Diagnostic& remark : opened->analysis->remarks) {
        output.remark(remark);
    }
    const ExitStatus status = answer(*opened);
    if (opened->writeCache) {
        opened->writeCache({});
    }
    return status;
}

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
    return {{"events", trace.events.size()},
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

Command summaryCommand()
{
    const auto path = std::make_shared<std::string>();
    return {"summary",
            "Load totals, notices and the GPU time breakdown",
            {{"TRACE", kTraceHelp, path.get()}},
            [path](const CommonOptions& common, Output& output) {
                return withTrace(*path, common, output, [&](const OpenedTrace& opened) {
                    return output.finish(opened.analysis->notices, summaryFields(opened),
                                         summaryText(*opened.analysis));
                });
            }};
}

struct TableArguments {
    std::string path;
    std::string sheet;
    std::string output;
    std::string from;
    std::string to;
    std::string annotation;
    std::string microIdle;
    GpuTimelineOptions timeline;
};

std::string checkTime(const std::string& text)
{
    return microsecondsToNs(text).value_or(-1) >= 0 ? "" : "expected microseconds, such as 1500 or 2.5";
}

Result<Scope> scopeOf(const TraceAnalysis& analysis, const TableArguments& arguments)
{
    if (!arguments.annotation.empty()) {
        return findAnnotation(analysis, arguments.annotation).map([&](EventId slice) {
            return Scope(analysis, slice);
        });
    }
    if (arguments.from.empty() && arguments.to.empty()) {
        return Scope(analysis);
    }
    const Interval extent = analysis.trace->extent;
    const Interval range{
        saturatingAdd(extent.startNs, microsecondsToNs(arguments.from).value_or(0)),
        arguments.to.empty() ? kLatest : saturatingAdd(extent.startNs, microsecondsToNs(arguments.to).value_or(0))};
    if (range.clippedTo(extent).length() == 0) {
        return failure("empty_range", analysis.file,
                       fmt::format("The range holds no part of the trace, which runs from 0 to {} µs.",
                                   formatExact(extent.length(), kMicrosecond)));
    }
    return Scope(analysis, range);
}

Table sheetOf(const AnalysisPtr& analysis, const Scope& scope, const TableArguments& arguments, Output& output)
{
    if (arguments.sheet == "kernel_summary") {
        return summarizeKernels(groupKernels(analysis), scope).table;
    }
    if (arguments.sheet == "idle_gaps") {
        const IdleGaps gaps = findIdleGaps(analysis, scope);
        if (gaps.count > kListedGaps) {
            output.remark({"idle_gaps", Severity::Note, describe(gaps) + ".", analysis->file.string()});
        }
        return gaps.table;
    }
    GpuTimelineOptions options = arguments.timeline;
    options.microIdleNs = microsecondsToNs(arguments.microIdle);
    return gpuTimelineTable(analysis, scope, options);
}

ExitStatus printTable(const AnalysisPtr& analysis, const TableArguments& arguments, Output& output)
{
    const Result<Scope> scope = scopeOf(*analysis, arguments);
    if (!scope) {
        return output.reject(scope.error());
    }
    const Table table = sheetOf(analysis, *scope, arguments, output);
    if (!arguments.output.empty()) {
        if (const Result<> saved = saveExport(arguments.output, toCsv(table), {arguments.path}); !saved) {
            return output.reject(saved.error());
        }
    }
    return output.finish(analysis->notices,
                         output.isJson() ? Json{{"sheet", arguments.sheet}, {"rows", toJson(table)}} : Json::object(),
                         arguments.output.empty() ? toCsv(table) : "");
}

Command tableCommand()
{
    const auto arguments = std::make_shared<TableArguments>();
    return {"table",
            "One sheet as CSV",
            {{"TRACE", kTraceHelp, &arguments->path},
             {"SHEET", "The sheet to print", &arguments->sheet, "", {"gpu_timeline", "kernel_summary", "idle_gaps"}},
             {"-o,--output", "Write the CSV to this file", &arguments->output, "FILE"},
             {"--from", "Only from this many µs after the start of the trace", &arguments->from, "US", {}, checkTime},
             {"--to", "Only up to this many µs after the start of the trace", &arguments->to, "US", {}, checkTime},
             {"--annotation",
              "Only what the first annotation of this name launched",
              &arguments->annotation,
              "NAME",
              {},
              {},
              {"--from", "--to"}},
             {"--per-stream", "gpu_timeline: one timeline for each stream", &arguments->timeline.perStream},
             {"--all-events",
              "gpu_timeline: let the window span unlinked GPU events too",
              &arguments->timeline.spansAllEvents,
              "",
              {},
              {},
              {"--from", "--to", "--annotation"}},
             {"--micro-idle",
              "gpu_timeline: split idle time at gaps of this many µs",
              &arguments->microIdle,
              "US",
              {},
              checkTime}},
            [arguments](const CommonOptions& common, Output& output) {
                const GpuTimelineOptions& timeline = arguments->timeline;
                if (arguments->sheet != "gpu_timeline" &&
                    (timeline.perStream || timeline.spansAllEvents || !arguments->microIdle.empty())) {
                    output.remark({"usage", Severity::Error,
                                   "--per-stream, --all-events and --micro-idle apply only to gpu_timeline."});
                    return ExitStatus::WrongUsage;
                }
                return withTrace(arguments->path, common, output, [&](const OpenedTrace& opened) {
                    return printTable(opened.analysis, *arguments, output);
                });
            }};
}

} // namespace

CommandGroup traceCommands()
{
    return {"trace", "GPU traces", {summaryCommand(), tableCommand()}};
}

} // namespace assay::cli
