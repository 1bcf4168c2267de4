// Many ranks, SQL and excerpts, as scripts run them.
#include "analysis/core/io/files.h"
#include "analysis/core/io/process.h"
#include "analysis/core/text.h"
#include "tests/cli/run.h"

#include <nlohmann/json.hpp>

namespace assay::test {

namespace fs = std::filesystem;

namespace {

std::map<std::string, std::string> sheetsIn(const fs::path& folder)
{
    std::map<std::string, std::string> sheets;
    for (const fs::path& file : filesIn(folder, ".csv")) {
        sheets[file.stem()] = contentOf(file);
    }
    return sheets;
}

} // namespace

// The example's generator slows rank 5's data loader, and sets the second host's clock 2.4 ms ahead.
TEST_CASE("trace ranks names the straggler and writes the sheets, and its report can be exported", "[cli]")
{
    const Scratch scratch;
    const fs::path ranks = sourceFile("resources/example/ranks");
    const Run done = run(kCli, {"trace", "ranks", ranks, "-o", scratch / "out", "--json"});
    const auto answer = nlohmann::json::parse(done.out);
    CHECK(done.status == 0);
    CHECK(answer.at("straggler") == 5);
    CHECK(answer.at("straggler_activity").at(0).at("name") == "enumerate(DataLoader)#__next__");
    CHECK(answer.at("ranks").at(8).at("clock_offset_us").get<double>() == Approx(2400).margin(3));
    CHECK(sheetsIn(scratch / "out").contains("nccl_all2allv_heatmap"));

    // A later run leaves no sheet of the earlier one behind.
    CHECK(run(kCli, {"trace", "ranks", sourceFile("resources/example/prefetched.json.gz"), "-o", scratch / "out"})
              .status == 0);
    CHECK(!sheetsIn(scratch / "out").contains("nccl_all2allv_heatmap"));
    CHECK(run(kCli, {"trace", "ranks", scratch / "absent"}).status == 1);
    CHECK(run(kCli, {"trace", "ranks", ranks, "--gpus-per-node", "0"}).status == 2);

    CHECK(run(kCli, {"export", ranks, "-o", scratch / "ranks.md"}).status == 0);
    CHECK(contains(contentOf(scratch / "ranks.md"), "Rank 5 is the straggler"));
}

TEST_CASE("Under MPI the output is that of threads, byte for byte", "[cli]")
{
    const fs::path program = fs::path(kCli).replace_filename("assay-mpi");
    const std::optional<fs::path> mpirun = findProgram("mpirun");
    if (!mpirun || !fs::exists(program)) {
        WARN("SKIPPED: MPI is not installed.");
        return;
    }
    Scratch scratch;
    fs::copy(sourceFile("resources/example/ranks"), scratch / "ranks");
    scratch.write("ranks/rank3.json.gz", contentOf(scratch / "ranks/rank3.json.gz").substr(0, 3000));
    scratch.write("ranks/rank4.json.gz", "garbage");
    const auto underMpi = [&](const Texts& arguments) {
        Texts all{"--allow-run-as-root",
                  "--oversubscribe",
                  "--quiet",
                  "-n",
                  "3",
                  "--mca",
                  "pml",
                  "ob1",
                  "--mca",
                  "btl",
                  "self,tcp",
                  "--mca",
                  "btl_tcp_if_include",
                  "lo",
                  "--mca",
                  "oob_tcp_if_include",
                  "lo",
                  program};
        all.insert(all.end(), arguments.begin(), arguments.end());
        return run(mpirun->c_str(), all);
    };
    const Texts arguments{"trace", "ranks", scratch / "ranks", "-o", scratch / "out", "--json"};
    const Run threaded = run(kCli, arguments);
    const auto sheets = sheetsIn(scratch / "out");
    fs::remove_all(scratch / "out");

    const Run spread = underMpi(arguments);
    CHECK(spread.status == 0);
    CHECK(spread.out == threaded.out);
    CHECK(sheets.size() > 8);
    CHECK((sheetsIn(scratch / "out") == sheets));
    CHECK(underMpi({"trace", "ranks"}).status == 2);
}

TEST_CASE("trace query prints CSV or JSON, and trace excerpt saves a step", "[cli]")
{
    Scratch scratch;
    const fs::path trace = scratch.write("t.json", TraceText()
                                                       .host("user_annotation", "first", 10, 20)
                                                       .call("aten::mm", 11, "=gemm", 40)
                                                       .call("aten::relu", 100, "relu", 5)
                                                       .json());
    const std::string statement = "SELECT name, dur FROM kernels";
    CHECK(run(kCli, {"trace", "query", trace, statement}).out == "name,dur\n'=gemm,40000\nrelu,5000\n");
    CHECK(nlohmann::json::parse(run(kCli, {"trace", "query", trace, statement, "--json"}).out)
              .at("rows")
              .at(1)
              .at("dur") == 5000);
    const Run refused = run(kCli, {"trace", "query", trace, "DELETE FROM slice"});
    CHECK(refused.status == 1);
    CHECK(contains(refused.err, "[read_only]"));

    CHECK(run(kCli, {"trace", "excerpt", trace, "--step", "1", "-o", scratch / "part.json"}).status == 0);
    CHECK(run(kCli, {"trace", "query", scratch / "part.json", "SELECT operator FROM kernels"}).out ==
          "operator\naten::mm\n");
    CHECK(run(kCli, {"trace", "excerpt", trace, "-o", trace}).status == 1);
}

} // namespace assay::test
