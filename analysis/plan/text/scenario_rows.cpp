#include "analysis/plan/text/scenario_rows.h"

#include "analysis/core/documents/field.h"
#include "analysis/core/text.h"
#include "analysis/plan/layout/notation.h"

#include <algorithm>

namespace assay::plan {

namespace {

enum Column : std::uint8_t { Name, MeshColumn, FirstInput, OtherInputs, Outputs };

std::vector<Layout> layoutsIn(const Value& cell, const Mesh& mesh)
{
    const std::optional<std::vector<Layout>> layouts = parseTensorMaps(cell.plain(), mesh);
    if (!layouts) {
        reject("P08", {},
               fmt::format("\"{}\" is not a list of tensor maps, such as (0,-1); (-1,) Partial(dp:sum).",
                           printable(cell.text)));
    }
    for (const Layout& layout : *layouts) {
        const std::optional<LayoutFault> fault = axisFault(layout, mesh);
        if (fault && fault->kind != LayoutFault::Kind::UnknownReduction) {
            reject("P08", {},
                   fmt::format("{} {} the mesh {}.", printable(cell.text),
                               fault->kind == LayoutFault::Kind::AxisTwice ? "uses one axis twice, on"
                                                                           : "names an axis that is out of range for",
                               meshText(mesh)));
        }
    }
    return *layouts;
}

WrittenScenario scenarioIn(const std::vector<Value>& row)
{
    if (row.size() <= OtherInputs) {
        reject("P08", {}, "A scenario needs four cells: its name, the mesh, and the tensor maps of the inputs.");
    }
    WrittenScenario scenario{row[Name].plain(), row[Name].line,
                             orReject(parseMesh(row[MeshColumn].plain(), AxisNames::Required))};
    scenario.inputs = layoutsIn(row[FirstInput], scenario.mesh);
    if (scenario.inputs.size() != 1) {
        reject("P08", {}, "The third cell of a scenario holds one tensor map, that of the first input.");
    }
    std::ranges::move(layoutsIn(row[OtherInputs], scenario.mesh), std::back_inserter(scenario.inputs));
    if (row.size() > Outputs && !row[Outputs].isOpen()) {
        if (std::vector<Layout> outputs = layoutsIn(row[Outputs], scenario.mesh); !outputs.empty()) {
            scenario.outputs = std::move(outputs);
            scenario.outputCell = row[Outputs].text;
        }
    }
    return scenario;
}

std::string unusedName(const Outline& outline)
{
    for (int number = 1;; ++number) {
        if (std::string name = fmt::format("shard_{}", number); !contains(outline.text, name)) {
            return name;
        }
    }
}

bool suitsSystemTest(const Claim& claim)
{
    return std::ranges::max(claim.mesh.shape) <= kLongestTestAxis && std::ranges::all_of(claim.inputs, isInMeshOrder);
}

/// Adds to the last table of the section, if it has one, as many cells as that has columns.
bool addRow(std::vector<TextEdit>& edits, const Outline& outline, Part part, TextRow cells)
{
    const Section* section = outline.section(part);
    const std::vector<PlanTable> tables = section != nullptr ? section->tables() : std::vector<PlanTable>();
    if (!tables.empty()) {
        cells.resize(tables.back().header.size());
        edits.push_back(outline.insertingAfter(tables.back().lastLine, tableLine(cells)));
    }
    return !tables.empty();
}

/// It goes after the tests of the other scenarios.
void addUnitTest(std::vector<TextEdit>& edits, const Outline& outline, const std::string& line)
{
    const Section* section = outline.section(Part::UnitTests);
    std::vector<TestItem> tests = section != nullptr ? section->tests() : std::vector<TestItem>();
    std::erase_if(tests, [](const TestItem& test) {
        return test.name.ends_with("_failure") || test.name.ends_with("_negative_dim") ||
               test.name.ends_with("_routing");
    });
    if (!tests.empty()) {
        edits.push_back(outline.insertingAfter(tests.back().description.line, line));
    }
}

} // namespace

TextRow ScenarioWriter::row(const Scenario& scenario) const
{
    const auto& [claim, verdict] = scenario.tried;
    const std::string unproved =
        verdict.finding == Finding::NoBody
            ? wording.say("The description has no body to simulate.", "描述文件没有 body，无法模拟。")
            : wording.say("It is too large to simulate.", "规模过大，未做模拟。");
    return {scenario.name,
            meshText(claim.mesh),
            tensorMapText(claim.inputs[0], claim.mesh),
            tensorMapsText(std::span(claim.inputs).subspan(1), claim.mesh),
            tensorMapsText(claim.outputs, claim.mesh),
            verdict.isProved() ? verdictText(scenario.tried) : wording.open(OpenCode::NotSimulated, unproved)};
}

std::string ScenarioWriter::unitTest(const Scenario& scenario) const
{
    return unitTestLine(op, scenario.name, sharding(scenario.tried.claim));
}

TextRow ScenarioWriter::systemTest(const Scenario& scenario, Platform platform) const
{
    const Claim& claim = scenario.tried.claim;
    std::vector<std::string> placements;
    for (std::size_t input = 0; input < claim.inputs.size(); ++input) {
        if (call.op->isVariadic || !call.op->inputs[input].isDerived) {
            placements.push_back(placementsText(claim.inputs[input], claim.mesh));
        }
    }
    return {fmt::format("`{}_ops_{}`", op, scenario.name), meshText(claim.mesh),
            fmt::format("`[{}]`", fmt::join(placements, ", ")),
            wording.say("{}; compared with one device", "{}；与单卡结果比较", sharding(claim)),
            tagsFor(platform, claim.mesh.rankCount())};
}

std::string ScenarioWriter::sharding(const Claim& claim) const
{
    std::vector<std::string> parts;
    for (std::size_t input = 0; input < claim.inputs.size(); ++input) {
        const Layout& layout = claim.inputs[input];
        const std::string name = escaped(call.inputName(input));
        for (std::size_t dimension = 0; dimension < layout.map.size(); ++dimension) {
            std::vector<std::string> axes;
            for (const Axis axis : layout.map[dimension]) {
                axes.push_back(claim.mesh.names[axis]);
            }
            if (!axes.empty()) {
                parts.push_back(wording.say("{} dimension {} over {}", "{} 的第 {} 维按 {} 切分", name, dimension,
                                            fmt::format("{}", fmt::join(axes, wording.say(" then ", "、")))));
            }
        }
        for (const auto& [axis, reduction] : layout.partial) {
            parts.push_back(wording.say("{0} Partial({2}) over {1}", "{0} 在 {1} 上是 Partial({2})", name,
                                        claim.mesh.names[axis], nameOf(reduction)));
        }
    }
    return parts.empty() ? wording.say("nothing is sharded", "所有输入都不切分")
                         : fmt::format("{}", fmt::join(parts, wording.say(", ", "，")));
}

std::string unitTestLine(std::string_view op, std::string_view name, std::string_view description)
{
    return fmt::format("- `test_{}_{}` — {}", op, name, description);
}

std::string tagsFor(Platform platform, Rank rankCount)
{
    const int level = rankCount == 4 ? 0 : 1;
    return platform == Platform::PyTorch ? fmt::format("cpu_level{0}, npu_level{0}", level)
                                         : fmt::format("npu_level{}", level);
}

std::vector<Result<WrittenScenario>> scenariosIn(const Outline& outline)
{
    std::vector<Result<WrittenScenario>> scenarios;
    const Section* section = outline.section(Part::Scenarios);
    for (const std::vector<Value>& row : section != nullptr ? section->rows() : decltype(section->rows())()) {
        if (std::ranges::none_of(std::span(row).first(std::min<std::size_t>(row.size(), Outputs)).subspan(1),
                                 &Value::isOpen)) {
            scenarios.push_back(orRejection([&] { return scenarioIn(row); }).map_error([&](const Diagnostic& error) {
                return failure("P08", {}, error.message, {row[Name].line}).value();
            }));
        }
    }
    return scenarios;
}

std::vector<Claim> claimsIn(const Outline& outline)
{
    std::vector<Claim> claims;
    for (const Result<WrittenScenario>& scenario : scenariosIn(outline)) {
        if (scenario) {
            claims.push_back({scenario->mesh, scenario->inputs});
        }
    }
    return claims;
}

Result<std::vector<TextEdit>> editsToAdd(std::string_view text, const Call& call, const Case& tried)
{
    const auto refuse = [](std::string message) { return failure("not_added", {}, std::move(message)); };
    const Outline outline(text);
    const Result<Call> own = outline.call();
    if (!own || *own != call) {
        return refuse(own ? fmt::format("The plan is for another call, {}.", callText(*own))
                          : "The plan has no usable assay-op line.");
    }
    if (tried.verdict.isDisproved()) {
        return refuse("A case that is disproved cannot be added.");
    }
    if (hasCase(claimsIn(outline), tried.claim)) {
        return refuse("The plan has this case already.");
    }
    const ScenarioWriter writer{call, snakeCase(outline.opName), outline.wording};
    const Scenario scenario{unusedName(outline), tried};
    std::vector<TextEdit> edits;
    if (!addRow(edits, outline, Part::Scenarios, writer.row(scenario))) {
        return refuse("The plan has no table of allowed scenarios.");
    }
    addUnitTest(edits, outline, writer.unitTest(scenario));
    for (const Platform platform : kPlatforms) {
        if (suitsSystemTest(tried.claim)) {
            addRow(edits, outline, testPart(platform), writer.systemTest(scenario, platform));
        }
    }
    return edits;
}

} // namespace assay::plan
