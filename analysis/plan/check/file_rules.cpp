#include "analysis/core/text.h"
#include "analysis/plan/check/checker.h"
#include "analysis/plan/layout/notation.h"
#include "analysis/plan/ops/base_class.h"
#include "analysis/plan/sources/registry.h"
#include "analysis/plan/text/scenario_rows.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>

namespace assay::plan {

namespace {

using Texts = std::vector<std::string>;

/// The dotted names and identifiers in a text.
Texts identifiersIn(std::string_view text)
{
    static const RE2 kIdentifier(R"(([A-Za-z_](?:[\w.]*\w)?))");
    Texts names;
    re2::StringPiece rest(text);
    for (std::string name; RE2::FindAndConsume(&rest, kIdentifier, &name);) {
        names.push_back(name);
    }
    return names;
}

/// Those in backquotes or, if there are none, all.
Texts namesIn(const Value& value)
{
    const Texts quoted = value.backquoted();
    return quoted.empty() ? identifiersIn(value.text) : quoted;
}

void checkMembers(Checker& checker, const Section& section)
{
    Texts members = {"_normalize_",           "preprocess",   "@staticmethod _validate_input_layouts",
                     "_check_partial_inputs", "infer_layout", "get_expand_impl"};
    if (checker.outline.scope().value_or(Scope()).isBoth()) {
        members.emplace_back("_MS_PRIMITIVE_OP_NAMES");
    }
    std::erase_if(members, [&](const std::string& member) { return section.mentions(member); });
    if (!members.empty()) {
        checker.report("P12", section.line, fmt::format("A new class needs {}.", fmt::join(members, ", ")));
    }
}

void checkClass(Checker& checker, const Section& section)
{
    for (const std::string_view name : {"Choice", "Reason"}) {
        if (section.field(name).value_or(Value()).text.empty()) {
            checker.report("P11", section.line, fmt::format("The field {} is missing.", checker.token(name)));
        }
    }
    const Value choice = section.field("Choice").value_or(Value());
    const Texts names = choice.isOpen() ? Texts() : namesIn(choice);
    const std::string chosen = names.empty() ? "" : names.front();
    if (checker.call) {
        const std::string_view right = baseClassOf(*checker.call->op).name;
        const bool isSpecialised = contains(chosen, "ElementWise") || contains(chosen, "Reshape");
        if (right == kRootClass ? isSpecialised : chosen == kRootClass) {
            checker.report(
                "P11", choice.line,
                fmt::format("The base class of {} is {}, not {}.", checker.call->op->name, right, printable(chosen)));
        }
    }
    if (chosen == kRootClass) {
        checkMembers(checker, section);
    }
}

/// The Primitives of the mapping and the last parts of the torch interfaces.
std::set<std::string> namesToRegister(const Outline& outline)
{
    constexpr std::string_view kArrow = "→";
    const auto fieldsOf = [&](Part part, std::string_view name) {
        const Section* section = outline.section(part);
        std::vector<Value> values = section != nullptr ? section->fields(name) : std::vector<Value>();
        std::erase_if(values, [](const Value& value) { return value.isOpen(); });
        return values;
    };
    std::set<std::string> names;
    for (const Value& mapping : fieldsOf(Part::MindSporeInterface, "mint → Primitive")) {
        const std::size_t arrow = mapping.text.rfind(kArrow);
        std::ranges::move(Value{mapping.text.substr(arrow == std::string_view::npos ? 0 : arrow)}.backquoted(),
                          std::inserter(names, names.end()));
    }
    for (const Value& interfaces : fieldsOf(Part::PyTorchInterface, "Interface")) {
        const Texts all = identifiersIn(interfaces.text);
        for (const std::string& name : all) {
            if (name == all.front() || name.starts_with("torch.") || name.starts_with("torch_npu.")) {
                names.insert(name.substr(name.rfind('.') + 1));
            }
        }
    }
    return names;
}

/// The yaml blocks of a section, with every other line left empty, so that lines keep their numbers.
std::string yamlIn(const Section& section)
{
    std::string yaml(section.line, '\n');
    bool isYaml = false;
    for (const Line& line : section.lines) {
        const std::string_view bare = trimmed(line.text);
        const bool isFence = line.isFenced && (bare.starts_with("```") || bare.starts_with("~~~"));
        isYaml = isFence ? bare.ends_with("yaml") || bare.ends_with("yml") : isYaml;
        yaml.append(isYaml && !isFence ? line.text : "").append("\n");
    }
    return yaml;
}

void checkRegistrations(Checker& checker, const Section& section)
{
    const Result<std::vector<Registration>> entries = parseRegistrations(yamlIn(section), {}, RepeatedKeys::Refuse);
    if (!entries || entries->empty()) {
        checker.report("P13", entries ? section.line : entries.error().place.line.value_or(section.line),
                       entries ? "A yaml block with the registrations is missing."
                               : "The yaml block is invalid. " + entries.error().message);
        return;
    }
    std::set<std::string> missing = namesToRegister(checker.outline);
    for (const Registration& entry : *entries) {
        const auto complain = [&](std::string_view complaint) {
            checker.report("P13", entry.line, fmt::format("The entry {} {}.", printable(entry.name), complaint));
        };
        missing.erase(entry.name);
        if (contains(entry.name, ".") && !contains(entry.name, kOpenMark)) {
            complain("must be a Primitive's name or a bare torch name, without a dot");
        }
        if (entry.className.empty() || entry.module.empty()) {
            complain("needs distributed_op_class and distributed_op_file");
        }
        if (entry.hasSuffix) {
            complain("must not set infer_layout_suffix, which is for old entries");
        }
    }
    for (const std::string& name : missing) {
        checker.report("P13", section.line, fmt::format("{} has no entry.", printable(name)));
    }
}

void checkUnitTests(Checker& checker, const Section& section)
{
    const std::vector<TestItem> tests = section.tests();
    const auto countEnding = [&](std::string_view end) {
        return static_cast<std::size_t>(
            std::ranges::count_if(tests, [&](const TestItem& test) { return test.name.ends_with(end); }));
    };
    if (countEnding("_all_replicated") == 0) {
        checker.report("P14", section.line, "No unit test's name ends in _all_replicated.");
    }
    const Section* constraints = checker.outline.section(Part::Constraints);
    if (const std::size_t needed = constraints != nullptr ? constraints->rows().size() : 0;
        countEnding("_failure") < needed) {
        checker.report("P14", section.line,
                       fmt::format("Each constraint needs a test whose name ends in _failure, but there are {} for {}.",
                                   countEnding("_failure"), countOf(needed, "constraint")));
    }
}

/// Why the mesh or the placements of a system test are wrong; empty if they are not.
std::string faultOfTest(const std::vector<Value>& row)
{
    if (row.size() < 3) {
        return "A system test needs a name, a mesh and placements.";
    }
    if (row[1].isOpen()) {
        return {};
    }
    const Result<Mesh> mesh = parseMesh(row[1].plain());
    if (!mesh) {
        return mesh.error().message;
    }
    if (std::ranges::max(mesh->shape) > kLongestTestAxis) {
        return fmt::format("No axis of a system test's mesh may exceed {}.", kLongestTestAxis);
    }
    const auto lists = parsePlacementLists(row[2].plain());
    const auto fits = [&](const std::vector<Placement>& list) { return list.size() == mesh->axisCount(); };
    if (row[2].isOpen() || (lists && std::ranges::all_of(*lists, fits))) {
        return {};
    }
    return fmt::format("Each input needs a tuple of {}, one for each mesh axis, as in [{}].",
                       countOf(mesh->axisCount(), "placement"), placementsText({{{0}}, {}}, *mesh));
}

void checkSystemTable(Checker& checker, const Section& section)
{
    const std::vector<std::vector<Value>> rows = section.rows();
    if (rows.empty()) {
        checker.report("P15", section.line, "The table of system tests is empty.");
    }
    const std::string prefix = snakeCase(checker.outline.opName) + "_ops_";
    std::set<std::string> names;
    for (const std::vector<Value>& row : rows) {
        const std::string name = row[0].plain();
        if (!row[0].isOpen() && (!name.starts_with(prefix) || !names.insert(name).second)) {
            checker.report(
                "P15", row[0].line,
                fmt::format("The name {} {}.", printable(name),
                            name.starts_with(prefix) ? "is repeated" : "must start with " + printable(prefix)));
        }
        if (std::string fault = faultOfTest(row); !fault.empty()) {
            checker.report("P15", row[0].line, std::move(fault));
        }
    }
}

void checkSystemTests(Checker& checker, const Section& section, Platform platform)
{
    checkSystemTable(checker, section);
    const Value call = section.field("Call").value_or(Value{{}, section.line});
    if (!call.isOpen() && !contains(call.text, platform == Platform::PyTorch ? "torch" : "mint.")) {
        checker.report("P16", call.line,
                       platform == Platform::PyTorch
                           ? "A PyTorch system test must call a torch interface."
                           : "A MindSpore system test must call a mint interface, never the Primitive.");
    }
    const Value derived = checker.outline.field(Part::Dimensions, "Derived inputs").value_or(Value());
    const Value declared = section.field("derived_inputs").value_or(Value{{}, section.line});
    if (derived.isOpen() || declared.isOpen() || derived.text.starts_with(checker.token("none"))) {
        return;
    }
    Texts listed = identifiersIn(declared.text);
    std::ranges::move(declared.backquoted(), std::back_inserter(listed));
    for (const std::string& name : namesIn(derived)) {
        if (std::ranges::count(listed, name) == 0) {
            checker.report(
                "P17", declared.line,
                fmt::format("derived_inputs must list {}, or the test would draw it at random.", printable(name)));
        }
    }
}

} // namespace

void checkFiles(Checker& checker)
{
    for (const auto& [part, check] :
         {std::pair{Part::ClassFile, &checkClass}, std::pair{Part::YamlFile, &checkRegistrations},
          std::pair{Part::UnitTests, &checkUnitTests}}) {
        if (const Section* section = checker.outline.section(part)) {
            check(checker, *section);
        }
    }
    for (const Platform platform : kPlatforms) {
        if (const Section* section = checker.outline.section(testPart(platform))) {
            checkSystemTests(checker, *section, platform);
        }
    }
}

} // namespace assay::plan
