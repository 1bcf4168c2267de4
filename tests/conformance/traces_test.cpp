// The quirks and the load totals of the corpus.
#include "analysis/trace/open_trace.h"
#include "tests/conformance/corpus.h"
#include "tests/support/catch.h"
#include "tests/support/scratch.h"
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

void checkOutcome(const fs::path& folder, const Record& row)
{
    const Result<OpenedTrace> opened = openTrace(folder / row.at("file"), {});
    const std::vector<Diagnostic> diagnostics = opened ? opened->analysis->notices : std::vector{opened.error()};
    const Record outcomes{{"ok", "ok"}, {"recovered", "warning"}, {"refused", "rejected"}};
    CHECK(outcomeOf(diagnostics) == outcomes.at(row.at("outcome")));
    CHECK((diagnostics.empty() ? "-" : rulesOf(diagnostics)) == row.at("cause"));
    if (opened) {
        checkLoadTotals(opened->analysis->totals, row);
    }
}

void checkOutcomes(const fs::path& relative)
{
    const Scratch noUserFiles;
    const auto table = findInCorpus(relative);
    for (const Record& row : table ? readSheet(*table).rows : std::vector<Record>()) {
        INFO(row.at("file"));
        checkOutcome(table.value().parent_path(), row);
    }
}

} // namespace

TEST_CASE("Quirks give their outcome, totals and causes", "[trace-quirks]")
{
    checkOutcomes("trace-quirks/cases.tsv");
}

TEST_CASE("Other profilers' files give their outcome, totals and causes", "[trace-imports]")
{
    checkOutcomes("trace-imports/cases.tsv");
}

TEST_CASE("Other profilers' files give their events, links and operators", "[trace-imports]")
{
    const auto table = findInCorpus("trace-imports/details.tsv");
    for (const Record& row : table ? readSheet(*table).rows : std::vector<Record>()) {
        INFO(row.at("file"));
        const AnalysisPtr analysis = openTrace(table.value().parent_path() / row.at("file"), {}).value().analysis;
        const Trace& trace = *analysis->trace;
        const std::vector<EventId> kernels = trace.eventsOfKind(EventKind::Kernel);
        const auto countOf = [&](EventKind kind) { return std::to_string(trace.eventsOfKind(kind).size()); };
        const auto kernelsWith = [&](const auto& find) {
            return std::to_string(std::ssize(kernels) - std::ranges::count(kernels, EventId::None, find));
        };
        CHECK(std::to_string(analysis->devices.size()) == row.at("devices"));
        CHECK(countOf(EventKind::Memcpy) == row.at("memcpys"));
        CHECK(countOf(EventKind::Memset) == row.at("memsets"));
        CHECK(countOf(EventKind::Graph) == row.at("graphs"));
        CHECK(countOf(EventKind::Runtime) == row.at("runtime_calls"));
        CHECK(kernelsWith([&](EventId kernel) { return analysis->tree.parent[kernel]; }) == row.at("linked_kernels"));
        CHECK(kernelsWith([&](EventId kernel) { return analysis->tree.operatorAbove(trace, kernel); }) ==
              row.at("kernels_with_op"));
    }
}

TEST_CASE("Traces give their load totals", "[traces]")
{
    const auto table = findInCorpus("traces/cases.tsv");
    for (const Record& row : table ? readSheet(*table).rows : std::vector<Record>()) {
        INFO(row.at("file"));
        const AnalysisPtr analysis = openTrace(table.value().parent_path() / row.at("file"), {}).value().analysis;
        checkLoadTotals(analysis->totals, row);
        CHECK(std::to_string(analysis->trace->textBytes) == row.at("unpacked_bytes"));
        if (analysis->trace->format == Format::RocprofJson) { // the table counts its dispatches, and no launches
            CHECK(std::to_string(analysis->totals.kernelCount) == row.at("events"));
            continue;
        }
        CHECK(std::to_string(analysis->trace->events.size()) == row.at("events"));
        CHECK(std::to_string(analysis->totals.unlinkedCount) == row.at("unlinked_count"));
        CHECK(std::to_string(analysis->totals.unlinkedTimeNs) == row.at("unlinked_time_ns"));
    }
}

} // namespace assay::test
