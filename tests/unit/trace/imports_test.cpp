// The readers of other profilers' formats.
#include "analysis/core/text.h"
#include "analysis/trace/excerpt.h"
#include "analysis/trace/imports/nvtx_operator.h"
#include "analysis/trace/sheets/sheet_list.h"
#include "analysis/trace/sqlite.h"
#include "tests/support/import_samples.h"
#include "tests/support/random.h"
#include "tests/support/traces.h"

#include <fmt/format.h>
#include <isa-l/igzip_lib.h>
#include <nlohmann/json.hpp>

namespace assay::test {

using namespace trace;
namespace fs = std::filesystem;

namespace {

std::string deflated(std::string text, std::uint16_t wrapping)
{
    std::string out(text.size() + 1024, '\0');
    const auto stream = std::make_unique<isal_zstream>();
    isal_deflate_stateless_init(stream.get());
    stream->gzip_flag = wrapping;
    stream->next_in = reinterpret_cast<std::uint8_t*>(text.data());
    stream->avail_in = static_cast<std::uint32_t>(text.size());
    stream->next_out = reinterpret_cast<std::uint8_t*>(out.data());
    stream->avail_out = static_cast<std::uint32_t>(out.size());
    REQUIRE(isal_deflate_stateless(stream.get()) == COMP_OK);
    return out.substr(0, stream->total_out);
}

std::string replaced(std::string text, std::string_view from, std::string_view to)
{
    REQUIRE(contains(text, from));
    return text.replace(text.find(from), from.size(), to);
}

/// "a 1000-1400 b 1300-1900".
std::string kernelsOf(const Result<AnalysisPtr>& analysis)
{
    if (!analysis) {
        return analysis.error().rule;
    }
    const Trace& trace = *(*analysis)->trace;
    Texts kernels;
    for (const EventId kernel : trace.eventsOfKind(EventKind::Kernel)) {
        kernels.push_back(fmt::format("{} {}-{}", trace.events.nameOf(kernel), trace.events.startNs[kernel],
                                      trace.events.endNs(kernel)));
    }
    return fmt::format("{}", fmt::join(kernels, " "));
}

constexpr auto kBoth = "a 1000-1400 b 1300-1900";

std::map<Format, std::string> samples(const Scratch& scratch)
{
    return {{Format::Perfetto, perfettoSample()},
            {Format::XProf, xprofSample()},
            {Format::RocprofJson, rocprofJsonSample()},
            {Format::RocprofCsv, rocprofCsvSample()},
            {Format::Nsight, contentOf(writeDatabase(scratch / "nsight", nsightStatements()))},
            {Format::Rocpd, contentOf(writeDatabase(scratch / "rocpd", rocpdStatements()))}};
}

Table sheetOf(const AnalysisPtr& analysis, std::string_view name)
{
    const OpScopePtr operators =
        scopeOperators(analyseOperators(analysis, Catalog::builtIn()).value(), Scope(*analysis)).value();
    const std::vector<Sheet> sheets = reportSheets(sheetSourceOf(operators)).value();
    const auto found = std::ranges::find(sheets, name, &Sheet::name);
    return found == sheets.end() ? Table() : found->table;
}

} // namespace

TEST_CASE("Every format is known by its content, compressed or not, and gives the same events", "[imports]")
{
    Opener opener;
    for (const auto& [format, content] : samples(opener)) {
        for (const std::string& stored : {content, deflated(content, IGZIP_GZIP)}) {
            INFO(nameOf(format));
            const AnalysisPtr analysis = opener.read(stored).value();
            CHECK(analysis->trace->format == format);
            CHECK(kernelsOf(analysis) == kBoth);
            CHECK(analysis->totals.busyNs == 900);
            CHECK(rulesOf(analysis->notices) == (format == Format::RocprofCsv ? "unlinked" : ""));
            CHECK(sheetOf(analysis, "kernel_summary").rowCount == 2);
        }
    }
}

TEST_CASE("An excerpt of any format reads back with its links, and leaves out what lies outside", "[imports]")
{
    Opener opener;
    for (const auto& [format, content] : samples(opener)) {
        INFO(nameOf(format));
        const AnalysisPtr whole = opener.read(content).value();
        const std::string json = excerptOf(*whole, {1500, 1600});
        CHECK(nlohmann::json::accept(json));
        const AnalysisPtr part = analyseText(json);
        CHECK(kernelsOf(part) == "b 1300-1900");
        CHECK(rulesOf(part->notices) == rulesOf(whole->notices));
    }
}

TEST_CASE("A cut file never passes for a whole one with other numbers", "[imports]")
{
    Opener opener;
    for (const std::string& content : {perfettoSample(), xprofSample(), rocprofJsonSample()}) {
        for (std::size_t length = 24; length < content.size(); length += 7) {
            CAPTURE(content.size(), length);
            const Result<AnalysisPtr> cut = opener.read(content.substr(0, length));
            CHECK(contains("a 1000-1400 b 1300-1900, truncated, not_a_trace", kernelsOf(cut)));
            // Protobuf can end between two fields without a trace of it.
            CHECK((!cut || (*cut)->isIncomplete() || content.front() != '{'));
        }
    }
    CHECK(rulesOf(opener.read(perfettoSample().substr(0, perfettoSample().size() - 3)).value()->notices) ==
          "truncated,unmatched");
    CHECK(kernelsOf(opener.read(xprofSample().substr(0, xprofSample().size() - 3))) == kBoth);
}

TEST_CASE("Mutated files are read or refused, and what is read can be analysed", "[imports]")
{
    Opener opener;
    const std::map<Format, std::string> all = samples(opener);
    forSeeds(40, [&](Random& random) {
        for (auto [format, content] : all) {
            for (std::size_t count = 1 + random.below(3); count > 0; --count) {
                content.replace(random.below(content.size()), random.among<std::size_t>({0, 1, 1, 1, 5}), 1,
                                static_cast<char>(random.below(256)));
            }
            const Result<AnalysisPtr> analysis = opener.read(content);
            if (analysis) {
                CHECK(nlohmann::json::accept(excerptOf(**analysis, Interval::everything())));
                CHECK(sheetOf(*analysis, "about").rowCount > 0);
            } else {
                CHECK(contains("not_a_trace db_corrupt unsupported_schema truncated too_large", analysis.error().rule));
            }
        }
    });
}

TEST_CASE("Perfetto's clocks, compression, losses and damage", "[imports]")
{
    Opener opener;
    const std::string sample = perfettoSample();
    CHECK(kernelsOf(opener.read(packet(proto(50, deflated(sample, IGZIP_ZLIB))))) == kBoth);

    // Clock 64 counts microseconds as differences, and read 7 when boot time was 5000 ns.
    const std::string clocks =
        proto(1, proto(1, 6) + proto(2, 5000)) + proto(1, proto(1, 64) + proto(2, 7) + proto(3, 1) + proto(4, 1000));
    const std::string later = packet(proto(6, clocks) + proto(59, proto(58, 64))) +
                              perfettoSlice(3, "kernel_dispatch", "c", 2, 3, {{"agent", 0}});
    CHECK(kernelsOf(opener.read(sample + later)) == std::string(kBoth) + " c 7000-10000");

    CHECK(rulesOf(opener.read(packet(proto(42, 1)) + sample).value()->notices).empty());
    CHECK(rulesOf(opener.read(sample + packet(proto(42, 1))).value()->notices) == "data_loss");
    CHECK(rulesOf(opener.read(sample + packet(proto(35, proto(1, proto(18, 2))))).value()->notices) == "data_loss");

    const Result<AnalysisPtr> damaged = opener.read(packet("") + "\x0a\xff\xff\x01garbage" + sample);
    CHECK(kernelsOf(damaged) == kBoth);
    CHECK(rulesOf(damaged.value()->notices) == "bad_event");
}

TEST_CASE("Perfetto's tracks may be described after their events, and JSON may start with a line break", "[imports]")
{
    Opener opener;
    const std::string sample = perfettoSample();
    const std::size_t firstEvent =
        sample.find(perfettoSlice(2, "hip_api", "hipLaunchKernel", 100, 200, {{"corr_id", 1}}));
    const AnalysisPtr analysis = opener.read(sample.substr(firstEvent) + sample.substr(0, firstEvent)).value();
    CHECK(analysis->totals.unlinkedCount == 0);
    CHECK(columnOf(sheetOf(analysis, "kernel_summary"), "Kernel stream") == Texts{"2", "1"});
    CHECK(opener.read("\n" + TraceText().kernel("k", 1, 2, 0).json()).value()->trace->format == Format::Chrome);
}

TEST_CASE("XProf's operators have shapes from the HLO module, and no host time", "[imports]")
{
    Opener opener;
    const Table sheet = sheetOf(opener.read(xprofSample()).value(), "unified_perf_summary");
    CHECK(columnOf(sheet, "name") == Texts{"jit_f/dot.1"});
    CHECK(columnOf(sheet, "Input Dims") == Texts{"((4, 8), (8, 8))"});
    CHECK(columnOf(sheet, "Input type") == Texts{"('c10::BFloat16', 'c10::BFloat16')"});
    CHECK(columnOf(sheet, "Kernel Time (µs)_sum") == Texts{"1"});
    CHECK(columnOf(sheet, "total_duration_us") == Texts{""});
}

TEST_CASE("An NVTX range is an operator if it ends in PyTorch's fields, and has FLOPs but no bytes", "[imports]")
{
    CHECK(!parseNvtxOperator("step 1"));
    CHECK(!parseNvtxOperator("load, size = 3"));
    CHECK(!parseNvtxOperator("a, seq = 3 of 4"));
    const NvtxOperator op =
        parseNvtxOperator("f(a, b = 2), op_id = 7, sizes = [[1, 2], []], input_op_ids = [(1,0), (0,-1)]").value();
    CHECK(op.name == "f(a, b = 2)");
    CHECK(op.sizes == "[[1, 2], []]");
    for (const char* sizes : {"[1,,2]", "[[1]", "[1] [2]", "[01]", "[1 2]", "[\"]"}) {
        CHECK(parseNvtxOperator(fmt::format("f, sizes = {}", sizes)).value().sizes.empty());
    }

    const Opener opener;
    const Table gemm = sheetOf(opener.open(writeDatabase(opener / "a", nsightStatements())).value(), "GEMM");
    CHECK(columnOf(gemm, "GFLOPS_first") == Texts{"3.2768e-05"}); // 2 × 8 × 64 × 32
    CHECK(fmt::format("{}", fmt::join(columnOf(gemm, "Data Moved (MB)_first"), "")).empty());
}

TEST_CASE("A database is left as it is, and only its ordinary tables and used strings are read", "[imports]")
{
    const Opener opener;
    fs::create_directory(opener / "a?b#c %41");
    const fs::path file = writeDatabase(opener / "a?b#c %41/run.sqlite", nsightStatements() + R"(
        CREATE VIEW CUPTI_ACTIVITY_KIND_MEMSET AS SELECT 1 start, 9000 "end", 0 deviceId, 1 streamId;
        CREATE TABLE CUPTI_ACTIVITY_KIND_MEMCPY(start PRIMARY KEY, "end", deviceId, streamId) WITHOUT ROWID;
        INSERT INTO CUPTI_ACTIVITY_KIND_MEMCPY VALUES (2000, 2050, 0, 1);)");
    const std::string before = contentOf(file);
    const AnalysisPtr analysis = opener.open(file).value();
    CHECK(analysis->totals.busyNs == 950);
    CHECK(contentOf(file) == before);
    CHECK(std::distance(fs::directory_iterator(file.parent_path()), {}) == 1);
    for (std::size_t text = 0; text < analysis->trace->events.strings.size(); ++text) {
        CHECK(!contains(analysis->trace->text(idAt<StringId>(text)), "secret"));
    }

    const Diagnostic refusal =
        opener.open(writeDatabase(opener / "b", replaced(nsightStatements(), "demangledName", "name"))).error();
    CHECK(refusal.rule == "unsupported_schema");
    CHECK(contains(refusal.message, "CUPTI_ACTIVITY_KIND_KERNEL has no column demangledName"));
}

TEST_CASE("Rows that are still in a database's log are read, from a copy", "[imports]")
{
    const Opener opener;
    const fs::path file = writeDatabase(opener / "run.db", rocpdStatements());
    const Connection writer = openConnection(file.string(), SQLITE_OPEN_READWRITE);
    REQUIRE(
        sqlite3_exec(writer.get(),
                     "PRAGMA journal_mode = WAL; INSERT INTO rocpd_kernel_dispatch_x VALUES (2000, 2100, 2, 1, 1, 0)",
                     nullptr, nullptr, nullptr) == SQLITE_OK);
    const std::string log = contentOf(opener / "run.db-wal");
    CHECK(kernelsOf(opener.open(file)) == std::string(kBoth) + " a 2000-2100");
    CHECK(contentOf(opener / "run.db-wal") == log);
}

TEST_CASE("Processes of one file keep their correlations and streams apart, however many rows there are", "[imports]")
{
    const Opener opener;
    const AnalysisPtr analysis = opener
                                     .open(writeDatabase(opener / "a", nsightStatements() + R"(
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
        INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL SELECT 1, 1, 1010 + 10 * i, 1000 + 10 * i, 0, 800 << 24, i FROM n;)"))
                                     .value();
    CHECK(analysis->totals.kernelCount == 5002);
    CHECK(analysis->totals.unlinkedCount == 5000);
    CHECK(rulesOf(analysis->notices) == "unlinked");
}

TEST_CASE("A sync of Nsight Systems lies on the device of its context, whichever it states", "[imports]")
{
    const Opener opener;
    const fs::path file = writeDatabase(opener / "a", nsightStatements() + R"(
        ALTER TABLE CUPTI_ACTIVITY_KIND_KERNEL ADD contextId;
        UPDATE CUPTI_ACTIVITY_KIND_KERNEL SET deviceId = 3, contextId = 2;
        CREATE TABLE CUPTI_ACTIVITY_KIND_SYNCHRONIZATION(start, "end", deviceId, contextId, streamId, globalPid);
        INSERT INTO CUPTI_ACTIVITY_KIND_SYNCHRONIZATION VALUES (500, 2000, 0, 2, 1, 700 << 24);)");
    const AnalysisPtr analysis = opener.open(file).value();
    const Trace& trace = *analysis->trace;
    const auto sync =
        std::ranges::find_if(trace.tracks, [](const TraceTrack& track) { return track.role == TrackRole::StreamSync; });
    REQUIRE(sync != trace.tracks.end());
    CHECK(trace.text(sync->pid) == "3");
}

TEST_CASE("A report of Nsight Systems goes through the user's nsys, or is refused with the command", "[imports]")
{
    Opener opener;
    const fs::path report = opener.write("run.nsys-rep", "NVIDIA Tegra Profiler Report 2026\n");
    const auto openWith = [&](const std::string& script) {
        fs::permissions(opener.write("nsys", "#!/bin/sh\n" + script), fs::perms::owner_all);
        qputenv("ASSAY_NSYS", (opener / "nsys").c_str());
        const Result<AnalysisPtr> opened = opener.open(report);
        qunsetenv("ASSAY_NSYS");
        return opened;
    };
    const fs::path exported = writeDatabase(opener / "made", nsightStatements());
    CHECK(kernelsOf(openWith(fmt::format(R"([ "$1 $2 $4" = "export --type=sqlite {}" ] && cp {} "${{3#--output=}}")",
                                         report.string(), exported.string()))) == kBoth);
    const Diagnostic refusal = openWith("echo version too old >&2; exit 1").error();
    CHECK(refusal.rule == "needs_export");
    CHECK(contains(refusal.message, "nsys export --type=sqlite"));
    CHECK(contains(refusal.message, "version too old"));
}

TEST_CASE("rocprofv3's CSV reads the same as a spreadsheet saves it, and a bad row costs only itself", "[imports]")
{
    Opener opener;
    const std::string saved =
        "Run 7\r\n\r\nagent_id;stream_id;KERNEL_NAME;Start_Timestamp;End_Timestamp;Correlation_Id\r\n"
        "2;1;a;1000;1400;1\r\n;;;;;\r\n2.0; 2; \"b\"; 1300;1900;2";
    std::string wide = "\xff\xfe";
    std::ranges::for_each(saved, [&](char c) { wide += {c, '\0'}; });
    for (const std::string& content : {saved, "\xef\xbb\xbf" + saved, wide}) {
        const Result<AnalysisPtr> read = opener.read(content);
        CHECK(kernelsOf(read) == kBoth);
        CHECK(read.value()->devices.size() == 1);
    }
    const std::string sample = rocprofCsvSample();
    CHECK(kernelsOf(opener.read(replaced(sample, "\"a\"", "\"f(\"\"x\"\",\ny)\""))) ==
          "f(\"x\",\ny) 1000-1400 b 1300-1900");
    for (const char* time : {"1.23457E+15", "1.234.567"}) {
        CHECK(opener.read(replaced(sample, "1000", time)).error().message.starts_with("A spreadsheet has rewritten"));
    }
    const Result<AnalysisPtr> damaged = opener.read(replaced(sample, "\"a\",1000", "\"a,1000"));
    CHECK(kernelsOf(damaged) == "b 1300-1900");
    CHECK(rulesOf(damaged.value()->notices) == "bad_event,unlinked");

    opener.write("1_hip_api_trace.csv",
                 "Function,Correlation_Id,Start_Timestamp,End_Timestamp\nhipLaunchKernel,2,300,400\n");
    CHECK(opener.open(opener.write("1_kernel_trace.csv", sample)).value()->totals.unlinkedCount == 1);
    CHECK(kernelsOf(opener.open(opener / "1_hip_api_trace.csv")) == "not_a_trace");
}

TEST_CASE("rocprofv3's JSON may have any layout, and gets the repairs of other JSON", "[imports]")
{
    Opener opener;
    const std::string sample = rocprofJsonSample();
    CHECK(kernelsOf(opener.read(nlohmann::json::parse(sample).dump(2))) == kBoth); // sorted keys put the names last
    CHECK(columnOf(sheetOf(opener.read(sample).value(), "gpu_timeline"), "time ms") ==
          Texts{"0.004", "0.0009", "0", "0.0009", "0.0031"});

    for (const auto& [from, to, rules, kernels] : std::vector<std::array<std::string, 4>>{
             {"\"size\":8", "\"size\":nan", "nonfinite", kBoth},
             {"],\"hip_api", ",],\"hip_api", "stray_comma", kBoth},
             {"\"end_timestamp\":1400", "\"end_timestamp\":null", "bad_time", "b 1300-1900"},
             {"\"end_timestamp\":1400", "\"end_timestamp\"?1400", "bad_event", "b 1300-1900"},
             {"\"end_timestamp\":1900", "\"end_timestamp\":[1900", "bad_event", "a 1000-1400"},
             {"\"pid\":700", "\"pid\":7#0", "bad_event", kBoth},
             {"}}]}", "}}]} more", "trailing_data", kBoth}}) {
        INFO(to);
        const Result<AnalysisPtr> analysis = opener.read(replaced(sample, from, to));
        CHECK(kernelsOf(analysis) == kernels);
        CHECK(rulesOf(analysis.value()->notices) == rules);
    }
}

} // namespace assay::test
