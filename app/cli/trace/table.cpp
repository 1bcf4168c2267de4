#include "analysis/core/table_writer.h"
#include "analysis/core/text.h"
#include "analysis/trace/gpu/idle_gaps.h"
#include "app/cli/trace/commands.h"
#include "app/cli/trace/session.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::cli {

using namespace trace;

namespace {

struct TableArguments : TraceArguments {
    std::string sheet;
    std::string output;
};

/// Empty if nothing is wrong.
std::string misuseOf(const TableArguments& arguments, const SheetKind& kind)
{
    const GpuTimelineOptions& timeline = arguments.timeline;
    if (kind.name != "gpu_timeline" &&
        (timeline.perStream || timeline.spansAllEvents || !arguments.microIdle.empty())) {
        return "--per-stream, --all-events and --micro-idle apply only to gpu_timeline.";
    }
    const bool compares = kind.needs == SheetKind::Needs::Comparison;
    if (arguments.path[1].empty()) {
        return compares ? fmt::format("{} needs a second trace: give --compare.", kind.name) : "";
    }
    return compares || kind.name == "unified_perf_summary"
               ? ""
               : "--compare applies only to unified_perf_summary, diff_stats and the compare_ sheets.";
}

ExitStatus printSheet(const TableArguments& arguments, const SheetKind& kind, const SheetSource& source,
                      Session& session, Output& output)
{
    const Sheet sheet{kind.name, kind.make(source)};
    const auto note = [&](const char* rule, std::string message) {
        output.remark({rule, Severity::Note, std::move(message), source.analysis->file.string()});
    };
    if (sheet.table.rowCount == 0 && !kind.ifEmpty.empty()) {
        note("empty_sheet", std::string(kind.ifEmpty));
    } else if (kind.name == "idle_gaps" && sheet.table.rowCount == kListedGaps) {
        note("idle_gaps", describe(findIdleGaps(source.analysis, source.scope)) + ".");
    }
    if (const Result<> saved = arguments.output.empty() ? Result<>() : saveSheet(sheet, arguments.output, arguments);
        !saved) {
        return output.reject(saved.error());
    }
    Json fields = contextFields(source);
    if (output.isJson()) {
        fields.update({{"sheet", kind.name}, {"rows", toJson(sheet.table)}});
    }
    return session.finish(fields, arguments.output.empty() && !output.isJson() ? toCsv(sheet.table) : "");
}

ExitStatus runTable(const TableArguments& arguments, const CommonOptions& common, Output& output)
{
    const Result<CatalogPtr> catalog = catalogFor(arguments);
    if (!catalog) {
        return output.reject(catalog.error());
    }
    const std::vector<SheetKind> kinds = sheetKinds(**catalog);
    const auto kind = std::ranges::find(kinds, lowerCased(arguments.sheet),
                                        [](const SheetKind& each) { return lowerCased(each.name); });
    if (kind == kinds.end()) {
        return output.refuseUsage(fmt::format("There is no sheet {}. The sheets are: {}.", arguments.sheet,
                                              fmt::join(kinds | std::views::transform(&SheetKind::name), ", ")));
    }
    if (std::string misuse = misuseOf(arguments, *kind); !misuse.empty()) {
        return output.refuseUsage(std::move(misuse));
    }
    Session session(common, output);
    const Result<SheetSource> source = session.prepare(arguments, *catalog, kind->needs);
    return source ? printSheet(arguments, *kind, *source, session, output) : output.reject(source.error());
}

} // namespace

Command tableCommand()
{
    const auto arguments = std::make_shared<TableArguments>();
    return {"table", "One sheet as CSV",
            arguments->withSheetOptions(
                {{"TRACE", kTraceHelp, &arguments->path.front()},
                 {"SHEET",
                  "Such as gpu_timeline, operators, unified_perf_summary, GEMM or steps. A wrong name lists them all",
                  &arguments->sheet},
                 {"-o,--output", "Write to this file: a workbook if it ends in .xlsx, else CSV", &arguments->output,
                  "FILE"}}),
            [arguments](const CommonOptions& common, Output& output) { return runTable(*arguments, common, output); }};
}

} // namespace assay::cli
