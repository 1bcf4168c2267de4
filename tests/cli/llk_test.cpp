#include "analysis/core/io/process.h"
#include "analysis/core/text.h"
#include "tests/cli/run.h"
#include "tests/unit/llk/sample.h"

#include <nlohmann/json.hpp>

namespace assay::test {

using llk::Sample;

namespace {

nlohmann::json answerOf(Texts arguments, int status = 0)
{
    arguments.emplace_back("--json");
    const Run result = run(kCli, arguments);
    INFO(result.out + result.err);
    REQUIRE(result.status == status);
    return nlohmann::json::parse(result.out);
}

Texts auditing(const Sample& sample, const Texts& options)
{
    Texts words{"llk", "audit", sample.facts(), "--arch", "wormhole"};
    words.insert(words.end(), options.begin(), options.end());
    return words;
}

} // namespace

TEST_CASE("llk audit gates a change against a baseline, and writes SARIF", "[llk]")
{
    const Sample sample;
    const std::string earlier = sample / "first/audit.wormhole.json";
    CHECK(answerOf(auditing(sample, {"--baseline", sample.audit(), "--fail-on-new"}))["gate"]["passed"] == true);
    // Since the first run, one store has lost its stall.
    const nlohmann::json gated =
        answerOf(auditing(sample, {"--baseline", earlier, "--fail-on-new", "--sarif", sample / "out.sarif"}), 3);
    CHECK((gated["changed"] == 1 && gated["new"] == 0));
    const nlohmann::json results = nlohmann::json::parse(contentOf(sample / "out.sarif"))["runs"][0]["results"];
    CHECK(results.size() == gated["candidates"]);
    const auto updated =
        std::ranges::find_if(results, [](const nlohmann::json& each) { return each["baselineState"] == "updated"; });
    CHECK(updated->at("locations")[0]["physicalLocation"]["region"]["startLine"] == 35);

    answerOf(auditing(sample, {"--checks", "cb-sync", "-o", sample / "narrow.json"}));
    CHECK(answerOf({"llk", "diff", sample / "narrow.json", sample.audit(), "--fail-on-new"}, 3)["new"] > 0);
}

TEST_CASE("llk audit refuses wrong usage, and never replaces an input or a review", "[llk]")
{
    Sample sample;
    for (const Texts& options : {Texts{"--checks", "mmio"}, Texts{"--checks", ""}, Texts{"--fail-on-new"}}) {
        CHECK(run(kCli, auditing(sample, options)).status == 2);
    }
    for (const std::string file : {sample.facts(), sample.review()}) {
        const std::string content = contentOf(file);
        CHECK(run(kCli, auditing(sample, {"-o", file})).status == 1);
        CHECK(contentOf(file) == content);
    }
    const Run empty =
        run(kCli, {"llk", "audit", sample.write("empty.jsonl", ""), "--arch", "quasar", "-o", sample / "empty.json"});
    CHECK((empty.status == 1 && empty.out.starts_with("DEGRADED: not an all-clear")));
    CHECK(contains(contentOf(sample / "empty.json"), "EMPTY_FACTS"));
}

TEST_CASE("llk audit --changed takes committed, unstaged and untracked files from git", "[llk]")
{
    Sample sample;
    const auto git = [&](const Texts& arguments) {
        ProcessRequest request{{"git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"},
                               sample / "source"};
        request.argv.insert(request.argv.end(), arguments.begin(), arguments.end());
        REQUIRE(llk::valueOf(runProcess(request)).succeeded());
    };
    git({"init", "-b", "main"});
    git({"add", "."});
    git({"commit", "-m", "base"});
    git({"switch", "-c", "work"});
    const Texts scoped = auditing(sample, {"--source", sample / "source", "-o", sample / "diff.json", "--changed"});
    CHECK(answerOf(scoped)["candidates"] == 0);

    sample.editSource(llk::kPack, "PACR(16)", "PACR(8)");
    git({"commit", "-am", "change"});
    sample.editSource(llk::kUnpack, "UNPACR(0)", "UNPACR(2)");
    sample.write("source/tt_llk_wormhole_b0/llk_lib/new.h", "");
    sample.write("source/README", "");
    CHECK(answerOf(scoped)["degraded"] ==
          nlohmann::json::array({"CHANGED_NO_FACTS: tt_llk_wormhole_b0/llk_lib/new.h"}));
    CHECK(nlohmann::json::parse(contentOf(sample / "diff.json"))["changed_files"].size() == 3);
    CHECK(run(kCli, auditing(sample, {"--source", sample / "source", "--changed", "no-such-branch"})).status == 2);
}

TEST_CASE("A review can be made, checked and exported from the command line", "[llk]")
{
    Sample sample;
    const std::string audit = sample / "run/audit.wormhole.json";
    const std::string review = sample / "run/review.wormhole.json";
    answerOf(auditing(sample, {"--checks", "reconfig-stall", "--source", sample / "source", "-o", audit}));
    answerOf({"llk", "review", "start", audit});
    const std::string candidate = answerOf({"llk", "show", review, "--list", "sites"})["rows"][0]["Candidate"];
    const Texts verdict{"llk", "review",      "verdict",  review,       "RACE", "--candidate", candidate, "--text",
                        "why", "--authority", "isa-path", "--revision", "1"};
    CHECK(answerOf(verdict, 1)["diagnostics"][0]["rule"] == "M14");
    answerOf({"llk", "review", "proceed", review, "--have", "isa-path=yes"});
    CHECK(answerOf({"llk", "review", "done", review}, 1)["diagnostics"][0]["rule"] == "M17");
    const std::string entry = answerOf(verdict)["added"][0];
    const std::string note = answerOf(
        {"llk", "review", "annotate", review, entry, "--text", "why", "--cite", llk::kPack + ":26-29"})["added"][0];
    answerOf({"llk", "review", "confirm", review, note});
    CHECK(answerOf({"llk", "review", "done", review})["status"] == "done");
    answerOf({"check", review});
    answerOf({"export", review, "-o", sample / "report.md"});
    CHECK(contains(contentOf(sample / "report.md"), "confirmed by its own author"));

    sample.editSource(llk::kPack, "t6_semaphore_drain", "t6_semaphore_flush");
    CHECK(answerOf({"check", review}, 1)["diagnostics"][0]["rule"] == "M19");
}

} // namespace assay::test
