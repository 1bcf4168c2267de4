#include "analysis/plan/case_json.h"
#include "analysis/plan/ops/base_class.h"
#include "analysis/plan/ops/description.h"
#include "tests/conformance/plan/rows.h"

namespace assay::test {

using namespace plan;
using nlohmann::json;

namespace {

json withoutKey(json items, const std::string& key)
{
    for (json& item : items) {
        item.erase(key);
    }
    return items;
}

json placementsIn(const json& tensors)
{
    json lists = json::array();
    for (const json& tensor : tensors) {
        lists.push_back(tensor["placements"]);
    }
    return lists;
}

void checkEnumeration(const Call& call, const Mesh& mesh, const json& expected)
{
    const Enumeration found = required(enumerate(call, mesh));
    json refused = json::object();
    for (const auto& [id, count] : found.refused) {
        refused[ruleOf(id)] = count;
    }
    json legal = json::array();
    for (const Case& each : found.legal) {
        const json made = toJson(call, each);
        legal.push_back({{"inputs", placementsIn(made["inputs"])},
                         {"outputs", placementsIn(made["outputs"])},
                         {"expand", made["expand"]},
                         {"verdict", made["verdict"]}});
    }
    CHECK(found.candidateCount == expected["candidates"].get<std::int64_t>());
    CHECK(refused == expected["refused"]);
    CHECK(legal == expected["legal"]);
}

std::string commaList(const std::vector<std::string>& names)
{
    return names.empty() ? "-" : fmt::format("{}", fmt::join(names, ","));
}

} // namespace

TEST_CASE("The catalogue has the corpus's operators, examples and base classes", "[plans]")
{
    for (const Record& row : recordsOf("catalogue.tsv")) {
        INFO(row.at("op"));
        const OperatorPtr op = findOperator(row.at("op"));
        REQUIRE(op);
        CHECK(commaList(op->torchNames) == row.at("torch"));
        CHECK(commaList(op->primitives) == row.at("primitives"));
        CHECK(json::parse(callJson({op, op->defaults}))["attrs"] == json::parse(row.at("defaults")));
        const json example = json::parse(callJson(exampleCall(op)));
        CHECK(example["shapes"] == json::parse(row.at("example_shapes")));
        CHECK(example["attrs"] == json::parse(row.at("example_attrs")));
        CHECK(nameOf(baseClassOf(*op).path) == row.at("path"));
        CHECK(baseClassOf(*op).name == row.at("class"));
    }
}

TEST_CASE("Layouts are derived or refused as the corpus says", "[plans]")
{
    forEachRow("layouts.jsonl", [](const Tree& row, const json& expected) {
        const CaseFile file = required(caseIn(row));
        const Assessment found = required(assess(file.call, file.mesh.value(), file.inputs));
        CHECK((found.derivation ? "" : ruleOf(found.derivation.error().id)) == expected.value("refused", ""));
        if (found.tried && expected.contains("outputs")) {
            const json made = toJson(file.call, *found.tried);
            CHECK(withoutKey(made["outputs"], "tensor_map") == expected["outputs"]);
            CHECK(made["expand"] == expected["expand"]);
            CHECK(made["verdict"] == expected["verdict"]);
        }
    });
}

TEST_CASE("Claims are proved or disproved as the corpus says", "[plans]")
{
    forEachRow("claims.jsonl", [](const Tree& row, const json& expected) {
        const CaseFile file = required(caseIn(row));
        const OwnClaim claim = file.claim.value();
        const Proof verdict =
            required(simulate(file.call, {file.mesh.value(), file.inputs, claim.outputs, claim.expand}));
        CHECK(verdict.name() == expected["verdict"].get<std::string>());
        CHECK((verdict.isProved() ? json() : json(verdict.reason())) == expected["reason"]);
    });
}

TEST_CASE("Enumeration gives the corpus's counts and legal cases", "[plans]")
{
    forEachRow("enumerate.jsonl", [](const Tree& row, const json& expected) {
        const CaseFile file = required(caseIn(row));
        checkEnumeration(file.call, file.mesh.value(), expected);
    });
}

TEST_CASE("Descriptions are refused or enumerated as the corpus says", "[plans]")
{
    forEachRow("describe.jsonl", [](const Tree& row, const json& expected) {
        const Result<OperatorPtr> op = readDescription(findInCorpus("plans").value() / row.root()["file"].text());
        CHECK((op ? "" : op.error().rule) == expected.value("error", ""));
        if (op && !expected.contains("error")) {
            const json mesh = row.json()["mesh"];
            CHECK(nameOf(baseClassOf(**op).path) == expected["path"].get<std::string>());
            CHECK(baseClassOf(**op).name == expected["class"].get<std::string>());
            checkEnumeration(exampleCall(*op), required(makeMesh(mesh["shape"], mesh["names"])), expected);
        }
    });
}

} // namespace assay::test
