#include "analysis/core/io/files.h"
#include "analysis/plan/check/check.h"
#include "analysis/plan/draft/draft.h"
#include "analysis/plan/gate.h"
#include "analysis/plan/text/outline.h"
#include "tests/conformance/plan/rows.h"

#include <set>

namespace assay::test {

namespace fs = std::filesystem;
using namespace plan;
using nlohmann::json;
using Names = std::set<std::string>;
using Texts = std::vector<std::string>;

namespace {

Checkouts corpusCheckouts()
{
    const auto folder = [](const std::string& name) { return findInCorpus("plans/sources/" + name).value_or(""); };
    return required(indexCheckouts({folder("mindspore"), folder("pytorch"), folder("hyper-parallel")}));
}

Names codesOf(const std::vector<OpenItem>& items)
{
    Names codes;
    for (const OpenItem& item : items) {
        codes.emplace(nameOf(item.code));
    }
    return codes;
}

json jsonOf(const Overload& overload)
{
    json made{{"name", overload.name}, {"params", json::array()}, {"returns", overload.returns}};
    for (const Argument& argument : overload.arguments) {
        made["params"].push_back({{"name", argument.name},
                                  {"type", argument.type},
                                  {"default", argument.defaultText ? json(*argument.defaultText) : json()},
                                  {"kwonly", argument.isKeywordOnly}});
    }
    if (!overload.file.empty()) {
        made["file"] = overload.file;
        made["hardware"] = overload.hardware ? json(*overload.hardware) : json();
    }
    return made;
}

std::string idsOf(const std::vector<Diagnostic>& problems, Severity severity)
{
    Names ids;
    for (const Diagnostic& problem : problems) {
        if (problem.severity == severity) {
            ids.insert(problem.rule);
        }
    }
    return ids.empty() ? "-" : fmt::format("{}", fmt::join(ids, ","));
}

/// What drafting must give: the scenarios, the names of the unit tests, and the system tests without their prose.
Texts factsOf(const Outline& outline)
{
    Texts facts;
    for (const Part part : {Part::Scenarios, Part::MindSporeTests, Part::PyTorchTests}) {
        const Section* section = outline.section(part);
        for (std::vector<Value> row : section != nullptr ? section->rows() : decltype(section->rows())()) {
            row.at(3).text = part == Part::Scenarios ? row[3].text : "";
            std::ranges::transform(row, std::back_inserter(facts), &Value::plain);
        }
    }
    for (const TestItem& test : outline.section(Part::UnitTests)->tests()) {
        facts.emplace_back(test.name);
    }
    return facts;
}

DraftRequest requestFor(const Outline& outline, const Call& call)
{
    Texts names;
    for (const auto& [part, field] :
         {std::pair{Part::MindSporeInterface, "mint interface"}, {Part::PyTorchInterface, "Interface"}}) {
        std::ranges::move(outline.field(part, field).value_or(Value()).backquoted(), std::back_inserter(names));
    }
    // Where the plan is silent, the default counts, and not the example's choice.
    Attributes attributes = call.op->defaults;
    for (const auto& [name, value] : call.attributes) {
        attributes.set(name, value);
    }
    return {required(parseInterfaces(names)),
            std::string(outline.opName),
            outline.wording,
            call.op,
            attributes,
            call.shapes};
}

} // namespace

TEST_CASE("The scope of interfaces is the corpus's", "[plans]")
{
    const Checkouts checkouts = corpusCheckouts();
    forEachRow("scope.jsonl", [&](const Tree& row, const json& expected) {
        const Result<std::vector<Interface>> interfaces = parseInterfaces(row.root()["interfaces"].texts());
        CHECK((interfaces ? "" : interfaces.error().rule) == expected.value("error", ""));
        if (interfaces && !expected.contains("error")) {
            const Survey found = required(survey(*interfaces, checkouts));
            Names codes = codesOf(found.openItems());
            std::erase_if(codes, [](const std::string& code) { return code != "scope" && code != "conflict"; });
            CHECK(Wording().token(found.scope.name()) == expected["scope"].get<std::string>());
            CHECK(codes == expected["open"].get<Names>());
        }
    });
}

TEST_CASE("Signatures are the corpus's", "[plans]")
{
    const Checkouts checkouts = corpusCheckouts();
    forEachRow("signatures.jsonl", [&](const Tree& row, const json& expected) {
        const std::vector<Interface> interfaces = required(parseInterfaces(Texts{row.root()["interface"].text()}));
        const Signature signature = required(survey(interfaces, checkouts)).signatures.at(0);
        json overloads = json::array();
        std::ranges::transform(signature.overloads, std::back_inserter(overloads), jsonOf);
        CHECK(overloads == expected["overloads"]);
        CHECK(codesOf(signature.open) == expected["open"].get<Names>());
        if (expected.contains("functional_overload")) {
            CHECK(signature.keywordOnlyNames().empty() != expected["functional_overload"].get<bool>());
        }
    });
}

TEST_CASE("HyperParallel's registrations are the corpus's", "[plans]")
{
    std::set<Texts> expected;
    for (const Record& row : recordsOf("registered.tsv")) {
        expected.insert({row.at("name"), row.at("yaml"), row.at("class"), row.at("file")});
    }
    if (!expected.empty()) {
        std::set<Texts> found;
        const Registry registry = corpusCheckouts().hyperParallel.value();
        for (const Registration& entry : registry.entries) {
            found.insert({entry.name, entry.yamlFile, entry.className, entry.module});
        }
        CHECK(found == expected);
    }
}

TEST_CASE("The tokens of a plan are the corpus's", "[plans]")
{
    for (const Record& row : recordsOf("tokens.tsv")) {
        CHECK(Wording().token(row.at("en")) == row.at("zh"));
    }
}

TEST_CASE("Plans have the corpus's errors, warnings and gate state", "[plans]")
{
    for (const Record& row : recordsOf("cases.tsv")) {
        INFO(row.at("file"));
        const Gate gate = required(readGate(findInCorpus("plans").value() / row.at("file")));
        CHECK(idsOf(gate.problems, Severity::Error) == row.at("errors"));
        CHECK(idsOf(gate.problems, Severity::Warning) == row.at("warnings"));
        CHECK(nameOf(gate.state()) == row.at("state"));
    }
}

TEST_CASE("Drafting gives the scenarios and tests of the corpus's valid plans", "[plans]")
{
    const Checkouts checkouts = corpusCheckouts();
    for (const fs::path& file : filesIn(findInCorpus("plans/valid").value_or(""), ".md")) {
        INFO(file);
        const std::string text = contentOf(file);
        const Outline expected(text);
        if (const Result<Call> call = expected.call()) {
            const PlanDraft draft = required(draftPlan(requestFor(expected, *call), checkouts));
            CHECK(factsOf(Outline(draft.text)) == factsOf(expected));
            CHECK(idsOf(checkPlan(draft.text, draft.fileName()), Severity::Error) == "-");
        }
    }
}

TEST_CASE("A draft for each of the corpus's interfaces has no error", "[plans]")
{
    const Checkouts checkouts = corpusCheckouts();
    forEachRow("signatures.jsonl", [&](const Tree& row, const json& /*expected*/) {
        DraftRequest request{required(parseInterfaces(Texts{row.root()["interface"].text()}))};
        const std::vector<OperatorPtr> rules = rulesFor(required(survey(request.interfaces, checkouts)));
        for (const OperatorPtr& op : rules.empty() ? std::vector<OperatorPtr>(1) : rules) {
            request.op = op;
            const PlanDraft draft = required(draftPlan(request, checkouts));
            CHECK(idsOf(checkPlan(draft.text, draft.fileName()), Severity::Error) == "-");
        }
    });
}

} // namespace assay::test
