#include "analysis/core/text.h"
#include "analysis/spill/bundle/bundle.h"
#include "analysis/spill/capsule/capsule.h"
#include "analysis/spill/present/study_json.h"
#include "analysis/spill/run/runner.h"
#include "analysis/spill/study/study_text.h"
#include "tests/conformance/corpus.h"
#include "tests/support/catch.h"
#include "tests/support/scratch.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::spill {

using namespace test;
namespace fs = std::filesystem;

namespace {

/// What a file gives, by the corpus's subject and then its key.
using Facts = std::map<std::string, Json>;

Json codesOf(std::span<const Diagnostic> problems)
{
    std::set<std::string> codes;
    std::ranges::transform(problems, std::inserter(codes, codes.end()), &Diagnostic::rule);
    codes.erase("ncu_message"); // ncu's own words, which have no code
    return codes;
}

std::string subjectOf(const FunctionRecord& record)
{
    return record.name + ' ' + (record.arch.empty() ? "-" : record.arch);
}

Facts ncuFacts(const fs::path& file)
{
    const Result<ToolFile> read = openAs(Role::Ncu, file);
    if (!read) {
        return {{"file", {{"codes", codesOf({&read.error(), 1})}, {"launches", 0}}}};
    }
    Facts facts{{"file", {{"codes", codesOf(read->remarks)}, {"launches", read->ncu->launches.size()}}}};
    for (const Launch& launch : read->ncu->launches) {
        Json& json = facts[fmt::format("launch {}", facts.size() - 1)];
        std::ranges::for_each(every<Key>(), [&](Key key) { json[wordOf(key)] = jsonOf(launch.values[key]); });
        json["model"] = launch.model ? Json(wordOf(launch.model)) : Json();
        json["name"] = read->ncu->kernels[launch.kernel];
        json["K005"] = wordOf(measure({.profile = profileOf(std::array{&launch})}).local.kind);
    }
    return facts;
}

Facts compilerFacts(Role role, const fs::path& file)
{
    const Result<ToolFile> read = openAs(role, file);
    const ToolFile found = read.value_or(ToolFile());
    const PtxasLog log = found.log.value_or(PtxasLog());
    Facts facts{{"file",
                 {{"codes", read ? codesOf(found.remarks) : codesOf({&read.error(), 1})},
                  {"entries", log.entries.size()},
                  {"device_functions", log.deviceFunctions.size()}}}};
    for (const LoggedFunction& each : log.entries) {
        facts[subjectOf(each)] = {{"regs", jsonOf(each.regs)},
                                  {"barriers", jsonOf(each.barriers)},
                                  {"smem", jsonOf(each.smem)},
                                  {"frame", jsonOf(each.frame)},
                                  {"stack", jsonOf(each.stack)},
                                  {"spill_stores", jsonOf(each.spillStores)},
                                  {"spill_loads", jsonOf(each.spillLoads)}};
    }
    for (const DumpedFunction& each : found.dump) {
        facts[subjectOf(each)] = {
            {"regs", jsonOf(each.regs)}, {"stack", jsonOf(each.stack)}, {"smem", jsonOf(each.smem())}};
    }
    for (const SassFunction& each : found.sass) {
        facts[subjectOf(each)] = {{"ldl", each.local.loads},
                                  {"stl", each.local.stores},
                                  {"ldl_bytes", each.local.loadBytes},
                                  {"stl_bytes", each.local.storeBytes}};
    }
    return facts;
}

Json sweepFacts(const Json& sweep)
{
    Json facts = sweep;
    facts["points"] = sweep["points"].size();
    facts["fit_r2"] = sweep["descriptive_fit"].is_null() ? Json() : sweep["descriptive_fit"]["r2"];
    facts["S"] = facts["cliffs"] = Json::array();
    std::ranges::for_each(sweep["points"], [&](const Json& point) { facts["S"].push_back(point["S"]); });
    for (const Json& cliff : sweep["cliffs"]) {
        facts["cliffs"].push_back(cliff["at"].dump() + ':' + cliff["cause"].get<std::string>());
    }
    return facts;
}

/// From the JSON report, so that what users get is what is checked.
Facts studyFacts(const fs::path& file)
{
    const Result<AnalysisPtr> analysis = analyseFile(file);
    if (!analysis) {
        return {{"study", {{"refusal", analysis.error().rule}}}};
    }
    const Json report = toJson(**analysis);
    const auto text = [](const Json& value) { return value.is_null() ? "None" : value.get<std::string>(); };
    Facts facts{{"study", report}};
    facts["study"]["K008"] = codesOf(bundleObjections(**analysis));
    for (const Hypothesis& hypothesis : (*analysis)->hypotheses) {
        facts["study"][hypothesis.id] = report["hypotheses"][hypothesis.id]["verdict"];
    }
    for (const std::string kind : {"variant", "sweep", "pair", "motif"}) {
        for (const Json& each : report[kind + 's']) {
            facts[kind + ' ' + text(each["id"])] = kind == "sweep" ? sweepFacts(each) : each;
        }
    }
    for (const Json& each : report["rewrites"]) {
        facts["backend " + text(each["backend"])] = each;
    }
    for (const Json& row : report["capability"]) {
        Json& json = facts[fmt::format("capability {}|{}|{}|{}", text(row["gpu"]), text(row["ncu"]),
                                       text(row["replay_mode"]), text(row["backend"]))];
        (json = row).update(row["cells"]);
    }
    return facts;
}

/// It gives no consent, so nothing is ever started.
Facts runFacts(const fs::path& file)
{
    const Scratch scratch;
    const Result<RunOutcome> outcome =
        readStudy(file)
            .and_then([&](Study study) { return planRun(std::move(study), scratch / "out"); })
            .and_then([](const RunPlan& plan) { return runPlan(plan, {}); });
    CHECK_FALSE(fs::exists(scratch / "out"));
    return {{"study", {{"refusal", outcome.error().rule}}}};
}

Facts capsuleFacts(const fs::path& folder, const fs::path& file, const std::string& subject)
{
    std::string_view previous = subject;
    const std::optional<Capsule> before =
        removePrefix(previous, "after ") ? std::optional(Capsule::read(folder / previous).value()) : std::nullopt;
    return {{subject, {{"codes", codesOf(checkCapsule(contentOf(file), file, before ? &*before : nullptr))}}}};
}

Facts factsOf(const fs::path& folder, const Record& row)
{
    const std::string& kind = row.at("kind");
    const fs::path file = folder / row.at("file");
    if (const std::optional<Role> role = fromWord<Role>(kind)) {
        return role == Role::Ncu ? ncuFacts(file) : compilerFacts(*role, file);
    }
    if (kind == "capsule") {
        return capsuleFacts(folder, file, row.at("subject"));
    }
    return kind == "run" ? runFacts(file) : studyFacts(file);
}

bool matches(const Json& actual, std::string_view expected, double tolerance)
{
    if (actual.is_array()) {
        const std::vector<std::string_view> parts =
            expected == "-" ? std::vector<std::string_view>() : split(expected, ',');
        return std::ranges::equal(
            actual, parts, [&](const Json& item, std::string_view part) { return matches(item, part, tolerance); });
    }
    if (actual.is_number()) {
        return std::abs(actual.get<double>() - toDouble(expected).value_or(HUGE_VAL)) <= tolerance;
    }
    return actual.is_null() ? expected == "null" : actual == expected;
}

/// Kernel names hold quotes that are no quoting.
std::vector<Record> rowsOf(const fs::path& table)
{
    const std::string text = contentOf(table);
    const std::vector<std::string_view> lines = split(text, '\n');
    const std::vector<std::string_view> header = split(trimmed(lines.at(0)), '\t');
    std::vector<Record> rows;
    for (const std::string_view line : std::span(lines).subspan(1)) {
        const std::vector<std::string_view> cells = split(trimmed(line), '\t');
        Record& row = rows.emplace_back();
        for (std::size_t at = 0; at < header.size(); ++at) {
            row[std::string(header[at])] = at < cells.size() ? cells[at] : "";
        }
    }
    return rows;
}

} // namespace

TEST_CASE("Readers, studies, refusals and capsules give the corpus's values", "[spill]")
{
    const std::optional<fs::path> table = findInCorpus("spill/cases.tsv");
    std::map<std::string, Facts> factsByFile;
    for (const Record& row : table ? rowsOf(*table) : std::vector<Record>()) {
        CAPTURE(row.at("file"), row.at("subject"), row.at("key"), row.at("expected"));
        const auto [entry, isNew] = factsByFile.try_emplace(row.at("kind") + row.at("file") +
                                                            (row.at("kind") == "capsule" ? row.at("subject") : ""));
        if (isNew) {
            entry->second = factsOf(table->parent_path(), row);
        }
        std::string key = row.at("key");
        std::ranges::replace(key, '.', '_');
        const Json& facts = entry->second[row.at("subject")];
        const Json actual = facts.contains(key) ? facts[key] : Json("(not given)");
        CAPTURE(actual.dump());
        CHECK(matches(actual, row.at("expected"), key == "occupancy_pct" ? 0.01 : 1e-6));
    }
}

TEST_CASE("Occupancy is that of CUDA's own calculator", "[spill]")
{
    const std::optional<fs::path> table = findInCorpus("spill/occupancy.tsv");
    for (const Record& row : table ? rowsOf(*table) : std::vector<Record>()) {
        const auto number = [&](const char* column) { return toInteger(row.at(column)).value(); };
        CAPTURE(row.at("arch"), number("regs"), number("block"), number("smem"), number("barriers"));
        const Occupancy occupancy = occupancyOf(findArchitecture(row.at("arch")).value(),
                                                {number("regs"), number("block"), number("smem"), number("barriers")});
        CHECK(occupancy.blocks == number("blocks_per_sm"));
        CHECK(occupancy.percent == Approx(toDouble(row.at("occupancy_pct")).value()).margin(0.0101));
        CHECK(occupancy.limiters(",") == row.at("limiters"));
    }
}

TEST_CASE("Each file of the corpus is recognised by its content", "[spill]")
{
    const std::optional<fs::path> table = findInCorpus("spill/cases.tsv");
    std::set<std::string> seen;
    for (const Record& row : table ? rowsOf(*table) : std::vector<Record>()) {
        const fs::path file = table->parent_path() / row.at("file");
        const std::optional<Role> role = fromWord<Role>(row.at("kind"));
        if (!seen.insert(file).second) {
            continue;
        }
        CAPTURE(file);
        CHECK((role ? looksLikeCapture(file) : looksLikeStudy(file) || looksLikeCapsule(file)));
        if (role) {
            const auto ruleOf = [](const Result<ToolFile>& read) { return read ? "" : read.error().rule; };
            CHECK(ruleOf(openCapture(file)) == ruleOf(openAs(*role, file)));
        }
    }
}

} // namespace assay::spill
