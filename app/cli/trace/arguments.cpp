#include "app/cli/trace/arguments.h"

#include "analysis/core/io/files.h"
#include "analysis/core/table_writer.h"
#include "analysis/core/text.h"
#include "analysis/core/workbook.h"
#include "analysis/trace/json/json_text.h"
#include "analysis/trace/open_trace.h"
#include "analysis/trace/steps/annotations.h"
#include "analysis/trace/steps/step_times.h"

#include <fmt/format.h>

namespace assay::cli {

using namespace trace;

namespace {

std::string checkTime(const std::string& text)
{
    return microsecondsToNs(text).value_or(-1) >= 0 ? "" : "expected microseconds, such as 1500 or 2.5";
}

std::string checkStep(const std::string& text)
{
    return toInteger(text) > 0 ? "" : "expected a step's number, from 1";
}

Result<ScopeSubject> rangeIn(const TraceAnalysis& analysis, const std::string& from, const std::string& to)
{
    const Interval extent = analysis.trace->extent;
    const Interval range{saturatingAdd(extent.startNs, microsecondsToNs(from).value_or(0)),
                         to.empty() ? kLatest : saturatingAdd(extent.startNs, microsecondsToNs(to).value_or(0))};
    if (range.clippedTo(extent).length() == 0) {
        return failure("empty_range", analysis.file,
                       fmt::format("The range holds no part of the trace, which runs from 0 to {} µs.",
                                   formatExact(extent.length(), kMicrosecond)));
    }
    return range;
}

Result<ScopeSubject> stepIn(const TraceAnalysis& analysis, std::size_t number)
{
    const std::vector<EventId> steps = findSteps(analysis);
    if (number > steps.size()) {
        return failure("no_step", analysis.file,
                       steps.empty() ? std::string(kStepsMissing)
                                     : fmt::format("The trace has only {}.", countOf(steps.size(), "step")));
    }
    return steps[number - 1];
}

} // namespace

std::vector<Option> TraceArguments::withScopeOptions(std::vector<Option> options)
{
    options.insert(options.end(),
                   {{"--from", "Only from this many µs after the start of the trace", &from, "US", {}, checkTime},
                    {"--to", "Only up to this many µs after the start of the trace", &to, "US", {}, checkTime},
                    {"--annotation",
                     "Only what the first annotation of this name launched",
                     &annotation,
                     "NAME",
                     {},
                     {},
                     {"--from", "--to"}},
                    {"--step",
                     "Only what this step launched, as numbered in the sheet `steps`",
                     &step,
                     "N",
                     {},
                     checkStep,
                     {"--from", "--to", "--annotation"}},
                    {"--phase",
                     "Only the inference steps of this phase",
                     &phase,
                     "",
                     {"prefill", "decode", "mixed"},
                     {},
                     {"--from", "--to", "--annotation", "--step"}}});
    return options;
}

std::vector<Option> TraceArguments::withAnalysisOptions(std::vector<Option> options)
{
    options = withScopeOptions(std::move(options));
    options.insert(
        options.end(),
        {{"--platform", "The peaks for the roofline, in place of those of the GPU that the trace names",
          &platform.front(), "NAME|FILE"},
         {"--platform2", "The same for the second trace", &platform.back(), "NAME|FILE"},
         {"--capture", "Traces of graphs being captured, which supply the operators of replays. Implies --inference",
          &capture.front(), "DIR"},
         {"--capture2", "The same for the second trace", &capture.back(), "DIR"},
         {"--models", "A file of operator models, read after those in the user's folder", &models, "FILE"},
         {"--recompute", "Tell apart what activation checkpointing ran again", &operators.recompute}});
    return options;
}

std::vector<Option> TraceArguments::withSheetOptions(std::vector<Option> options)
{
    options = withAnalysisOptions(std::move(options));
    options.insert(
        options.end(),
        {{"--compare", "A second trace to compare with", &path.back(), "TRACE2"},
         {"--call-stacks", "Put Python frames in the call tree, and call stacks in unified_perf_summary",
          &operators.callStacks},
         {"--inference", "Group by module and number of kernels too. Implies --call-stacks", &operators.inference},
         {"--short-kernel", "A kernel is short below this many µs; 10 by default", &shortKernel, "US", {}, checkTime},
         {"--per-stream", "gpu_timeline: one timeline for each stream", &timeline.perStream},
         {"--all-events",
          "gpu_timeline: let the window span unlinked GPU events too",
          &timeline.spansAllEvents,
          "",
          {},
          {},
          {"--from", "--to", "--annotation", "--step", "--phase"}},
         {"--micro-idle", "gpu_timeline: split idle time at gaps of this many µs", &microIdle, "US", {}, checkTime}});
    return options;
}

Result<ScopeSubject> TraceArguments::subjectIn(const TraceAnalysis& analysis) const
{
    if (!annotation.empty()) {
        return findAnnotation(analysis, annotation);
    }
    if (!step.empty()) {
        return stepIn(analysis, static_cast<std::size_t>(toInteger(step).value_or(1)));
    }
    if (const auto* named = std::ranges::find(kPhases, phase, [](Phase each) { return nameOf(each); });
        named != kPhases.end()) {
        if (findSteps(analysis, *named).empty()) {
            return failure("no_step", analysis.file, fmt::format("No step is annotated as {}.", phase));
        }
        return *named;
    }
    return from.empty() && to.empty() ? ScopeSubject() : rangeIn(analysis, from, to);
}

std::vector<std::filesystem::path> TraceArguments::inputs() const
{
    return filesOfTraces({path[0], path[1]});
}

Result<> saveSheet(const Sheet& sheet, const std::string& output, const TraceArguments& arguments)
{
    const bool isWorkbook = lowerCased(output).ends_with(".xlsx");
    return (isWorkbook ? toWorkbook({&sheet, 1}) : toCsv(sheet.table)).and_then([&](std::string_view content) {
        return saveExport(output, content, arguments.inputs());
    });
}

} // namespace assay::cli
