#include "analysis/core/text.h"
#include "analysis/llk/audit/audit_file.h"
#include "analysis/llk/audit/compare.h"
#include "analysis/llk/check/run_audit.h"
#include "analysis/llk/extract/extract.h"
#include "analysis/llk/extract/units.h"
#include "analysis/llk/facts/tokens.h"
#include "analysis/llk/open.h"
#include "analysis/llk/publish/seam_graph.h"
#include "analysis/llk/review/drift.h"
#include "tests/support/random.h"
#include "tests/unit/llk/sample.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <iostream>

namespace assay::llk {

namespace fs = std::filesystem;
using test::contentOf;

namespace {

Audit auditOf(const Sample& sample, const fs::path& facts, AuditOptions options = {})
{
    return valueOf(auditFiles({Arch::Wormhole, {{facts}, sample / "second/defines.wormhole.tsv"}, std::move(options)}))
        .audit;
}

Texts idsOf(const Audit& audit)
{
    Texts ids;
    std::ranges::transform(audit.findings, std::back_inserter(ids),
                           [](const Finding& f) { return f.id + f.fullHint(); });
    std::ranges::transform(audit.seams, std::back_inserter(ids), &Seam::id);
    return ids;
}

std::string replaced(std::string text, std::string_view before, std::string_view after)
{
    for (std::size_t at = 0; (at = text.find(before, at)) != std::string::npos; at += after.size()) {
        text.replace(at, before.size(), after);
    }
    return text;
}

bool hasLibclang()
{
    const bool isThere = Extractor::find().has_value();
    std::cout << (isThere ? "" : "SKIPPED: built without libclang\n");
    return isThere;
}

} // namespace

TEST_CASE("Facts give the same audit in any order, repeated, and as other programs save them", "[llk]")
{
    Sample sample;
    const std::string text = contentOf(sample.facts());
    const Texts expected = idsOf(auditOf(sample, sample.facts()));
    std::string utf16 = "\xFF\xFE";
    for (const char c : text) {
        utf16.append({c, '\0'});
    }
    for (const std::string& saved : {"\xEF\xBB\xBF" + replaced(text, "\n", "\r\n\r\n"), utf16,
                                     replaced(text, "\"tt_llk_", "\"/a/math/./tt_llk_")}) {
        const Audit audit = auditOf(sample, sample.write("saved.jsonl", saved));
        CHECK((idsOf(audit) == expected && audit.degraded.empty()));
    }
    test::forSeeds(10, [&](test::Random& random) {
        std::vector<nlohmann::json> facts;
        for (const std::string_view line : split(text, '\n')) {
            const nlohmann::json unit = nlohmann::json::parse(line);
            facts.insert(facts.end(), unit["facts"].begin(), unit["facts"].end());
        }
        std::string shuffled; // longer than one of the reader's blocks
        for (std::size_t left = facts.size(); left > 0; --left) {
            std::swap(facts[random.below(left)], facts[left - 1]);
            shuffled += nlohmann::json{{"facts", std::vector(1 + random.below(60), facts[left - 1])}}.dump() + '\n';
        }
        REQUIRE(idsOf(auditOf(sample, sample.write("shuffled.jsonl", shuffled))) == expected);
    });
}

TEST_CASE("Damaged facts are counted, and the audit can still be saved and read", "[llk]")
{
    Sample sample;
    const std::string text = contentOf(sample.facts());
    test::forSeeds(100, [&](test::Random& random) {
        std::string damaged = text;
        damaged.replace(random.below(text.size()), random.below(4),
                        random.among({"", "\\\"", "\\n", "<", "9999999999", "\xFF", "(", "\n"}));
        const std::vector<std::string_view> lines = split(damaged, '\n');
        const bool isBroken = std::ranges::any_of(
            lines, [](std::string_view line) { return !line.empty() && !nlohmann::json::accept(line); });
        const Audit audit = auditOf(sample, sample.write("damaged.jsonl", damaged));
        REQUIRE((!isBroken || audit.degraded.at(0).starts_with("BAD_RECORDS")));
        REQUIRE(idsOf(valueOf(readAudit(sample.write("audit.json", auditText(audit, sample / ""))))) == idsOf(audit));
    });
}

TEST_CASE("The texts of facts, defines and commands are read by their own rules", "[llk]")
{
    CHECK(calleeName("ns::write<A<B>, (1 << 3), 1 << 2>") == "write");
    CHECK(calleeName("noc->template async_read<true>") == "async_read");
    CHECK(hasWord("p_stall::PACK | p_stall::THCON", "PACK"));
    CHECK_FALSE(hasWord("p_stall::UNPACK | STALL_PACK", "PACK"));
    CHECK(shellWords(R"(cd 'a b' && g++ -DX="\"y z\"" a\ b '')") ==
          Texts{"cd", "a b", "&&", "g++", "-DX=\"y z\"", "a b", ""});
    CHECK_FALSE(shellWords("g++ 'open"));

    test::Scratch scratch;
    const Defines defines = valueOf(readDefines(
        scratch.write("cfg_defines.h", "#define A 0x1FUL // c\r\n # define B 12\n#define C A + 1\n#define D(x) 3\n")));
    CHECK(defines == Defines{{"A", 31}, {"B", 12}});
    CHECK(valueOf(readDefines(scratch.write("d.tsv", "Fields\n\nname;value\nA;0x1f\nB;12\n"))) == defines);
    CHECK(readDefines(scratch.write("d.tsv", "name\tvalue\nA\tmany\n")).error().place.line == 2U);
}

TEST_CASE("Upstream's audit opens, says what it lacks, and can be compared with ours", "[llk]")
{
    Sample sample;
    const Audit ours = auditOf(sample, sample.facts(), {{Checker::Reconfig}});
    const Audit upstream = valueOf(readAudit(sample.write("upstream.json", R"({"tool": "llk-audit", "arch": "wormhole",
 "authority": "advisory", "parse_errors": 3, "scoped_to_changed": false,
 "checks": {"reconfig-stall": {"count": 1, "findings": [
  {"file": "/metal/tt_llk_wormhole_b0/llk_lib/llk_pack_tile.h", "line": 15, "function": "pack_reconfig_stride",
   "kind": "reconfig_stall", "hint": "NO_UNIT_DRAIN", "detail": "",
   "evidence": ["llk_pack_tile.h:14 a stall"]}]}}})")));
    CHECK(upstream.findings.at(0).id == "reconfig-stall|" + kPack + "|pack_reconfig_stride|reconfig_stall||1");
    CHECK(upstream.findings[0].thread == Thread::Pack);
    CHECK(upstream.findings[0].sites == std::vector<Site>{{kPack, 14}, {kPack, 15}});
    CHECK(isIn("NOT_RUN: mmio-race", upstream.bounds));
    const std::vector<Change> changes = valueOf(compareAudits(upstream, ours));
    CHECK((changes.size() == 1 && changes[0].kind == ChangeKind::Changed && !changes[0].isRegression()));
}

TEST_CASE("An audit of format 1 opens", "[llk]")
{
    test::Scratch scratch;
    const Audit audit =
        valueOf(readAudit(scratch.write("audit.json", R"({"tool": "assay", "format": 1, "arch": "quasar",
 "parse_errors": 0, "scoped_to_changed": true, "changed_files": ["a.h"], "inputs": {"facts": ["f.jsonl"]},
 "checks": {"cfg-word-overlap": {"findings": [
  {"id": "cfg-word-overlap|||shared_word@CONFIG:1||1", "file": "a.h", "line": 2, "off": 9, "thread": "MATH",
   "kind": "shared_word@CONFIG:1", "hint": "CROSS_THREAD_SHARED_WORD",
   "evidence": ["b.h:4 partner PACK cfg[X] = …"], "sites": [{"file": "a.h", "line": 2}],
   "writers": [{"file": "b.h", "line": 4, "thread": "PACK", "field": "X", "mode": "full", "mask": 4294967295,
                "exact": true}]}]}},
 "seams": [{"id": "S01|||cfg:1", "row": "S01", "key": "cfg:1", "sites": [{"file": "b.h", "line": 4}],
            "threads": ["PACK"]}],
 "unknown_calls": [{"name": "noc_x", "file": "a.h", "line": 1, "count": 2}]})")));
    CHECK(audit.findings.at(0).evidence.at(0).role == Role::Partner);
    CHECK(audit.findings[0].writers.at(0).mask == ~0U);
    CHECK(audit.seams.at(0).sites.at(0).thread == Thread::Pack);
    CHECK(audit.inputs.facts.at(0).filename() == "f.jsonl");
}

TEST_CASE("A seam with very many partners lists some, and stays in the scope of each", "[llk]")
{
    Sample sample;
    const std::string text = contentOf(sample.facts());
    std::string copies;
    for (int copy = 100; copy < 200; ++copy) {
        copies += replaced(text, "tt_llk_wormhole_b0", fmt::format("tt_llk_{}", copy));
    }
    const Audit audit = auditOf(sample, sample.write("copies.jsonl", copies),
                                {.changedFiles = Texts{"tt_llk_199/llk_lib/llk_math_tile.h"}});
    CHECK(std::ranges::count(audit.seams, SeamRow::S03, &Seam::row) == 100);
    const Seam& seam = *std::ranges::find(audit.seams, SeamRow::S03, &Seam::row);
    CHECK(seam.sites.size() + seam.omittedSites == 300);
    CHECK(seam.sites.size() <= kMostPartners + 1);
}

TEST_CASE("Drift names an unknown call until the registry has it, or it is deferred", "[llk]")
{
    Sample sample;
    Run run = sample.open();
    const auto drift = [&] { return findDrift(run, nullptr, valueOf(loadGaps(usersGapsFile()))); };
    REQUIRE(drift().size() == 1);
    CHECK((drift()[0].name == "t6_semaphore_drain" && drift()[0].table == "semaphore_calls" && drift()[0].gap.empty()));
    valueOf(deferDrift(usersGapsFile(), drift()[0], "Its meaning\tis unclear."));
    CHECK(drift().at(0).gap == "U1");

    CHECK(refusalOf(extendRegistry(usersRegistryFile(), {"semaphore_calls", "t6_semaphore_drain", "drain"})) ==
          "bad_registry");
    CHECK_FALSE(fs::exists(usersRegistryFile()));
    valueOf(extendRegistry(usersRegistryFile(), {"semaphore_calls", "t6_semaphore_drain", "get"}));
    const Texts before = idsOf(*run.audit);
    valueOf(auditAgain(run, usersRegistryFile()));
    CHECK(drift().empty());
    CHECK(idsOf(*run.audit) == before);

    Entry byHand = modelOf(Verdict::Uncertain);
    byHand.site = {kPack, 22};
    valueOf(commit(run, giveVerdict({"first", "why"}, byHand, {})));
    valueOf(
        commit(run, giveVerdict({"first", "why"}, modelOf(Verdict::Dismissed), {candidateWith(run, "mailbox:read")})));
    REQUIRE(drift().size() == 2);
    CHECK((drift()[0].rule == DriftRule::D3 && drift()[0].name == "TTI_PACR" && drift()[1].rule == DriftRule::D5));
}

TEST_CASE("Drift D1 needs a rise of three, and of a quarter", "[llk]")
{
    const auto withUnresolved = [](std::size_t count) {
        Audit audit{.findings = std::vector(count, Finding{.checker = Checker::CfgWord, .hint = "UNRESOLVED"})};
        assignIds(audit.findings);
        return audit;
    };
    const auto rises = [&](std::size_t before, std::size_t after) {
        const Audit baseline = withUnresolved(before);
        return findDrift({.audit = std::make_shared<const Audit>(withUnresolved(after))}, &baseline, {}).size();
    };
    CHECK(rises(0, 2) == 0);
    CHECK(rises(12, 15) == 3);
    CHECK(rises(13, 16) == 0);
}

TEST_CASE("The graph joins threads to seams, and a shared word shows its contested bits", "[llk]")
{
    const Sample sample;
    const RunState state(sample.open());
    const Graph graph = seamGraphOf(state, {.focus = "cfg:1"}).graph;
    const auto seam = std::ranges::find(graph.nodes, "S01 exclusion", &GraphNode::label);
    REQUIRE(seam != graph.nodes.end());
    CHECK(seam->state == GraphState::Bad);
    const std::vector<bool> related = relativesOf(graph, static_cast<std::uint32_t>(seam - graph.nodes.begin()));
    for (const char* label : {"UNPACK", "MATH", "PACK", "sem:MATH_PACK"}) {
        CHECK(related.at(
            static_cast<std::size_t>(std::ranges::find(graph.nodes, label, &GraphNode::label) - graph.nodes.begin())));
    }
    CHECK(bitsOf(sharedWord(state.audit, "cfg:1")->writers).contested == (0x0F00 & 0x3C00));
    CHECK(bitsOf(sharedWord(state.audit, "cfg:2")->writers).contested == 0);
}

TEST_CASE("Extraction parses only what an edit affects, and its short cuts change nothing", "[llk]")
{
    if (!hasLibclang()) {
        return;
    }
    Sample sample;
    for (int copy = 0; copy < 6; ++copy) { // enough units for precompiling
        sample.write(fmt::format("source/tt_llk_wormhole_b0/llk_lib/more_{}.h", copy),
                     contentOf(sample / "source" / kUnpack));
    }
    ExtractRequest request{Arch::Wormhole, sample / "source", sample / "out/facts.jsonl"};
    CHECK(valueOf(extractTree(request)).parsedAfresh == 11);
    CHECK(valueOf(extractTree(request)).parsedAfresh == 0);
    sample.editSource(kPack, "TTI_PACR(16)", "TTI_PACR(8)");
    CHECK(valueOf(extractTree(request)).parsedAfresh == 1);
    sample.editSource("tests/hw_specific/wormhole/inc/cfg_defines.h", "0x00ff", "0x00fe");
    CHECK(valueOf(extractTree(request)).parsedAfresh == 10);

    const std::string quick = contentOf(request.output);
    request.isPlain = true;
    valueOf(extractTree(request));
    CHECK(contentOf(request.output) == quick);
    CHECK(contains(quick, "TTI_PACR(8)"));
}

TEST_CASE("Where extraction fails, the review can go on by hand, and says so", "[llk]")
{
    const Sample sample;
    NewRun request{
        .tree = sample / "source", .log = sample / "no.log", .facts = sample.facts(), .folder = sample / "next"};
    CHECK_FALSE(prepareRun(request));
    request.goesOnByHand = true;
    const Run run = valueOf(openAny(valueOf(prepareRun(request)).parent_path()));
    CHECK(run.audit->count(Checker::Mmio) == 7);
    CHECK(run.review->bounds.at(0).text.starts_with("EXTRACTION_FAILED"));
    CHECK(refusalOf(prepareRun(request)) == "would_replace");
}

TEST_CASE("A crash of the parser costs one unit, and its absence is explained", "[llk]")
{
    Sample sample;
    ExtractRequest request{
        .input = sample / "source", .output = sample / "out/facts.jsonl", .extractor = sample / "parser"};
    CHECK(refusalOf(extractTree(request)) == "no_libclang");
    sample.write("parser", R"(#!/bin/sh
[ $# -gt 0 ] && exit
for file in $(grep -o '"file":"[^"]*"' | cut -d'"' -f4); do
    case $file in *llk_math_tile.h) kill -KILL $$;; esac
    fact='{"family":"call","file":"'$file'","off":1}'
    echo '{"parse_errors":0,"first_error":"","lacks_file":false,"includes":[],"facts":['"$fact"']}'
done
)");
    fs::permissions(request.extractor, fs::perms::owner_all);
    const Extraction extraction = valueOf(extractTree(request));
    CHECK((extraction.units.size() == 5 && holesIn(extraction.units) == 1));
    CHECK(auditOf(sample, request.output).degraded == Texts{"PARSE_HOLE: tt_llk_wormhole_b0/llk_lib/llk_math_tile.h"});
}

TEST_CASE("An answer of the parser that holds no facts is a hole in the coverage", "[llk]")
{
    Sample sample;
    const ExtractRequest request{
        .input = sample / "source/build.log", .output = sample / "out/facts.jsonl", .extractor = sample / "parser"};
    const std::string answer =
        GENERATE(R"("parse_errors":0,"facts":[{"file":1},2])", R"("parse_errors":1e308,"facts":[])");
    sample.write("parser", R"(#!/bin/sh
echo '{"first_error":"","lacks_file":false,"includes":[],)" +
                               answer + "}'\n");
    fs::permissions(request.extractor, fs::perms::owner_all);
    CHECK(valueOf(extractBuildLog(request)).units.at(0).status == UnitStatus::ParseFail);
}

} // namespace assay::llk
