#include "analysis/core/io/process.h"
#include "analysis/core/text.h"
#include "analysis/ppu/evidence/json_text.h"
#include "analysis/ppu/present/journal.h"
#include "analysis/ppu/present/study.h"
#include "tests/support/ppu.h"
#include "tests/support/random.h"

#include <nlohmann/json.hpp>

#include <bit>

namespace assay::test {

namespace fs = std::filesystem;
using namespace ppu;

namespace {

using Names = std::set<std::string>;

Names rejectedIn(const Study& study)
{
    Names names;
    for (const GraphNode& node : evidenceGraph(study, false).nodes) {
        if (node.state == GraphState::Bad) {
            names.insert(study.nameOf(node.id));
        }
    }
    return names;
}

std::string python(const std::string& program, const std::string& input)
{
    return runProcess({.argv = {"python3", "-c", "import json, sys; value = json.load(sys.stdin); " + program},
                       .input = input})
        .value()
        .out;
}

} // namespace

TEST_CASE("The PPU example, as it was stored, is derived again unchanged", "[ppu]")
{
    const Study study = PpuStudy().open();
    CHECK(study.problems().empty());
    for (const Schema& schema : schemas()) {
        CHECK(std::ranges::any_of(
            study.files, [&](const Examined& file) { return file.evidence && file.evidence->kind() == schema.kind; }));
    }
}

TEST_CASE("An altered input rejects exactly what rests on it", "[ppu]")
{
    const PpuStudy study;
    study.put("acu/attempt-2/binary.txt", "rebuilt");
    const Study opened = study.open();
    CHECK(rejectedIn(opened) == Names{"acu/attempt-2/binary.txt", "acu/attempt-2/profile.extract.json",
                                      "joint/attempt-1/fine.joint.summary.json", "journal.json",
                                      "reports/bandwidth.envelope.json", "reports/compare.json",
                                      "reports/compute.envelope.json"});
    CHECK(opened.sealed<Extraction>().size() == 1);
    CHECK_FALSE(contains(reportOf(opened).details, "Comparison"));
}

TEST_CASE("Following the next steps takes bare captures to the example's evidence ids", "[ppu]")
{
    const PpuStudy study;
    Names before;
    for (const Examined& file : study.open().files) {
        if (file.evidence && file.evidence->kind() != Kind::Measurement) {
            before.insert(file.evidence->id);
            fs::remove(file.file);
            for (const auto& [key, output] : file.evidence->outputs) {
                fs::remove(output.path);
            }
        }
    }
    study.remove({"journal.json", "joint"});
    Names after;
    // A plan is offered as soon as it can be read, so it waits here for the captures.
    for (std::vector<NextStep> next = nextSteps(study.open()); !next.empty(); next = nextSteps(study.open())) {
        const NextStep& step = *std::ranges::min_element(
            next, {}, [](const NextStep& each) { return each.step != "decode" && each.step != "extract"; });
        StepValues values = step.values;
        if (step.step == "envelope") {
            std::ranges::sort(values["current-pointer"], {}, [](const std::string& pointer) {
                return !contains(pointer, "tensor") && !contains(pointer, "read");
            });
        }
        after.insert(stepNamed(step.step).run(values, {}).value().evidence->id);
    }
    CHECK(std::ranges::includes(after, before));
}

TEST_CASE("Any file of an attempt opens its study, and a lone one opens unbound", "[ppu]")
{
    const PpuStudy study;
    for (const char* name :
         {"acu/attempt-1", "acu/attempt-1/kernel.txt", "timeline/attempt-2/fine.timeline.perfetto.json",
          "reports/compare.json", "journal.json", "acu"}) {
        CHECK(studyOf(study.file(name)) == study.root());
    }
    CHECK(studyOf(sourceFile("resources/example/slow_loader.json.gz")) == std::nullopt);

    const Study whole = study.open();
    const auto openAlone = [&](const char* name) {
        const fs::path copy = study / fs::path(name).filename().string();
        fs::copy_file(study.file(name), copy);
        CHECK(studyOf(copy) == resolved(copy));
        Examined file = openStudy(copy, {}).value().files.at(0);
        CHECK(standingOf(file) == "unbound");
        return std::pair(file, *whole.find(study.file(name)));
    };
    const auto [samples, extraction] = openAlone("acu/attempt-1/profile.samples.csv");
    for (const Stream& stream : extraction.counters->streams) {
        CHECK(samples.counters->find(stream.key())->mean() == stream.mean());
    }
    CHECK(openAlone("acu/attempt-1/profile.raw.csv").first.launch->durationNs == 58'000);
    for (const char* name :
         {"timeline/attempt-1/fine.timeline.perfetto.json", "timeline/attempt-1/fine.timeline.canonical.json"}) {
        const auto [alone, receipt] = openAlone(name);
        const auto timesOf = [](const Event& event) { return std::pair(event.owner, event.time); };
        CHECK(std::ranges::is_permutation(alone.timeline->events, receipt.timeline->events, {}, timesOf, timesOf));
    }
}

TEST_CASE("An unusable window is a gap under hatching, and never 0", "[ppu]")
{
    const PpuStudy study;
    const Study opened = study.open();
    const std::vector<Figure> charts = present(opened, *opened.find(study.file("acu/attempt-2"))).charts;
    const Figure& hits =
        *std::ranges::find_if(charts, [](const Figure& chart) { return contains(chart.title, "hit_rate"); });
    // The example makes no requests in its last window, and ACU then reports about 100%.
    CHECK(std::ranges::count_if(hits.curves.at(0).points, [](const FigurePoint& point) { return !point.y; }) == 1);
    CHECK(std::pair(hits.spans.at(0).from, hits.spans.at(0).to) == std::pair(48.0, 50.0));
}

TEST_CASE("An edit is checked before it is saved, and its problem has its line", "[ppu]")
{
    const PpuStudy study;
    const fs::path manifest = study.file("timeline/attempt-1/fine.timeline.manifest.json");
    std::string text = contentOf(manifest);
    const std::size_t at = text.find("\"launch_id\": 1");
    const std::vector<Diagnostic> problems =
        checkEdit(manifest, Role::Manifest, inventoryOf(study.root()), text.replace(at, 14, "\"launch_id\": 9"));
    CHECK(problems.at(0).rule == "TL-LAUNCH");
    CHECK(problems.at(0).place.line == std::ranges::count(text.substr(0, at), '\n') + 1);
}

TEST_CASE("A row is reusable only in its own scope, with every condition cleared", "[ppu]")
{
    const PpuStudy study;
    const JournalRow row =
        study.open().find(study.file("journal.json"))->journal->rows.at(0).row.value_or(JournalRow());
    const auto stateFor = [&](const Present& now) { return checkReuse(row, now, study.root()).state; };
    const Names all(row.conditions.begin(), row.conditions.end());
    ScopeTexts other = row.scope;
    other[1] = "m=1";
    CHECK(stateFor({row.scope, {}, all}) == Reuse::Reusable);
    CHECK(stateFor({row.scope}) == Reuse::Review);
    CHECK(stateFor({{}, {}, all}) == Reuse::Review);
    CHECK(stateFor({row.scope, all, all}) == Reuse::Stale);
    CHECK(stateFor({other, {}, all}) == Reuse::Stale);

    CHECK(checkReuse(row, {.kernelSha256 = "another"}, study.root()).isOfKernel == false);
    study.remove({"reports"});
    CHECK(stateFor({row.scope, {}, all}) == Reuse::Reusable);
    CHECK_FALSE(checkReuse(row, {}, study.root()).hasArtifact);
}

TEST_CASE("Files and digests are Python's, to the byte", "[ppu]")
{
    Json reals = Json::array();
    forSeeds(2000, [&](Random& random) {
        const auto bits = std::bit_cast<double>(random.below(0x7FF0'0000'0000'0000));
        reals.push_back(random.among(
            {bits, -bits, static_cast<double>(random.below(1000)) * std::pow(10, random.between(-8, 18))}));
    });
    const Json value{{"é\U0001F600", "\x7F\x01\"\\/\n因"},
                     {"reals", reals},
                     {"empty", {Json::array(), Json::object()}},
                     {"large", ~0ULL}};
    CHECK(canonicalText(value) + '\n' ==
          python(R"(sys.stdout.reconfigure(encoding="utf-8"); )"
                 R"(print(json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)))",
                 fileText(value)));
    for (const std::string& text :
         {fileText(value),
          contentOf(sourceFile("resources/example/ppu/timeline/attempt-1/fine.timeline.canonical.json")),
          contentOf(sourceFile("resources/example/ppu/timeline/attempt-1/fine.timeline.perfetto.json"))}) {
        CHECK(text == python("print(json.dumps(value, indent=2))", text));
    }
}

} // namespace assay::test
