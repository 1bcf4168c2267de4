// SQL over a trace.
#include "analysis/core/table_writer.h"
#include "analysis/core/text.h"
#include "analysis/trace/sql/query.h"
#include "analysis/trace/sql/query_history.h"
#include "tests/support/random.h"
#include "tests/support/scratch.h"
#include "tests/support/traces.h"

#include <fmt/format.h>

namespace assay::test {

using namespace trace;

namespace {

struct Queries : sql::QueryEngine {
    explicit Queries(const TraceText& text)
        : QueryEngine(text.analyse(), Catalog::builtIn())
    {
    }

    /// The rows as CSV, or the rule of the error.
    std::string operator()(std::string_view statement)
    {
        const Result<Table> table = run(statement);
        const std::string csv = table ? toCsv(*table) : "";
        return table ? std::string(trimmed(csv.substr(csv.find('\n')))) : table.error().rule;
    }
};

/// Events 0 to 2 are aten::mm, its launch and its kernel.
TraceText sample()
{
    return TraceText()
        .call("aten::mm", 10, "gemm", 4, mmArgs(10, 20, 30))
        .op("outer", 100, 50)
        .call("aten::relu", 110, "it's", 2)
        .raw(
            R"({"ph":"X","cat":"kernel","name":"nccl","pid":0,"tid":9,"ts":200,"dur":7,"args":{"correlation":0,)"
            R"("Collective name":"allreduce","dtype":"Half","In msg nelems":8,"ratio":0.5,"big":123456789012345678901}})")
        .raw(R"({"ph":"X","name":"set aside","ts":5,"dur":-1})")
        .raw(R"({"ph":"C","name":"load","pid":100,"ts":20,"args":{"value":3}})")
        .raw(R"({"ph":"M","name":"thread_name","pid":100,"tid":1,"args":{"name":"main"}})");
}

} // namespace

TEST_CASE("The tables have Perfetto's names and meanings", "[sql]")
{
    Queries query(sample());
    CHECK(query("SELECT id, ts, dur, category, name, depth, parent_id FROM slice WHERE name = 'aten::relu'") ==
          "4,110000,8000,cpu_op,aten::relu,1,3");
    CHECK(query("SELECT count(*) FROM slice") == "8");
    CHECK(query("SELECT DISTINCT thread.name, tid, pid FROM slice JOIN thread_track t ON track_id = t.id JOIN thread "
                "USING (utid) "
                "JOIN process USING (upid) WHERE category = 'cpu_op'") == "main,1,100");
    CHECK(query("SELECT key, value_type, display_value FROM args WHERE arg_set_id = 7 AND key GLOB 'args.[rb]*'") ==
          "args.ratio,real,0.5\nargs.big,string,123456789012345678901");
    CHECK(query("SELECT extract_arg(arg_set_id, 'args.In msg nelems') + 1, extract_arg(99, 'args.dtype') FROM slice "
                "WHERE id = 7") == "9,");
    CHECK(query("SELECT slice_out, slice_in FROM flow") == "1,2\n5,6");
    CHECK(query("SELECT name, ts, value FROM counter JOIN counter_track t ON track_id = t.id") == "load,20000,3");
    CHECK(query("SELECT end_ts - start_ts FROM trace_bounds") == "197000");
}

TEST_CASE("Kernels, operators and collectives are tables too", "[sql]")
{
    Queries query(sample());
    CHECK(query("SELECT name, operator, launch_id, stream, is_collective FROM kernels") ==
          "gemm,aten::mm,1,7,0\nit's,aten::relu,5,7,0\nnccl,,,9,1");
    CHECK(query("SELECT name, gpu_dur, parent_id, flops FROM operators") ==
          "aten::mm,4000,,12000\nouter,2000,,\naten::relu,2000,3,");
    CHECK(query("SELECT sum(value) FROM operators, json_each(input_dims, '$[1]') WHERE op_category = 'GEMM'") == "50");
    CHECK(query("SELECT id, collective, in_bytes, dur FROM collectives") == "7,allreduce,16,7000");
    for (const auto& [title, statement] : sql::exampleQueries()) {
        INFO(title);
        CHECK(query.run(statement).value().rowCount > 0);
    }
    CHECK(sql::exampleQueries().size() > 5);
}

TEST_CASE("An index never changes the answer", "[sql]")
{
    forSeeds(12, [](Random& random) {
        TraceText text;
        for (int event = 0; event < 60; ++event) {
            text.host(random.among({"cpu_op", "x", ""}), random.among({"a", "A", "b", "é", "5", ""}),
                      static_cast<double>(random.between(1, 30)) / 1000, static_cast<double>(random.below(6)) / 1000,
                      static_cast<int>(random.below(3)));
        }
        Queries query(text);
        const char* value = random.among({"5", "'5'", "4.5", "5.0", "-0.5", "NULL", "'a'", "x'35'", "1e30", "''"});
        // A materialised copy has no index of ours.
        for (const std::string& statement :
             Texts{"SELECT id FROM {0} WHERE ts = {1} ORDER BY id", "SELECT id FROM {0} WHERE id = {1}",
                   "SELECT id FROM {0} WHERE ts > {1} AND ts <= 20.5 ORDER BY id",
                   "SELECT id FROM {0} WHERE id < {1} ORDER BY id", "SELECT id FROM {0} WHERE name = {1} ORDER BY id",
                   "SELECT id FROM {0} WHERE name = {1} COLLATE NOCASE ORDER BY id",
                   "SELECT name, category, sum(dur) FROM {0} GROUP BY name, category ORDER BY 1, 2",
                   "SELECT name FROM {0} WHERE category IN ('x', 'cpu_op', {1}) ORDER BY name",
                   "SELECT name, count(*) FROM {0} WHERE depth = 1 GROUP BY name ORDER BY name DESC",
                   "SELECT count(*) FROM {0} GROUP BY name COLLATE NOCASE ORDER BY 1",
                   "SELECT id FROM {0} WHERE dur = {1} OR name = 'b' ORDER BY id",
                   "SELECT a.id, b.id FROM {0} a JOIN {0} b ON b.parent_id = a.id ORDER BY 1, 2"}) {
            INFO(statement << " with " << value);
            const std::string found = query(fmt::format(fmt::runtime(statement), "slice", value));
            CHECK(found != "bad_query");
            CHECK(found == query("WITH copy AS MATERIALIZED (SELECT * FROM slice) " +
                                 fmt::format(fmt::runtime(statement), "copy", value)));
        }
    });
}

TEST_CASE("A query can only read, one statement at a time, and can be cancelled", "[sql]")
{
    const Scratch scratch;
    Queries query(sample());
    for (const std::string& statement :
         Texts{"DELETE FROM slice", "DROP TABLE slice", "CREATE TABLE t(a)", "PRAGMA query_only = OFF",
               fmt::format("ATTACH '{}' AS other", (scratch / "made").string()),
               fmt::format("VACUUM INTO '{}'", (scratch / "made").string())}) {
        INFO(statement);
        CHECK(query(statement) == "read_only");
    }
    CHECK(!std::filesystem::exists(scratch / "made"));
    CHECK(query("SELECT 1; SELECT 2") == "bad_query");
    CHECK(query("SELECT 1; -- done") == "1");
    CHECK(query(" ") == "bad_query");
    CHECK(query.run("SELECT nothing_ FROM slice").error().place.byteOffset == 7);

    std::stop_source stop;
    const Progress stopping(stop.get_token(), [&](auto...) { stop.request_stop(); });
    CHECK(query.run("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n", stopping)
              .error()
              .rule == kCancelled);
    CHECK(query("SELECT count(*) FROM kernels") == "3");
}

TEST_CASE("Rows lead to their slices, or else to their times", "[sql]")
{
    Queries query(sample());
    CHECK(query.run("SELECT t.id, k.id FROM kernels k JOIN track t ON t.id = track_id").value().slice(1) == EventId{6});
    CHECK(query.run("SELECT name, count(*) FROM kernels GROUP BY name").value().slice(2) == EventId{7});
    CHECK(query.run("SELECT 99 AS id").value().slice(0) == EventId::None);
    CHECK(query.run("SELECT ts, dur FROM kernels").value().time(2) == Interval{200'000, 207'000});
    CHECK(!query.run("SELECT id FROM thread").value().slice);
}

TEST_CASE("The history of queries opens in its first format, and a later one is left alone", "[sql]")
{
    Scratch scratch;
    const std::filesystem::path file =
        scratch.write("queries.json", R"({"format": 1, "queries": ["SELECT 2", "SELECT 1"]})");
    REQUIRE(sql::rememberQuery(file, "SELECT 1"));
    CHECK(sql::readQueryHistory(file).value() == Texts{"SELECT 1", "SELECT 2"});

    const std::string later = R"({"format": 2, "queries": []})";
    CHECK(!sql::rememberQuery(scratch.write("queries.json", later), "SELECT 3"));
    CHECK(contentOf(file) == later);
}

} // namespace assay::test
