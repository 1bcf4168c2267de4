// The readers of the other areas, and of what Assay stores.
#include "analysis/core/documents/field.h"
#include "analysis/core/report/export.h"
#include "analysis/core/report/safe_markdown.h"
#include "analysis/core/text.h"
#include "analysis/core/view_state.h"
#include "analysis/core/workspace.h"
#include "analysis/llk/check/run_audit.h"
#include "analysis/llk/extract/extract.h"
#include "analysis/plan/case_json.h"
#include "analysis/plan/draft/draft.h"
#include "analysis/plan/layout/notation.h"
#include "analysis/spill/read/tritonbench.h"
#include "tests/fuzz/target.h"

namespace assay::fuzz {

namespace {

Use stored(Folder& folder)
{
    folder.seedAll(folder.copy("resources/example/assay.json", "own/assay.json").parent_path(), "");
    const Report report{.title = "T", .summary = "# T\n\n| a |\n|---|\n| <br>[b](#t) |\n", .root = folder / "own"};
    for (const char* name : {"own/report.html", "own/report.md"}) {
        if (exportReport(report, folder / name, {})) {
            folder.seed(folder / name, test::contentOf(folder / name));
        }
    }
    folder.seed(folder / "own/view.json", R"({"format": 1, "view": {"start_ns": 1, "end_ns": 2}, "pinned": ["a"],
        "collapsed": [], "marks": [{"start_ns": 3, "end_ns": 4, "note": "n"}]})");
    folder.seed(folder / "own/tree.yaml", "a: &x [1, 0x1F, .5, ~, 'b']\nc: {d: *x}\ne: |\n  f\n");
    return [](const fs::path& file) {
        std::ignore = readWorkspace(file);
        std::ignore = readViewState(file);
        std::ignore = readTree(file);
        std::ignore = verifyExport(file);
        std::ignore = SafeMarkdown(test::contentOf(file)).toMarkdown();
    };
}

Use ppuCaptures(Folder& folder)
{
    const fs::path root = folder.copy("resources/example/ppu", "ppu");
    fs::remove(root / "timeline/attempt-1/fine.timeline.receipt.json");
    fs::remove(root / "acu/attempt-1/profile.extract.json");
    folder.seedAll(root, R"(attempt-1/.*(\.bin|\.acurep|raw\.csv)$)");
    return [](const fs::path& file) {
        checkAndReport(file);
        checkAndReport(file.parent_path() /
                       (file.extension() == ".bin" ? "fine.timeline.manifest.json" : "profile.collection.json"));
    };
}

Use ppuDocuments(Folder& folder)
{
    folder.seedAll(folder.copy("resources/example/ppu", "ppu"), R"(\.json$)");
    folder.seedFromCorpus(folder / "ppu/alone.json", "ppu/gather", R"((canonical|perfetto)\.json$)");
    return checkAndReport;
}

Use llkFacts(Folder& folder)
{
    const fs::path root = folder.copy("resources/example/llk", "llk");
    const fs::path facts = root / "second/facts.wormhole.jsonl";
    const fs::path registry = folder.write("llk/registry.json", "{}");
    folder.seedAll(root, R"(wormhole\.(jsonl|tsv|txt)$|cfg_defines\.h)");
    folder.seed(registry, test::contentOf(test::sourceFile("resources/llk/registry.json")));
    folder.seedFromCorpus(facts, "llk/synthetic", R"(\.jsonl$)");
    return [facts, registry](const fs::path& file) {
        if (file.extension() == ".h") {
            std::ignore = llk::readDefines(file);
        } else if (file == registry) {
            std::ignore = llk::auditFiles({.inputs = {.facts = {facts}, .registry = registry}});
        } else {
            checkAndReport(file.extension() == ".jsonl" ? file : facts);
        }
    };
}

/// A build log, and what the parser's process answers. A script stands in for that process.
Use llkExtraction(Folder& folder)
{
    const fs::path root = folder.copy("resources/example/llk/source", "source");
    const fs::path parser = folder.write("source/parser", "#!/bin/sh\n[ $# -gt 0 ] || cat \"$0.jsonl\"\n");
    fs::permissions(parser, fs::perms::owner_all);
    folder.write("source/parser.jsonl",
                 R"({"parse_errors":0,"first_error":"","lacks_file":false,"includes":["kernels/relay.cpp"],)"
                 R"("facts":[{"family":"call","file":"kernels/relay.cpp","off":1,"line":2,"name":"cb_push_back"}]})"
                 "\n");
    folder.seedAll(root, R"(build\.log|parser\.jsonl)");
    const llk::ExtractRequest request{
        .input = root / "build.log", .output = folder / "facts.jsonl", .usesCache = false, .extractor = parser};
    return [request](const fs::path&) {
        if (llk::extractBuildLog(request)) {
            std::ignore = llk::auditFiles({.inputs = {.facts = {request.output}}});
        }
    };
}

Use llkReviews(Folder& folder)
{
    const fs::path root = folder.copy("resources/example/llk", "llk");
    folder.seedAll(root, R"(wormhole\.json$|llk_unpack_tile\.h)");
    return [review = root / "second/review.wormhole.json"](const fs::path&) { checkAndReport(review); };
}

Use planCheckouts(Folder& folder)
{
    const fs::path root = folder.copy("tests/data/plan/checkouts", "checkouts");
    const fs::path mint = folder.write("checkouts/mindspore/python/mindspore/mint/__init__.py",
                                       "from mindspore.ops.auto_generate import (exp_op as e,\n    RunningTotal)\n\n"
                                       "@traced\ndef exp(input, *, base: float = 2.0):\n    \"\"\"Text.\"\"\"\n"
                                       "    return e(input)  # one call\n\ntotal = RunningTotal()\n");
    folder.seedAll(root, "");
    folder.seedFromCorpus(mint, "plans/sources", R"(\.py$)");
    const std::vector<std::string> names{"torch.cumsum", "mint.exp", "mint.cumsum", "RunningTotal"};
    return [root, interfaces = plan::parseInterfaces(names).value()](const fs::path&) {
        if (const Result<plan::Checkouts> checkouts = plan::indexCheckouts({root, root, root})) {
            std::ignore = plan::draftPlan({.interfaces = interfaces, .op = plan::findOperator("cumsum")}, *checkouts);
        }
    };
}

Use planDocuments(Folder& folder)
{
    const fs::path root = folder.copy("resources/example/plan", "plan");
    folder.seedAll(root, "");
    folder.seedFromCorpus(root / "column_scale.yaml", "plans/describe", R"(\.yaml$)");
    folder.seedFromCorpus(root / "Linear_dist_op_plan.md", "plans/gate", R"(\.md$)");
    return [](const fs::path& file) {
        checkAndReport(file);
        std::ignore = plan::readCase(file).map(
            [](const plan::CaseFile& read) { return plan::enumerate(read.call, plan::parseMesh("2").value()); });
    };
}

/// The lines of a case as they are typed: operator, shapes, attributes, mesh, and a layout for each input.
Use planNotation(Folder& folder)
{
    for (const plan::OperatorPtr& op : plan::catalogue()) {
        const plan::Call call = plan::exampleCall(op);
        std::string text = op->name + '\n' + plan::shapesText(call.shapes) + '\n' +
                           plan::attributesText(call.attributes) + "\ndp=2,tp=2\n";
        for (std::size_t input = 0; input < call.shapes.size(); ++input) {
            text += input == 0 ? "S(0),R\n" : "R,R\n";
        }
        folder.seed(folder / "case.txt", text);
    }
    return [](const fs::path& file) {
        const std::string text = test::contentOf(file);
        std::vector<std::string_view> lines = split(text, '\n');
        lines.resize(std::max<std::size_t>(lines.size(), 4));
        std::ignore = orRejection([&] {
            const plan::Call call = orReject(plan::changed(plan::exampleCall(orReject(plan::chooseOperator(lines[0]))),
                                                           orReject(plan::parseAttributes(lines[2])),
                                                           orReject(plan::parseShapes(lines[1]))));
            const plan::Mesh mesh = orReject(plan::parseMesh(lines[3]));
            std::vector<plan::Layout> layouts;
            for (std::size_t input = 0; input < call.shapes.size() && input + 4 < lines.size(); ++input) {
                layouts.push_back(orReject(plan::parseLayout(lines[input + 4], mesh, call.shapes[input].size())));
            }
            return plan::assess(call, mesh, layouts);
        });
    };
}

Use spillCaptures(Folder& folder)
{
    const fs::path root = folder.copy("resources/example/spill", "spill");
    folder.seedAll(root, R"(cap80/|acc256\.csv)");
    folder.seedFromCorpus(root / "backends/acc256.csv", "spill", R"(^(ncu|compiler)/.*\.(csv|txt|log)$)");
    folder.seed(root / "bench.csv", "x_val;triton-latency;tile-latency\n(4, 8);0.5;0.25\n");
    return [](const fs::path& file) {
        checkAndReport(file);
        std::ignore = spill::readTritonBench(test::contentOf(file), file);
    };
}

Use spillDocuments(Folder& folder)
{
    const fs::path root = folder.copy("resources/example/spill", "spill");
    folder.copy("tests/data/spill_bundle_1.tar.zst", "spill/bundle.tar.zst");
    folder.seedAll(root, R"(study\.json|\.yaml|\.zst)");
    folder.seedFromCorpus(root / "capsule.yaml", "spill/capsules", R"(\.yaml$)");
    return checkAndReport;
}

} // namespace

std::vector<Target> documentTargets()
{
    return {{"stored", stored},
            {"ppu_captures", ppuCaptures},
            {"ppu_documents", ppuDocuments},
            {"llk_facts", llkFacts},
            {"llk_extraction", llkExtraction},
            {"llk_reviews", llkReviews},
            {"plan_checkouts", planCheckouts},
            {"plan_documents", planDocuments},
            {"plan_notation", planNotation},
            {"spill_captures", spillCaptures},
            {"spill_documents", spillDocuments}};
}

} // namespace assay::fuzz
