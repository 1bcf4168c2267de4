#include "analysis/core/text.h"
#include "analysis/spill/bundle/bundle.h"
#include "analysis/spill/capsule/append.h"
#include "analysis/spill/paths.h"
#include "analysis/spill/read/tools.h"
#include "analysis/spill/run/plan.h"
#include "analysis/spill/study/editing.h"
#include "analysis/spill/study/templates.h"
#include "tests/support/random.h"
#include "tests/support/spill.h"

namespace assay::spill {

using namespace test;
namespace fs = std::filesystem;

namespace {

std::set<std::string> rulesOf(std::span<const Diagnostic> problems)
{
    std::set<std::string> rules;
    std::ranges::transform(problems, std::inserter(rules, rules.end()), &Diagnostic::rule);
    return rules;
}

std::string with(std::string text, std::string_view old, std::string_view replacement)
{
    return text.replace(text.find(old), old.size(), replacement);
}

} // namespace

TEST_CASE("The k-th ratio is that of sorting them all, with ties and outliers", "[spill]")
{
    forSeeds(400, [](Random& random) {
        const auto spread = random.among<std::int64_t>({0, 3, 100'000});
        std::array<std::vector<double>, 2> sides;
        for (std::vector<double>& side : sides) {
            std::generate_n(std::back_inserter(side), 1 + random.below(40), [&] {
                return random.oneIn(30) ? 1e12 : static_cast<double>(random.between(1000, 1000 + spread)) / 7;
            });
            std::ranges::sort(side);
        }
        std::vector<double> all;
        for (const double a : sides[0]) {
            std::ranges::transform(sides[1], std::back_inserter(all), [a](double b) { return b / a; });
        }
        std::ranges::sort(all);
        for (const std::size_t k : {std::size_t{1}, 1 + random.below(all.size()), all.size()}) {
            CHECK(kthRatio(sides[0], sides[1], k) == all[k - 1]);
        }
    });
}

TEST_CASE("The interval of a median has the ranks of the sign test", "[spill]")
{
    // From the exact binomial sums; 1,100 samples would underflow a plain 2^-n.
    const auto [count, rank] = GENERATE(table<int, int>({{6, 1}, {10, 2}, {20, 6}, {100, 40}, {1100, 518}}));
    std::vector<double> samples(static_cast<std::size_t>(count));
    std::iota(samples.begin(), samples.end(), 1);
    CHECK(summarise(samples).interval == std::pair<double, double>(rank, count + 1 - rank));
    CHECK_FALSE(summarise(std::span(samples).first(5)).interval);
}

TEST_CASE("A study is refused with its rule and line", "[spill]")
{
    Scratch scratch;
    const fs::path file = writeCapStudy(scratch);
    fs::create_symlink(scratch.write("outside.log", ""), scratch / "study/link.log");
    const auto [old, replacement, rule, line] = GENERATE(table<std::string, std::string, std::string, std::uint64_t>(
        {{"\"block\": 256", R"("block": "256")", "ST01", 3},
         {"study/1", "study/2", "ST01", 1},
         {R"("id": "cap64")", R"("id": "cap128")", "ST02", 6},
         {R"("b": "cap32")", R"("b": "cap31")", "ST03", 9},
         {"cap64.log", "link.log", "ST04", 6},
         {"cap64.log", "a/../../outside.log", "ST04", 6},
         {"[64,", "[0,", "ST05", 6},
         {"[64,", "[NaN,", "ST05", 6}}));
    const Diagnostic error = parseStudy(with(contentOf(file), old, replacement), file).error();
    CHECK(error.rule == rule);
    CHECK(error.place.line == line);
}

TEST_CASE("A study is put together from files, and a confounded pair is refused", "[spill]")
{
    Scratch scratch;
    std::vector<fs::path> files;
    for (const int cap : {32, 64, 128}) {
        files.push_back(scratch.write(fmt::format("elsewhere/cap{}.ptxas.log", cap),
                                      ptxasEntry("_Z1kIfEvv", cap, cap == 32 ? 40 : 0)));
        files.push_back(scratch.write(fmt::format("elsewhere/cap{}.json", cap), timingsJson(cap)));
    }
    const fs::path file = writeTemplate("empty", scratch / "study").value();
    const auto grown = [&](const Result<std::string>& text) { return parseStudy(text.value(), file).value(); };
    Study study = grown(withFiles(readStudy(file).value(), files, {.knob = "maxrregcount", .threads = 256}));
    study = grown(withPair(study, "cap64", "cap32"));
    const AnalysisPtr analysis = analyse(study).value();
    CHECK(analysis->sweeps.at(0).knobAt(analysis->sweeps[0].onset) == 32);
    CHECK(analysis->pairs.at(0).speed == Speed::Faster);
    CHECK(analysis->variants.at(1).measures.occupancyPercent == 50);

    study = grown(withFiles(study, {scratch.write("other9.log", ptxasEntry("j", 9))}, {}));
    CHECK(contains(withPair(study, "cap64", "other9").error().message, "maxrregcount, workload"));
    CHECK(withFiles(study, {scratch.write("cap32.ptxas.log", ptxasEntry("k", 1))}, {}).error().rule == "cannot_add");
    CHECK(contains(contentOf(scratch / "study/cap32.ptxas.log"), "Used 32"));
}

TEST_CASE("Every template is a study that can be planned, and whose comparisons have one factor", "[spill]")
{
    Scratch scratch;
    for (const Template& each : std::span(templates()).first(templates().size() - 1)) {
        CAPTURE(each.name);
        const Study study = readStudy(writeTemplate(each.name, scratch / each.name, "sm_120").value()).value();
        CHECK(contains(planRun(study, scratch / "out").value().text, study.variants.back().id));
        CHECK(std::ranges::none_of(study.variants, &Variant::hasResults));
        for (const Pair& pair : study.pairs) {
            CHECK(confoundersOf(std::array{&study.variants[pair.a], &study.variants[pair.b]}, {}) ==
                  std::vector{pair.factor});
        }
    }
    CHECK(writeTemplate("mb1", scratch / "mb1", "sm_90").error().rule == "exists");
}

TEST_CASE("A bundle has equal bytes each time, and verification finds each change", "[spill]")
{
    Scratch scratch;
    const AnalysisPtr analysis = analyseFile(writeCapStudy(scratch)).value();
    const auto verified = [&](const char* name) { return rulesOf(verifyBundle(scratch / name).value().problems); };
    for (const char* name : {"a.tar.zst", "b.tar.zst", "folder"}) {
        REQUIRE(writeBundle(analysis, scratch / name));
        CHECK(looksLikeBundle(scratch / name));
        CHECK(verified(name).empty());
    }
    CHECK(contentOf(scratch / "a.tar.zst") == contentOf(scratch / "b.tar.zst"));
    CHECK(contains(contentOf(scratch / "folder/plots/sweep1-spills.svg"), "onset"));
    CHECK(writeBundle(analysis, scratch / "folder").error().rule == "exists");

    scratch.write("folder/extra.txt", "");
    CHECK(verified("folder") == std::set<std::string>{"RB04"});
    scratch.write("folder/cap64.log", ptxasEntry("k", 64, 4));
    CHECK(verified("folder") == std::set<std::string>{"RB04", "RB05"});
    fs::remove(scratch / "folder/cap64.log");
    CHECK(verified("folder").contains("RB02"));

    scratch.write("cut.tar.zst", contentOf(scratch / "a.tar.zst").substr(0, 900));
    CHECK(verifyBundle(scratch / "cut.tar.zst").error().rule == "bad_archive");
}

TEST_CASE("Files of the first formats still open", "[spill]")
{
    Scratch scratch;
    const VerifiedBundle bundle = verifyBundle(sourceFile("tests/data/spill_bundle_1.tar.zst")).value();
    CHECK(bundle.problems.empty());
    CHECK(bundle.analysis->sweeps.at(0).verdict == SweepVerdict::Onset);
    scratch.write("config/assay/nvidia-tools.json", R"({"format": 1, "ncu": "/opt/ncu"})");
    CHECK(readToolPaths().value() == ToolPaths{{Tool::Ncu, "/opt/ncu"}});
}

TEST_CASE("Appending to a capsule takes the next id, keeps comments and breaks no rule", "[spill]")
{
    Scratch scratch;
    REQUIRE(writeNewCapsule(scratch / "c.yaml", "Caps: a study"));
    std::string text = with(contentOf(scratch / "c.yaml"), "CLAIM_LEDGER:\n  items: []",
                            GENERATE("CLAIM_LEDGER:\n  items: [] # mine", "CLAIM_LEDGER:\n  items: # mine")) +
                       "TOMBSTONES:\n- {id: C007, reason: Wrong, pointer: notes.md}\n";
    const bool isMarkdown = GENERATE(false, true);
    const fs::path file = isMarkdown ? "c.md" : "c.yaml";
    text = isMarkdown
               ? QString::fromStdString("# Notes é\n\n```yaml\n" + text + "```\n").replace('\n', "\r\n").toStdString()
               : text;
    const Capsule first = Capsule::parse(text, file).value();
    const auto append = [&](Ledger ledger, const std::map<std::string, std::string>& values) {
        const Addition addition = appendItem(text, file, ledger, values).value();
        text = applyEdits(text, addition.edits);
        return addition.id;
    };
    const std::string claim = "null: \"64\" # spills\né";
    CHECK(append(Ledger::Source, {{"id", "ASM"}, {"title", "Manual"}, {"url", "https://example.org"}}) == "ASM");
    CHECK(append(Ledger::Evidence, {{"source_id", "ASM"}, {"pointer", "p"}, {"url", "u"}, {"status", "VERIFIED"}}) ==
          "E001");
    CHECK(append(Ledger::Claim, {{"claim", claim}, {"evidence", "E001"}, {"status", "VERIFIED"}}) == "C008");
    CHECK(append(Ledger::Claim, {{"claim", "Another"}}) == "C009");
    CHECK(append(Ledger::Gap, {{"title", "Clocks"}}) == "G1");
    CHECK(append(Ledger::Verdict, {{"gap_id", "G1"}, {"verdict", "OPEN"}, {"rationale", "Why"}}) == "V001");
    CAPTURE(text);
    CHECK(checkCapsule(text, file, &first).empty());
    CHECK(contains(text, "# mine"));
    CHECK(scalarIn(Capsule::parse(text, file)->find(Ledger::Claim, "C008")->fields["claim"]) == claim);
    CHECK(appendItem(text, file, Ledger::Claim, {{"claim", "c"}, {"status", "VERIFIED"}}).error().rule == "CAP06");
}

TEST_CASE("A capsule may have no alias or tag", "[spill]")
{
    CHECK(rulesOf(checkCapsule(GENERATE("a: &x 1\nb: *x\n", "a: !!str 1\n", "a: [\n", "- a\n"), "c.yaml", nullptr)) ==
          std::set<std::string>{"CAP01"});
}

} // namespace assay::spill
