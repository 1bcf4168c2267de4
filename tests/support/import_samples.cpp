#include "tests/support/import_samples.h"

#include "analysis/trace/sqlite.h"

#include <fmt/format.h>

namespace assay::test {

namespace {

std::string varint(std::uint64_t value)
{
    std::string bytes;
    for (; value > 127; value >>= 7) {
        bytes += static_cast<char>(value | 128);
    }
    return bytes + static_cast<char>(value);
}

std::string named(int field, std::uint64_t id, std::string_view name, const std::string& more = "")
{
    return proto(field, proto(1, id) + proto(2, proto(1, id) + proto(2, name) + more));
}

std::string xprofEvent(std::uint64_t name, std::uint64_t startPs, std::uint64_t lengthPs, const std::string& stats)
{
    return proto(4, proto(1, name) + proto(2, startPs) + proto(3, lengthPs) + stats);
}

std::string hloModule()
{
    const auto instruction = [](std::string_view name, std::uint64_t id, std::uint64_t rows, const std::string& more) {
        return proto(2, proto(1, name) + proto(2, "dot") + proto(3, proto(2, 16) + proto(3, rows) + proto(3, 8)) +
                            proto(35, id) + more);
    };
    return proto(1, proto(3, instruction("dot.1", 3, 4, proto(36, "\x01\x02")) + instruction("x", 1, 4, "") +
                                 instruction("y", 2, 8, "")));
}

} // namespace

std::string proto(int field, std::uint64_t value)
{
    return varint(static_cast<std::uint64_t>(field) << 3) + varint(value);
}

std::string proto(int field, std::string_view bytes)
{
    return varint((static_cast<std::uint64_t>(field) << 3) | 2) + varint(bytes.size()) + std::string(bytes);
}

std::string packet(const std::string& fields)
{
    return proto(1, fields + proto(10, 2));
}

std::string perfettoSlice(int track, std::string_view category, std::string_view name, int startNs, int endNs,
                          const std::map<std::string, int>& notes)
{
    const auto number = [](int field, int value) { return proto(field, static_cast<std::uint64_t>(value)); };
    std::string begin = proto(9, 1) + number(11, track) + proto(22, category) + proto(23, name);
    for (const auto& [key, value] : notes) {
        begin += proto(4, proto(10, key) + number(3, value));
    }
    return packet(number(8, startNs) + proto(11, begin)) +
           packet(number(8, endNs) + proto(11, proto(9, 2) + number(11, track)));
}

std::filesystem::path writeDatabase(const std::filesystem::path& path, const std::string& statements)
{
    sqlite3* opened = nullptr;
    sqlite3_open(path.c_str(), &opened);
    const trace::Connection connection(opened);
    const std::string all = "PRAGMA page_size = 512; PRAGMA synchronous = OFF;" + statements;
    if (sqlite3_exec(opened, all.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) {
        throw std::runtime_error(sqlite3_errmsg(opened));
    }
    return path;
}

std::string perfettoSample()
{
    return packet(proto(60, proto(1, 1) + proto(3, proto(1, 700) + proto(6, "app")))) +
           packet(proto(60, proto(1, 2) + proto(5, 1) + proto(4, proto(1, 700) + proto(2, 701)))) +
           packet(proto(60, proto(1, 3) + proto(5, 1) + proto(2, "STREAM [1]"))) +
           packet(proto(60, proto(1, 4) + proto(5, 1) + proto(2, "STREAM [\" 2 \"] "))) +
           perfettoSlice(2, "hip_api", "hipLaunchKernel", 100, 200, {{"corr_id", 1}}) +
           perfettoSlice(2, "hip_api", "hipLaunchKernel", 300, 400, {{"corr_id", 2}}) +
           perfettoSlice(3, "kernel_dispatch", "a", 1000, 1400, {{"corr_id", 1}, {"agent", 0}}) +
           perfettoSlice(4, "kernel_dispatch", "b", 1300, 1900, {{"corr_id", 2}, {"agent", 0}});
}

std::string xprofSample()
{
    const std::string names = named(4, 1, "a") + named(4, 2, "b") + named(5, 1, "correlation_id") +
                              named(5, 2, "kernel_details") + named(5, 3, "hlo_op") + named(5, 4, "hlo_module") +
                              named(5, 5, "program_id") + named(5, 6, "jit_f");
    const auto link = [](std::uint64_t id) { return proto(4, proto(1, 1) + proto(3, id)); };
    const std::string op = proto(4, proto(1, 2) + proto(5, "regs:8 grid:4,2,1 block:64,1,1")) +
                           proto(4, proto(1, 3) + proto(5, "dot.1")) + proto(4, proto(1, 4) + proto(7, 6)) +
                           proto(4, proto(1, 5) + proto(4, 7));
    const std::string streams =
        proto(3, proto(2, "Stream #1(Compute)") + proto(3, 500) + xprofEvent(1, 499'500, 400'999, link(1) + op)) +
        proto(3, proto(2, "Stream #2") + proto(3, 1000) + xprofEvent(2, 300'000, 600'000, link(2) + op)) +
        proto(3, proto(2, "XLA Ops") + proto(3, 1000) + xprofEvent(2, 0, 900'000, op));
    const std::string calls = proto(3, proto(1, 9) + proto(2, "main") + xprofEvent(1, 100'000, 100'000, link(1)) +
                                           xprofEvent(2, 300'000, 100'000, link(2)));
    return proto(1, proto(2, "/host:CPU") + calls + names) + proto(1, proto(2, "/device:GPU:0") + streams + names) +
           proto(1, proto(2, "/host:metadata") +
                        named(4, 1, "jit_f(7)", proto(5, proto(1, 1) + proto(6, hloModule()))) +
                        named(5, 1, "Hlo Proto"));
}

std::string nsightStatements()
{
    return R"sql(
        CREATE TABLE StringIds(id INTEGER PRIMARY KEY, value);
        INSERT INTO StringIds VALUES (1, 'a'), (2, 'b'), (3, 'cudaLaunchKernel_v7000'), (4, 'TOKEN=secret');
        CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL(
            demangledName, streamId, "end", start, deviceId, globalPid, correlationId);
        INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL
            VALUES (1, 1, 1400, 1000, 0, 700 << 24, 1), (2, 2, 1900, 1300, 0, 700 << 24, 2);
        CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME(start, "end", nameId, globalTid, correlationId);
        INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME
            VALUES (100, 200, 3, (700 << 24) + 701, 1), (300, 400, 3, (700 << 24) + 701, 2);
        CREATE TABLE NVTX_EVENTS(start, "end", eventType, globalTid, text);
        INSERT INTO NVTX_EVENTS
            VALUES (50, 250, 59, (700 << 24) + 701, 'aten::mm, seq = 3, op_id = 17, sizes = [[8, 64], [64, 32]]');
    )sql";
}

std::string rocpdStatements()
{
    return R"sql(
        CREATE TABLE rocpd_string_x(id, string);
        INSERT INTO rocpd_string_x VALUES (1, 'HIP_RUNTIME_API'), (2, 'hipLaunchKernel');
        CREATE TABLE rocpd_info_kernel_symbol_x(id, kernel_name, display_name);
        INSERT INTO rocpd_info_kernel_symbol_x VALUES (1, 'a', NULL), (2, '_Z1b', 'b');
        CREATE TABLE rocpd_event_x(id, category_id, stack_id, correlation_id);
        INSERT INTO rocpd_event_x VALUES (1, 1, 1, 0), (2, 1, 2, 0), (3, 0, 1, 0), (4, 0, 2, 0);
        CREATE TABLE rocpd_region_x(start, "end", pid, tid, name_id, event_id);
        INSERT INTO rocpd_region_x VALUES (100, 200, 700, 701, 2, 1), (300, 400, 700, 701, 2, 2);
        CREATE TABLE rocpd_kernel_dispatch_x(start, "end", agent_id, kernel_id, stream_id, event_id);
        INSERT INTO rocpd_kernel_dispatch_x VALUES (1000, 1400, 2, 1, 1, 3), (1300, 1900, 2, 2, 2, 4);
    )sql";
}

std::string rocprofJsonSample()
{
    const auto record = [](int id, int startNs, int endNs, std::string_view more) {
        return fmt::format(
            R"({{"size":8,"correlation_id":{{"internal":{}}},"start_timestamp":{},"end_timestamp":{}{}}})", id, startNs,
            endNs, more);
    };
    const auto dispatch = [&](int id, int startNs, int endNs) {
        return record(
            id, startNs, endNs,
            fmt::format(
                R"(,"dispatch_info":{{"agent_id":{{"handle":9}},"kernel_id":{0}}},"stream_id":{{"handle":{0}}})", id));
    };
    return fmt::format(
        R"({{"rocprofiler-sdk-tool":[{{"metadata":{{"pid":700,"init_time":0,"fini_time":4000}},"kernel_symbols":[)"
        R"({{"kernel_id":1,"kernel_name":"a","truncated_kernel_name":""}},)"
        R"({{"kernel_id":2,"kernel_name":"_Z1b","truncated_kernel_name":"b"}}],)"
        R"("buffer_records":{{"kernel_dispatch":[{},{}],"hip_api":[{},{}]}}}}]}})",
        dispatch(1, 1000, 1400), dispatch(2, 1300, 1900), record(1, 100, 200, ""), record(2, 300, 400, ""));
}

std::string rocprofCsvSample()
{
    return "\"Agent_Id\",\"Stream_Id\",\"Kernel_Name\",\"Start_Timestamp\",\"End_Timestamp\",\"Correlation_Id\"\n"
           "\"Agent 2\",1,\"a\",1000,1400,1\n"
           "\"Agent 2\",2,\"b\",1300,1900,2\n";
}

Result<trace::AnalysisPtr> Opener::open(const std::filesystem::path& path) const
{
    return trace::openTrace(path, {}).map([](const trace::OpenedTrace& opened) { return opened.analysis; });
}

} // namespace assay::test
