#include "analysis/core/text.h"
#include "tests/cli/run.h"
#include "tests/unit/plan/samples.h"

#include <nlohmann/json.hpp>

namespace assay::test {

namespace {

nlohmann::json answerOf(Texts arguments, int status)
{
    arguments.insert(arguments.begin(), "plan");
    arguments.emplace_back("--json");
    const Run result = run(kCli, arguments);
    INFO(result.err);
    CHECK(result.status == status);
    return nlohmann::json::parse(result.out);
}

} // namespace

TEST_CASE("plan derive, prove and enumerate answer for a call on a mesh", "[cli][plan]")
{
    const Scratch scratch;
    const Texts contracted = {"matmul", "--shape", "2,4", "--shape", "4x6", "--layout", "S(1)", "--layout", "(0,-1)"};
    const auto with = [&](const std::string& command, const Texts& more) {
        Texts all = contracted;
        all.insert(all.begin(), command);
        all.insert(all.end(), more.begin(), more.end());
        return all;
    };
    const nlohmann::json derived = answerOf(with("derive", {}), 0);
    CHECK(derived["outputs"][0]["tensor_map"] == "(-1,-1) Partial(dp:sum)");
    CHECK(derived["verdict"] == "proved");
    CHECK(answerOf(with("derive", {"--mesh", "3"}), 1)["refused"] == "L02");
    CHECK(answerOf(with("prove", {"--claim", "R"}), 1)["element"] == nlohmann::json{0, 0});
    CHECK(answerOf(with("prove", {"--claim", "(-1,7)"}), 1)["reason"] == "shape");
    CHECK(answerOf({"enumerate", "torch.softmax", "--shape", "4,6", "--attr", "dim=0"}, 0)["legal"].size() == 2);
    CHECK(answerOf({"enumerate", "relu", "--mesh", "4096x4096"}, 1)["diagnostics"][0]["rule"] == "bad_mesh");
    CHECK(answerOf({"enumerate", "relu", "--attr", "dim=0"}, 1)["diagnostics"][0]["rule"] == "bad_attribute");
}

TEST_CASE("plan gate opens only between a confirmation and the next edit", "[cli][plan]")
{
    const Scratch scratch;
    const std::string checkouts = sampleCheckouts().mindSpore;
    answerOf({"checkouts", "--mindspore", checkouts, "--pytorch", checkouts}, 0);
    CHECK(answerOf({"search", "CUMSUME"}, 0)["interfaces"] == nlohmann::json{"CumsumExt"});
    CHECK(answerOf({"signature", "mint.exp"}, 0)["signatures"][0]["functional_overload"] == true);

    const Texts draft = {"draft", "torch.cumsum", "mint.cumsum", "-o", scratch / "plans"};
    const nlohmann::json drafted = answerOf(draft, 0);
    const std::string file = drafted["plan"];
    CHECK(answerOf(draft, 1)["diagnostics"][0]["rule"] == "exists");
    CHECK(answerOf({"gate", file}, 3)["state"] == "awaiting");
    answerOf({"confirm", file, "--by", "reviewer", "--hash", drafted["sha256"]}, 0);
    CHECK(answerOf({"gate", file}, 0)["record"]["confirmed_by"] == "reviewer");

    CHECK(run(kCli, {"export", file, "-o", scratch / "plans/plan.html"}).status == 0);
    CHECK(contains(contentOf(scratch / "plans/plan.html"), "允许场景总览"));
    CHECK(run(kCli, {"check", scratch / "plans/plan.html"}).status == 0);

    answerOf({"add", file, "--mesh", "4", "--layout", "S(0)"}, 0);
    CHECK(answerOf({"gate", file}, 3)["state"] == "stale");
    CHECK(run(kCli, {"check", file}).status == 0);
    answerOf({"gate", scratch / "absent.md"}, 1);
}

TEST_CASE("check disproves a description whose labels are wrong", "[cli][plan]")
{
    Scratch scratch;
    const Run result =
        run(kCli, {"check", scratch.write("mean.yaml", "name: M\nsizes: {c: 4}\ninputs: {x: c}\noutputs: {y: }\n"
                                                       "reduce: {c: sum}\nbody: [{to: y, op: mean, args: [x]}]")});
    CHECK(result.status == 1);
    CHECK(contains(result.err, "[disproved]"));
}

} // namespace assay::test
