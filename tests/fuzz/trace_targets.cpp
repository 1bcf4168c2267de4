// The readers of traces, each with all that is derived from a trace, and the files that change that analysis.
#include "analysis/core/table_writer.h"
#include "analysis/findings/draft/draft.h"
#include "analysis/findings/edit/folder_plan.h"
#include "analysis/findings/measure.h"
#include "analysis/trace/excerpt.h"
#include "analysis/trace/resources.h"
#include "tests/fuzz/target.h"
#include "tests/support/import_samples.h"

namespace assay::fuzz {

using namespace trace;

namespace {

Result<SheetSource> sourceOf(const AnalysisPtr& analysis, const CatalogPtr& catalog, const PlatformPtr& platform = {})
{
    static const std::vector<PlatformPtr> kKnown = knownPlatforms().value();
    return analyseOperators(analysis, catalog, {.callStacks = true}).map([&](const OperatorsPtr& operators) {
        return sheetSourceOf(std::make_shared<const OpScope>(
            OpScope{operators, Scope(*analysis, {}), choosePlatforms(*analysis, kKnown, platform)}));
    });
}

void report(const Result<SheetSource>& source)
{
    if (!source) {
        return;
    }
    for (const Sheet& sheet : reportSheets(*source).value_or(std::vector<Sheet>())) {
        readCells(sheet.table);
    }
    std::ignore = findings::measureTrace(*source).map([](const auto& metrics) { return assembleReport(metrics); });
}

AnalysisPtr analysisOf(const fs::path& file)
{
    return openTrace(file, {}).value_or(OpenedTrace()).analysis;
}

void useTrace(const fs::path& file)
{
    if (const AnalysisPtr analysis = analysisOf(file)) {
        std::ignore = excerptOf(*analysis, analysis->trace->extent);
        report(sourceOf(analysis, Catalog::builtIn()));
    }
}

Use withTrace(Folder& folder, std::string_view name, const std::string& sample, std::string_view corpus,
              const char* pattern)
{
    const fs::path file = folder.write(name, sample);
    folder.seed(file, sample);
    folder.seedFromCorpus(file, corpus, pattern);
    return useTrace;
}

Use json(Folder& folder)
{
    return withTrace(folder, "trace.json", shortTrace(), "trace-quirks", R"(\.json$)");
}

Use compressed(Folder& folder)
{
    const std::string sample = test::contentOf(test::sourceFile("resources/example/ranks/rank0.json.gz"));
    folder.seed(folder / "trace.gz", test::contentOf(test::sourceFile("tests/data/spill_bundle_1.tar.zst")));
    withTrace(folder, "trace.gz", sample, "trace-quirks", R"(\.gz$)");
    return analysisOf;
}

Use perfetto(Folder& folder)
{
    return withTrace(folder, "trace.pftrace", test::perfettoSample(), ".", R"(^trace-.*\.pftrace$)");
}

Use xprof(Folder& folder)
{
    return withTrace(folder, "trace.xplane.pb", test::xprofSample(), "trace-imports", R"(\.pb$)");
}

Use rocprofJson(Folder& folder)
{
    folder.seed(folder / "results.json", test::rocprofJsonSample());
    return useTrace;
}

Use rocprofCsv(Folder& folder)
{
    const fs::path kernels = folder / "1_kernel_trace.csv";
    withTrace(folder, "1_kernel_trace.csv", test::rocprofCsvSample(), "trace-imports", R"(kernel_trace\.csv$)");
    for (const std::string part : {"hip_api_trace", "marker_api_trace", "memory_copy_trace"}) {
        folder.seedFromCorpus(folder / ("1_" + part + ".csv"), "trace-imports", (part + R"(\.csv$)").c_str());
    }
    return [kernels](const fs::path&) { useTrace(kernels); };
}

Use databases(Folder& folder)
{
    for (const std::string& statements : {test::nsightStatements(), test::rocpdStatements()}) {
        const fs::path file = test::writeDatabase(folder / "trace.db", statements);
        folder.seed(file, test::contentOf(file));
        fs::remove(file);
    }
    return useTrace;
}

Use ranks(Folder& folder)
{
    for (const std::string name : {"rank0.json", "rank1.json", "rank2.json"}) {
        const AnalysisPtr rank = analysisOf(test::sourceFile("resources/example/ranks/" + name + ".gz"));
        const Interval all = rank->trace->extent;
        folder.write("ranks/" + name, excerptOf(*rank, {all.startNs, all.startNs + (all.length() / 5)}));
    }
    folder.seedAll(folder / "ranks", "");
    return [](const fs::path& file) { checkAndReport(file.parent_path()); };
}

Use models(Folder& folder)
{
    for (const Resource& resource : resourcesAt("models/")) {
        folder.seed(folder / "own.ops", std::string(resource.text));
    }
    folder.seed(folder / "own.json", std::string(resourcesAt("platforms/").front().text));
    return [analysis = analysisOf(folder.write("trace.json", shortTrace()))](const fs::path& file) {
        report(file.extension() == ".ops" ? Catalog::ofUser({&file, 1}).and_then([&](const CatalogPtr& own) {
            return sourceOf(analysis, own);
        })
                                          : readPlatform(file).and_then([&](const PlatformPtr& own) {
                                                return sourceOf(analysis, Catalog::builtIn(), own);
                                            }));
    };
}

SheetSource shortSource(Folder& folder)
{
    const PlatformPtr platform = findPlatform(knownPlatforms().value(), "H100").value();
    return sourceOf(analysisOf(folder.write("trace.json", shortTrace())), Catalog::builtIn(), platform).value();
}

Use sheets(Folder& folder)
{
    const std::vector<Sheet> all = reportSheets(shortSource(folder)).value();
    for (const Sheet& sheet : all) {
        folder.write("sheets/perf_report_csvs/" + sheet.name + ".csv", toCsv(sheet.table));
    }
    folder.seedAll(folder / "sheets", "unified_perf_summary|gpu_timeline|ops_summary|kernel_summary|coll_analysis");
    std::ignore = findings::measureSheets(folder / "sheets").value(); // or no input would get past the first check
    return [root = folder / "sheets"](const fs::path&) {
        std::ignore = findings::measureSheets(root).map([](const auto& metrics) { return assembleReport(metrics); });
    };
}

Use reportFolder(Folder& folder)
{
    const fs::path root = folder / "report";
    const findings::Metrics metrics = findings::measureTrace(shortSource(folder)).value();
    std::ignore = findings::carryOut(findings::planReport(metrics, root).value(), root).map([] { return 0; }).value();
    folder.seedAll(root, R"(\.(md|json)$)");
    return [root, metrics](const fs::path& file) {
        checkAndReport(root);
        std::ignore = file.extension() == ".md" ? findings::planReport(metrics, root) : findings::planAssembly(root);
    };
}

} // namespace

std::vector<Target> traceTargets()
{
    return {{"trace_json", json},
            {"compressed", compressed},
            {"perfetto", perfetto},
            {"xprof", xprof},
            {"rocprof_json", rocprofJson},
            {"rocprof_csv", rocprofCsv},
            {"databases", databases},
            {"ranks", ranks},
            {"models", models},
            {"sheets", sheets},
            {"findings", reportFolder}};
}

} // namespace assay::fuzz
