#include "analysis/trace/sheets/sheet_list.h"

#include "analysis/trace/compare/diff_sheets.h"
#include "analysis/trace/gpu/idle_gaps.h"
#include "analysis/trace/gpu/kernel_summary.h"
#include "analysis/trace/memory/peaks.h"
#include "analysis/trace/sheets/collectives.h"
#include "analysis/trace/sheets/module_tree.h"
#include "analysis/trace/sheets/op_sheets.h"
#include "analysis/trace/sheets/operator_table.h"
#include "analysis/trace/sheets/rocprof_sheets.h"
#include "analysis/trace/steps/step_times.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

namespace assay::trace {

namespace {

using Needs = SheetKind::Needs;

constexpr std::string_view kByCategory = "kernel_summary_by_category";

bool hasRocprofLayout(const SheetSource& source)
{
    return source.analysis->trace->format == Format::RocprofJson;
}

Table gpuTimeline(const SheetSource& source)
{
    GpuTimelineOptions options = source.timeline;
    if (hasRocprofLayout(source) && !options.perStream && !options.spansAllEvents && !options.microIdleNs) {
        return rocprofTimeline(source.analysis, source.scope);
    }
    if (source.operators && source.operators->operators->options.recompute) {
        options.isRecompute = [&operators = *source.operators->operators](EventId work) {
            return operators.isRecomputed(operators.tree.nodeOfWork(work));
        };
    }
    return gpuTimelineTable(source.analysis, source.scope, options);
}

/// What the other sheets were made from, so that a workbook that is passed on explains itself.
Table about(const SheetSource& source)
{
    using Entry = std::pair<std::string, std::string>;
    std::vector<Entry> entries;
    const auto describeSide = [&](const OpScope& side, std::string_view suffix) {
        const auto add = [&](std::string_view key, std::string value) {
            entries.emplace_back(fmt::format("{}{}", key, suffix), std::move(value));
        };
        const TraceAnalysis& analysis = side.operators->analysis();
        add("trace", analysis.file.filename().string());
        add("scope", side.scope.label());
        add("platform", describe(side.platforms));
        if (const PlatformPtr& platform = side.platforms.front().platform) {
            add("peaks", platform->source);
        }
        for (const std::vector<Diagnostic>* notices :
             {&analysis.notices, &analysis.remarks, &side.operators->notices}) {
            for (const Diagnostic& notice : *notices) {
                add(nameOf(notice.severity), notice.message);
            }
        }
    };
    describeSide(*source.operators, "");
    if (source.comparison) {
        describeSide(*source.comparison->diff->sources[1], " (trace2)");
        for (const Diagnostic& caution : source.comparison->cautions) {
            entries.emplace_back(nameOf(caution.severity), caution.message);
        }
    }
    TableBuilder table(std::move(entries));
    table.add({"key"}, [](const Entry& entry) { return std::string_view(entry.first); });
    table.add({.name = "value", .isTitle = true}, [](const Entry& entry) { return std::string_view(entry.second); });
    return table.finish();
}

SheetKind ofTrace(std::string name, Table (*make)(const AnalysisPtr&, const Scope&), std::string_view ifEmpty = {})
{
    return {std::move(name), Needs::Trace,
            [make](const SheetSource& source) { return make(source.analysis, source.scope); }, ifEmpty};
}

SheetKind ofOperators(std::string name, const auto& make, bool isInReport = true)
{
    return {std::move(name),
            Needs::Operators,
            [make](const SheetSource& source) { return make(source.operators); },
            {},
            isInReport};
}

void addOperatorSheets(std::vector<SheetKind>& kinds, const Catalog& catalog)
{
    kinds.push_back(ofOperators("ops_summary_by_category", opsSummaryByCategory));
    kinds.push_back(ofOperators("ops_summary", opsSummary));
    kinds.push_back(ofOperators("ops_unique_args", opsUniqueArgs));
    kinds.push_back({"unified_perf_summary", Needs::Operators, [](const SheetSource& source) {
                         return unifiedPerfSummary(source.operators,
                                                   source.comparison ? source.comparison->diff : nullptr);
                     }});
    for (const std::string& name : catalog.sheets()) {
        kinds.push_back(ofOperators(name, [name](const OpScopePtr& source) { return categorySheet(source, name); }));
    }
    kinds.push_back({"kernel_summary", Needs::Trace, [](const SheetSource& source) {
                         if (hasRocprofLayout(source)) {
                             return kernelsByName(source.analysis, source.scope);
                         }
                         const KernelGroupsPtr groups = source.operators
                                                            ? groupKernels(source.operators->operators)
                                                            : groupKernels(source.analysis, source.catalog);
                         return summarizeKernels(groups, source.scope).table;
                     }});
    kinds.push_back(ofTrace(std::string(kByCategory), kernelsByCategory));
    kinds.back().isInReport = false;
    kinds.push_back({"short_kernels_summary", Needs::Operators, [](const SheetSource& source) {
                         return hasRocprofLayout(source)
                                    ? shortKernelsByName(source.analysis, source.scope, source.shortKernelNs)
                                    : shortKernelsSummary(source.operators, source.shortKernelNs);
                     }});
    kinds.push_back({"short_kernel_histogram", Needs::Operators, [](const SheetSource& source) {
                         return shortKernelHistogram(source.operators, source.shortKernelNs);
                     }});
    for (const auto& [name, key] : {std::pair("operators_by_category", OperatorKey::Category),
                                    {"operators", OperatorKey::Name},
                                    {"operators_by_shapes", OperatorKey::Shapes}}) {
        kinds.push_back(ofOperators(
            name, [by = key](const OpScopePtr& source) { return tabulateOperators(source, by).table; },
            key == OperatorKey::Name));
    }
    for (const auto& [name, level] : {std::pair("modules", ModuleLevel::Classes),
                                      {"module_instances", ModuleLevel::Instances},
                                      {"frames", ModuleLevel::Frames}}) {
        kinds.push_back(ofOperators(
            name, [by = level](const OpScopePtr& source) { return sumByModule(source, by).tree.table; }, false));
        kinds.back().needs = Needs::Frames;
    }
}

} // namespace

std::vector<SheetKind> sheetKinds(const Catalog& catalog)
{
    std::vector<SheetKind> kinds{{"gpu_timeline", Needs::Trace, gpuTimeline}};
    addOperatorSheets(kinds, catalog);
    kinds.push_back(ofTrace("coll_analysis", collectivesTable));
    kinds.push_back(ofTrace(
        "steps", [](const AnalysisPtr& analysis, const Scope& scope) { return measureSteps(analysis, scope).table; },
        kStepsMissing));
    kinds.push_back(ofTrace(
        "phases", [](const AnalysisPtr& analysis, const Scope& scope) { return measureSteps(analysis, scope).phases; },
        "No step is annotated as prefill or decode."));
    kinds.push_back(ofTrace("host_syncs", hostSyncsTable));
    kinds.push_back(ofTrace("memory", memoryPeaksTable, kMemoryMissing));
    kinds.push_back(ofTrace("idle_gaps", [](const AnalysisPtr& analysis, const Scope& scope) {
        return findIdleGaps(analysis, scope).table;
    }));
    kinds.back().isInReport = false;
    for (const auto& [name, by] : {std::pair("compare_gpu_timeline", CompareBy::GpuTime),
                                   {"compare_tree", CompareBy::Tree},
                                   {"compare_categories", CompareBy::Category},
                                   {"compare_operators", CompareBy::Operator},
                                   {"compare_shapes", CompareBy::Shapes},
                                   {"compare_kernels", CompareBy::Kernel}}) {
        kinds.push_back({name, Needs::Comparison,
                         [key = by](const SheetSource& source) { return source.comparison->changes(key).table; }});
    }
    kinds.push_back({"diff_stats", Needs::Comparison,
                     [](const SheetSource& source) { return diffStats(source.comparison->diff); }});
    kinds.push_back({"about", Needs::Operators, about});
    return kinds;
}

std::vector<SheetKind> reportKinds(const Operators& operators, bool withComparison)
{
    const std::set<std::string> unused = [&] {
        std::set<std::string> names = operators.catalog->sheets();
        std::ranges::for_each(categorySheetsOf(operators), [&](const std::string& name) { names.erase(name); });
        return names;
    }();
    std::vector<SheetKind> kinds = sheetKinds(*operators.catalog);
    std::erase_if(kinds, [&](const SheetKind& kind) {
        const bool isWanted = kind.isInReport || (kind.name == "modules" && operators.tree.hasFrames) ||
                              (kind.name == kByCategory && operators.analysis().trace->format == Format::RocprofJson);
        return !isWanted || unused.contains(kind.name) || (kind.needs == Needs::Comparison && !withComparison);
    });
    return kinds;
}

Result<std::vector<Sheet>> reportSheets(const SheetSource& source, const Progress& progress)
{
    progress.report("Making sheets");
    const std::vector<SheetKind> kinds = reportKinds(*source.operators->operators, source.comparison != nullptr);
    std::vector<Sheet> sheets(kinds.size());
    tbb::parallel_for(std::size_t{0}, kinds.size(), [&](std::size_t at) {
        sheets[at] = {kinds[at].name, progress.isCancelled() ? Table() : kinds[at].make(source)};
    });
    std::erase_if(sheets, [](const Sheet& sheet) { return sheet.table.rowCount == 0; });
    return progress.isCancelled() ? Result<std::vector<Sheet>>(cancelled()) : std::move(sheets);
}

std::vector<Diagnostic> noticesOf(const OpScope& source)
{
    const bool isKnown = std::ranges::count(source.platforms, nullptr, &PlatformChoice::platform) == 0;
    std::vector<Diagnostic> notices = source.operators->notices;
    notices.push_back(
        {isKnown ? "platform" : "unknown_platform", Severity::Note,
         fmt::format("The platform is {}.{}", describe(source.platforms),
                     isKnown ? "" : " For a roofline, name a platform or a file of peaks with --platform."),
         source.operators->analysis().file.string()});
    return notices;
}

} // namespace assay::trace
