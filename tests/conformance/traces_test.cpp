#include "analysis/core/table_writer.h"
#include "analysis/trace/gpu/gpu_timeline.h"
#include "analysis/trace/gpu/kernel_summary.h"
#include "analysis/trace/open_trace.h"
#include "tests/conformance/corpus.h"
#include "tests/support/catch.h"
#include "tests/support/traces.h"

namespace assay::test {

using namespace trace;
namespace fs = std::filesystem;

namespace {

void checkLoadTotals(const GpuTotals& totals, const Record& row)
{
    CHECK(std::to_string(totals.kernelCount) == row.at("kernel_count"));
    CHECK(std::to_string(totals.kernelTimeNs) == row.at("kernel_time_ns"));
    CHECK(std::to_string(totals.busyNs) == row.at("gpu_busy_ns"));
}

/// Launches are not counted for the files that are not Kineto JSON.
bool isKineto(const Record& row)
{
    return row.at("unlinked_count") != "-";
}

struct SheetCase {
    std::string name; ///< of its folder of expected sheets
    GpuTimelineOptions options;
};

/// The cases of `file` that need no more than its GPU timeline and kernel summary.
std::vector<SheetCase> casesOf(const fs::path& file)
{
    const std::string stem = file.filename().string().substr(0, file.filename().string().find(".json"));
    const std::string folder = file.parent_path().string();
    if (folder.empty()) {
        return {{stem}, {stem + ".unlinked", {.spansAllEvents = true, .microIdleNs = 10 * kMicrosecond}}};
    }
    return {{stem == "rank0" ? folder : folder + '.' + stem}};
}

} // namespace

TEST_CASE("Quirks give their outcome, totals and causes", "[trace-quirks]")
{
    const auto table = findInCorpus("trace-quirks/cases.tsv");
    for (const Record& row : table ? readSheet(*table).rows : std::vector<Record>()) {
        const fs::path file = table.value().parent_path() / row.at("file");
        INFO(file.string());
        if (file.extension() == ".pftrace") {
            WARN("Not covered: Assay does not read protobuf traces.");
            continue;
        }
        const Result<OpenedTrace> opened = openTrace(file, {});
        const std::vector<Diagnostic> diagnostics = opened ? opened->analysis->notices : std::vector{opened.error()};
        const Record outcomes{{"ok", "ok"}, {"recovered", "warning"}, {"refused", "rejected"}};
        CHECK(outcomeOf(diagnostics) == outcomes.at(row.at("outcome")));
        CHECK((diagnostics.empty() ? "-" : rulesOf(diagnostics)) == row.at("cause"));
        if (opened) {
            checkLoadTotals(opened->analysis->totals, row);
        }
    }
}

TEST_CASE("Kineto traces give their load totals", "[traces]")
{
    const auto table = findInCorpus("traces/cases.tsv");
    for (const Record& row : table ? readSheet(*table).rows : std::vector<Record>()) {
        INFO(row.at("file"));
        if (!isKineto(row)) {
            WARN("Not covered: Assay does not read rocprofv3 JSON.");
            continue;
        }
        const AnalysisPtr analysis = openTrace(table.value().parent_path() / row.at("file"), {}).value().analysis;
        checkLoadTotals(analysis->totals, row);
        CHECK(std::to_string(analysis->trace->events.size()) == row.at("events"));
        CHECK(std::to_string(analysis->trace->textBytes) == row.at("unpacked_bytes"));
        CHECK(std::to_string(analysis->totals.unlinkedCount) == row.at("unlinked_count"));
        CHECK(std::to_string(analysis->totals.unlinkedTimeNs) == row.at("unlinked_time_ns"));
    }
}

TEST_CASE("Kineto traces give their gpu_timeline and kernel_summary", "[traces]")
{
    const auto table = findInCorpus("traces/cases.tsv");
    if (!table || !findInCorpus("traces/expected")) {
        return;
    }
    for (const Record& row : readSheet(*table).rows) {
        for (const auto& [name, options] : isKineto(row) ? casesOf(row.at("file")) : std::vector<SheetCase>()) {
            const fs::path expected = table->parent_path() / "expected" / name;
            if (!fs::exists(expected)) {
                continue;
            }
            INFO(expected.string());
            const AnalysisPtr analysis = openTrace(table->parent_path() / row.at("file"), {}).value().analysis;
            const auto check = [&](const std::string& sheet, const Table& found, const Texts& keys) {
                if (const fs::path file = expected / (sheet + ".csv.gz"); fs::exists(file)) {
                    checkSheet(parseSheet(toCsv(found), ','), readSheet(file), keys);
                }
            };
            check("gpu_timeline", gpuTimelineTable(analysis, Scope(*analysis), options), {"type"});
            check("kernel_summary", summarizeKernels(groupKernels(analysis), Scope(*analysis)).table,
                  {"Parent op category", "Parent cpu_op", "Kernel name", "Kernel stream"});
        }
    }
}

} // namespace assay::test
