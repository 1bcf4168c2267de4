// Each folder of expected sheets is named after its trace, and after a dot, how that is to be analysed.
#include "analysis/core/io/files.h"
#include "analysis/core/table_writer.h"
#include "analysis/trace/open_trace.h"
#include "analysis/trace/ranks/sheets.h"
#include "analysis/trace/sheets/sheet_list.h"
#include "tests/conformance/sheet_check.h"
#include "tests/support/catch.h"
#include "tests/support/scratch.h"

namespace assay::test {

using namespace trace;
namespace fs = std::filesystem;

namespace {

struct Case {
    fs::path file;
    fs::path second;
    OperatorOptions options;
    GpuTimelineOptions timeline;
    std::string platform;
};

/// The file that is called so, or else that of a rank in the folder that is.
fs::path findTrace(const fs::path& table, const std::string& stem, const std::string& rank = "rank0")
{
    for (const Record& row : readSheet(table).rows) {
        const std::string name = row.at("file").substr(0, row.at("file").find(".json"));
        if (name == stem || name == (fs::path(stem) / rank).string()) {
            return table.parent_path() / row.at("file");
        }
    }
    return {};
}

Case caseOf(const fs::path& table, const std::string& name)
{
    const std::string stem = name.substr(0, name.find('.'));
    const std::string variant = name.substr(std::min(stem.size() + 1, name.size()));
    Case made{findTrace(table, stem, variant.starts_with("rank") ? variant : "rank0")};
    made.options = {
        .callStacks = variant == "stacks", .recompute = variant == "recompute", .inference = variant == "inference"};
    if (const fs::path capture = table.parent_path() / (stem + "_capture");
        made.options.inference && fs::exists(capture)) {
        made.options.captureFolder = capture;
    }
    if (variant == "unlinked") {
        made.timeline = {.spansAllEvents = true, .microIdleNs = 10 * kMicrosecond};
    } else if (variant.starts_with("vs_")) {
        const fs::path sibling = findTrace(table, stem.substr(0, stem.rfind('_') + 1) + variant.substr(3));
        made.second = sibling.empty() ? findTrace(table, variant.substr(3)) : sibling;
        made.options.callStacks = true;
    }
    made.platform = findPlatform(knownPlatforms().value(), variant) ? variant : "";
    return made;
}

OpScopePtr analyse(const fs::path& file, const Case& wanted)
{
    const AnalysisPtr analysis = openTrace(file, {}).value().analysis;
    return scopeOperators(analyseOperators(analysis, Catalog::builtIn(), wanted.options).value(), Scope(*analysis),
                          wanted.platform)
        .value();
}

void checkSheets(const fs::path& folder, const std::vector<Sheet>& sheets, const std::vector<std::string>& unbound = {})
{
    for (const fs::path& file : filesIn(folder, ".gz")) {
        const std::string name = file.stem().stem().string();
        INFO(file.string());
        const auto sheet = std::ranges::find(sheets, name, &Sheet::name);
        CHECK(sheet != sheets.end());
        if (sheet != sheets.end()) {
            checkSheet(name, parseSheet(toCsv(sheet->table), ','), readSheet(file), unbound);
        }
    }
}

void checkCase(const fs::path& folder, const Case& wanted)
{
    const OpScopePtr operators = analyse(wanted.file, wanted);
    SheetSource source = sheetSourceOf(operators);
    source.timeline = wanted.timeline;
    if (!wanted.second.empty()) {
        source.comparison = compareTraces({operators, analyse(wanted.second, wanted)}).value();
    }
    // Nodes that were copied from a capture have no UID in the trace.
    checkSheets(folder, reportSheets(source).value(),
                wanted.options.captureFolder.empty() ? std::vector<std::string>() : std::vector<std::string>{"ex_UID"});
}

void checkRanks(const fs::path& folder, const fs::path& traces)
{
    const ranks::Study study = ranks::studyRanks({&traces, 1}, {}, {}).value();
    std::vector<Sheet> sheets;
    std::ranges::transform(sheetsOf(study), std::back_inserter(sheets), &ranks::RankSheet::sheet);
    checkSheets(folder, sheets);
}

} // namespace

TEST_CASE("Traces give their expected sheets", "[traces]")
{
    const Scratch noUserFiles;
    const auto table = findInCorpus("traces/cases.tsv");
    const auto expected = findInCorpus("traces/expected");
    if (!table || !expected) {
        return;
    }
    for (const fs::directory_entry& entry : fs::directory_iterator(*expected)) {
        const fs::path& folder = entry.path();
        if (folder.extension() == ".collectives") {
            checkRanks(folder, table->parent_path() / folder.stem());
        } else {
            checkCase(folder, caseOf(*table, folder.filename().string()));
        }
    }
}

} // namespace assay::test
