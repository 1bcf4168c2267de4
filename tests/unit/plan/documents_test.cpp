#include "analysis/core/io/files.h"
#include "analysis/core/text.h"
#include "analysis/plan/check/check.h"
#include "analysis/plan/gate.h"
#include "analysis/plan/ops/description.h"
#include "analysis/plan/text/scenario_rows.h"
#include "tests/support/random.h"
#include "tests/support/traces.h"
#include "tests/unit/plan/samples.h"

namespace assay::test {

namespace fs = std::filesystem;
using namespace plan;

namespace {

std::string errorsOf(const std::string& text, const fs::path& file)
{
    std::vector<Diagnostic> problems = checkPlan(text, file);
    std::erase_if(problems, [](const Diagnostic& problem) { return problem.severity != Severity::Error; });
    return rulesOf(problems);
}

std::string replaced(std::string text, std::string_view old, std::string_view replacement)
{
    return text.replace(text.find(old), old.size(), replacement);
}

Signature signatureIn(const fs::path& checkout, const std::string& name)
{
    return indexMindSpore(checkout).value().signatureOf(interfacesOf(name)[0]).value();
}

/// A MindSpore checkout with the Primitives Alpha, Beta and Cast.
void writePrimitives(Scratch& scratch)
{
    for (const std::string folder : {"ops/op_def/yaml", "python/mindspore/mint", "python/mindspore/ops"}) {
        fs::create_directories(scratch / ("mindspore/" + folder));
    }
    for (const std::string key : {"alpha", "beta", "cast"}) {
        scratch.write("mindspore/ops/op_def/yaml/" + key + "_op.yaml", key + ": {args: {x: {dtype: tensor}}}");
    }
}

} // namespace

TEST_CASE("A draft for every catalogue operator has no error, with or without checkouts", "[plan]")
{
    const Checkouts samples = indexCheckouts(sampleCheckouts()).value();
    for (const OperatorPtr& op : catalogue()) {
        const std::string torch = "torch." + (op->torchNames.empty() ? op->name : op->torchNames[0]);
        const std::string primitive = op->primitives.empty() ? "mint." + op->name : op->primitives[0];
        for (const std::string& names : {torch, primitive, fmt::format("{} mint.{} {}", torch, op->name, primitive)}) {
            for (const auto tongue : {Wording::Tongue::Chinese, Wording::Tongue::English}) {
                const DraftRequest request{.interfaces = interfacesOf(names), .wording = Wording(tongue), .op = op};
                const PlanDraft draft =
                    draftPlan(request, tongue == Wording::Tongue::Chinese ? Checkouts() : samples).value();
                CAPTURE(names);
                CHECK(errorsOf(draft.text, draft.fileName()).empty());
                CHECK(Outline(draft.text).call().value() == exampleCall(op));
            }
        }
    }
}

TEST_CASE("What cannot be read is left open with its reason", "[plan]")
{
    const auto openIn = [](const PlanDraft& draft) {
        CHECK(errorsOf(draft.text, draft.fileName()).empty());
        return draft.text;
    };
    const std::string bare = openIn(draftPlan({interfacesOf("mint.sort torch.sort")}, {}).value());
    CHECK(contains(bare, "（no_checkout）"));
    CHECK(!contains(bare, "SortExt"));
    CHECK(contains(openIn(draftOf("torch.roll")), "（no_rule）"));
    CHECK(contains(openIn(draftOf("torch.sort")), "（not_found）"));
    CHECK(contains(openIn(draftOf("mint.exp")), "（no_doc）"));
    CHECK(contains(openIn(draftOf("mint.exp CumsumExt")), "（conflict）"));
    CHECK(contains(openIn(draftOf("torch.cumsum", {.shapes = {{2048, 1024}}})), "（not_simulated）"));
    CHECK(draftPlan({interfacesOf("torch.max")}, {}).error().rule == "ambiguous");

    const OperatorPtr wrong = parseDescription("name: A\nsizes: {b: 2, c: 4}\ninputs: {x: b c}\noutputs: {y: b c}\n"
                                               "body: [{to: y, op: softmax, args: [x]}]",
                                               {})
                                  .value();
    const std::string disproved = openIn(draftOf("torch.cumsum", {.op = wrong, .isScopeConfirmed = true}));
    CHECK(claimsIn(Outline(disproved)).size() == 2);
    CHECK(rulesOf(checkPlan(disproved, "Cumsum_dist_op_plan.md")) == "W01");
}

TEST_CASE("Signatures keep their defaults as text, and quote the doc", "[plan]")
{
    const Overload primitive = signatureIn(sampleCheckouts().mindSpore, "mint.cumsum").overloads.at(0);
    CHECK(overloadText(primitive) ==
          "CumsumExt(tensor input, int dim=-1, float eps=1e-6, str mode='fast') -> (output)");
    CHECK(primitive.hardware == Texts{"Ascend", "GPU"});
    CHECK(primitive.lacksKernelOn == Texts{"CPU"});
    CHECK(primitive.quotations ==
          Texts{"Adds up along a dimension. It is slower on Atlas boards.",
                "Args:\n    input (Tensor): float16 or float32.\n\n    dim (int): which | dimension."});

    const std::string awkward = R"-(int[2] s=[1, 2], *, str t="a,\")", int u)-";
    const auto schema = parseSchema("f.g(Tensor(a -> *)[] self, " + awkward + ") -> (Tensor(a!) p, int)");
    CHECK(overloadText(schema.value().overload) == "f.g(Tensor[] input, " + awkward + ") -> (Tensor p, int)");
    CHECK(!parseSchema("f(Tensor self"));
}

TEST_CASE("Differing keyword-only names make an elementwise operator a subclass", "[plan]")
{
    const PlanDraft both = draftOf("torch.exp mint.exp");
    CHECK(contains(both.text, "distributed_op_class: ExpDistributedOp"));
    CHECK(rulesOf(both.warnings) == "already_registered");
    CHECK(contains(draftOf("torch.exp").text, "纯 YAML 注册"));
}

TEST_CASE("A name is traced through imports, calls and cycles, but not through strings", "[plan]")
{
    Scratch scratch;
    writePrimitives(scratch);
    scratch.write("mindspore/python/mindspore/mint/__init__.py",
                  "from ..ops.more import *\r\nfrom ..ops.more import one as \\\r\n    two\r\n"
                  "def both(x):\r\n    '''\r\ndef both(): pass'''\r\n    return two(x) + loop(x)\r\n"
                  "def hidden(x):\r\n    op = two\r\n    return op(Cast()(x))\r\n"
                  "def quiet(x):\r\n    return \"two(x) \\\" # \" + x.two(1)\r\n");
    scratch.write("mindspore/python/mindspore/ops/more.py",
                  "one = P.Alpha()\ndef loop(x):\n    return loop(Cast()(x)) or Beta()\n");
    CHECK(signatureIn(scratch / "", "mint.two").overloadNames() == Texts{"Alpha"});
    CHECK(signatureIn(scratch / "mindspore/ops", "mint.both").overloadNames() == Texts{"Alpha", "Beta"});
    CHECK(signatureIn(scratch / "", "mint.hidden").open.at(0).code == OpenCode::NotFound);
    CHECK(signatureIn(scratch / "", "mint.quiet").open.at(0).code == OpenCode::NotFound);
}

TEST_CASE("A malformed definition is an error only for a name that it may hide", "[plan]")
{
    Scratch scratch;
    writePrimitives(scratch);
    const fs::path broken = scratch.write("mindspore/ops/op_def/yaml/beta_op.yaml", "beta:\n  args: [\n  x: 1\n}");
    const Checkouts checkouts = indexCheckouts({scratch / ""}).value();
    CHECK(rulesOf(survey(interfacesOf("Alpha"), checkouts).value().warnings) == "bad_yaml");
    const Diagnostic error = survey(interfacesOf("Beta"), checkouts).error();
    CHECK(error.file == broken);
    CHECK(error.place.line == 4);
    CHECK(indexCheckouts({.pyTorch = scratch / ""}).error().rule == "bad_checkout");
}

TEST_CASE("A case that is added keeps the plan valid, whatever its line breaks", "[plan]")
{
    const PlanDraft draft = draftOf("torch.cumsum mint.cumsum");
    const std::string text = QString::fromStdString(draft.text).replace("\n", "\r\n").toStdString();
    const Call call = callOf("cumsum");
    const Mesh mesh = parseMesh("2x2").value();
    const Case tried = assess(call, mesh, mapsOf("((1,0),-1,-1)", mesh)).value().tried.value();
    const std::string grown = applyEdits(text, editsToAdd(text, call, tried).value());
    CHECK(checkPlan(grown, draft.fileName()).empty());
    CHECK(contains(grown, "\r\n| shard_1 | (2,2) dp,tp | ((1,0),-1,-1) | — | ((1,0),-1,-1) | proved |\r\n"));
    CHECK(split(grown, '\n').size() == split(text, '\n').size() + 4);
    CHECK(editsToAdd(grown, call, tried).error().message == "The plan has this case already.");
    CHECK(!editsToAdd(text, callOf("cumsum", {}, "dim=1"), tried));
}

TEST_CASE("The spaces in a heading or a field's name do not matter", "[plan]")
{
    std::string text = draftOf("torch.cumsum mint.cumsum").text;
    text = replaced(text, "MindSpore 接口", "MindSpore接口");
    text = replaced(text, "分布式 Layout 推导规则", "分布式\u00A0Layout\u3000推导规则");
    text = replaced(text, "mint → Primitive 映射：", "mint→Primitive映射: ");
    CHECK(checkPlan(text, "Cumsum_dist_op_plan.md").empty());
}

TEST_CASE("A fix mends the problem that offers it", "[plan]")
{
    const std::string right = draftOf("mint.cumsum", {.isScopeConfirmed = true}).text;
    for (const std::string& wrong : {draftOf("mint.cumsum").text, replaced(right, "overload：否", "overload：是"),
                                     replaced(right, "| (0,-1,-1) | proved", "| (-1,0,-1) | proved")}) {
        const std::vector<Diagnostic> problems = checkPlan(wrong, "Cumsum_dist_op_plan.md");
        REQUIRE(problems.size() == 1);
        CHECK(applyEdits(wrong, problems[0].fix.value().edits) == right);
    }
}

TEST_CASE("However a plan is cut about, its problems lie within it", "[plan]")
{
    const PlanDraft draft = draftOf("torch.nn.functional.linear mint.cumsum");
    forSeeds(300, [&](Random& random) {
        std::string text = draft.text;
        for (std::size_t edits = random.below(12); edits > 0; --edits) {
            text.replace(random.below(text.size()), random.below(random.oneIn(8) ? 200 : 3),
                         random.among({"", "|", "\n", "`", "9", "(", ";", "\n```\n", "[待确认]", "\n|\n", "0"}));
        }
        for (const Diagnostic& problem : checkPlan(text, draft.fileName())) {
            REQUIRE(problem.place.line.value() - 1 < split(text, '\n').size());
            CHECK(!applyEdits(text, problem.fix.value_or(Fix()).edits).empty());
        }
    });
}

TEST_CASE("A confirmation needs a name and the present hash, and holds only for those bytes", "[plan]")
{
    Scratch scratch;
    const fs::path file = savePlan(draftOf("torch.cumsum"), scratch / "plans", IfExisting::Refuse).value();
    CHECK(confirmPlan(file, "reviewer", readGate(file)->sha256).error().rule == "open");

    const PlanDraft draft = draftOf("torch.cumsum", {.isScopeConfirmed = true});
    CHECK(savePlan(draft, scratch / "plans", IfExisting::Refuse).error().rule == "exists");
    REQUIRE(savePlan(draft, scratch / "plans", IfExisting::Replace));
    const std::string hash = readGate(file)->sha256;
    CHECK(confirmPlan(file, " ", hash).error().rule == "no_name");
    CHECK(confirmPlan(file, "reviewer", hash.substr(0, 11)).error().rule == "short_hash");
    CHECK(confirmPlan(file, "reviewer", std::string(12, '0')).error().rule == "wrong_hash");
    CHECK(readGate(file)->state() == GateState::Awaiting);

    REQUIRE(confirmPlan(file, "reviewer", hash.substr(0, 12)));
    CHECK(readGate(file)->state() == GateState::Confirmed);
    REQUIRE(saveFile(file, "\xEF\xBB\xBF" + draft.text));
    CHECK(readGate(file)->state() == GateState::Stale);
}

TEST_CASE("The first formats of a plan's stored files still open", "[plan]")
{
    Scratch scratch;
    scratch.write("A_dist_op_plan.confirm.json", R"({"schema": "assay.plan-confirmation/1", "plan_sha256": "ab",
        "confirmed_by": "reviewer", "confirmed_at": "2027-01-02T08:00:00Z"})");
    const Confirmation record = readRecord(scratch / "A_dist_op_plan.md").value();
    CHECK(record.by + record.at + record.sha256 == "reviewer2027-01-02T08:00:00Zab");

    REQUIRE(makeFolder(configFolder()));
    REQUIRE(saveFile(configFolder() / "plan_checkouts.json",
                     R"({"format": 1, "mindspore": "/m", "pytorch": "", "hyper_parallel": "/h"})"));
    CHECK(rememberedCheckouts().value() == CheckoutPaths{"/m", "", "/h"});
}

} // namespace assay::test
