#include "analysis/plan/layout/notation.h"
#include "analysis/plan/ops/base_class.h"
#include "analysis/plan/ops/result_shapes.h"
#include "app/cli/plan/commands.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::cli {

using namespace plan;

namespace {

struct EnumerateArguments {
    std::string subject;
    CallArguments call;
    LayoutArguments layouts;

    std::vector<Option> options()
    {
        return std::vector<Option>{
                   {"OP", "An operator of the catalogue, a description (.yaml), a case (.json) or a plan (.md)",
                    &subject},
                   layouts.meshOption()} +
               call.options();
    }

    [[nodiscard]] CaseFile read() const
    {
        CaseFile file = orReject(readCase(subject));
        file.call = orReject(changed(file.call, call.attributes(), call.shapes()));
        file.mesh = layouts.mesh(file);
        return file;
    }
};

struct DeriveArguments {
    EnumerateArguments base;

    std::vector<Option> options() { return base.options() + std::vector{base.layouts.layoutOption()}; }
};

struct ProveArguments {
    DeriveArguments derive;
    std::vector<std::string> claimed;
    std::string expand;

    std::vector<Option> options()
    {
        return derive.options() +
               std::vector<Option>{
                   {"--claim", "The layout of each output (default: what the rules derive)", &claimed, "LAYOUT"},
                   {"--expand",
                    "The expand that goes with --claim",
                    &expand,
                    "NAME",
                    {"scale_bias", "scale_operand", "local_shape", "mask_rows", "causal_offset"}}};
    }
};

std::optional<Diagnostic> problemOf(const Proof& verdict)
{
    if (verdict.isProved()) {
        return std::nullopt;
    }
    return Diagnostic{std::string(verdict.name()), verdict.isDisproved() ? Severity::Error : Severity::Warning,
                      verdict.message};
}

std::string layoutsText(const Call& call, const Claim& claim)
{
    struct Row {
        std::string name;
        Shape shape;
        Layout layout;
    };
    std::vector<Row> rows;
    rows.reserve(claim.inputs.size() + claim.outputs.size());
    for (std::size_t input = 0; input < claim.inputs.size(); ++input) {
        rows.push_back({call.inputName(input), call.shapes[input], claim.inputs[input]});
    }
    const std::vector<Shape> shapes = resultShapes(call).value();
    for (std::size_t result = 0; result < std::min(shapes.size(), claim.outputs.size()); ++result) {
        rows.push_back({"→ " + call.outputName(result), shapes[result], claim.outputs[result]});
    }
    std::erase_if(rows, [&](const Row& row) { return layoutFault(row.layout, row.shape, claim.mesh).has_value(); });
    TableBuilder table(std::move(rows));
    table.add({"Tensor"}, &Row::name);
    table.add({"Shape"}, [](const Row& row) { return listText(row.shape); });
    table.add({"On a rank"},
              [&](const Row& row) { return listText(blockOf(0, row.layout, row.shape, claim.mesh).shape); });
    table.add({"Placements"}, [&](const Row& row) { return placementsText(row.layout, claim.mesh); });
    table.add({"tensor_map"}, [&](const Row& row) { return tensorMapText(row.layout, claim.mesh); });
    return toAlignedText(table.finish(), kMostTensors);
}

ExitStatus show(const EnumerateArguments& arguments, const CaseFile& file, const std::optional<OwnClaim>& claim,
                Output& output)
{
    const Mesh mesh = arguments.layouts.mesh(file);
    const auto [derivation, tried] =
        orReject(assess(file.call, mesh, arguments.layouts.inputs(file), claim, output.progress()));
    Json json{{"refused", derivation ? Json() : Json(ruleOf(derivation.error().id))}};
    std::vector<Diagnostic> problems;
    if (!derivation) {
        // Beside a claim it is only a remark, as a refusal may be cautious.
        problems.push_back(cli::problemOf(derivation.error()));
        problems.back().severity = tried ? Severity::Note : Severity::Error;
    }
    if (!tried) {
        return output.finish(problems, json, "");
    }
    if (const std::optional<Diagnostic> problem = problemOf(tried->verdict)) {
        problems.push_back(*problem);
    }
    json.update(plan::toJson(file.call, *tried));
    return output.finish(problems, json,
                         fmt::format("{} on {}\n\n{}\nVerdict: {}{}{}\n", callText(file.call), meshText(mesh),
                                     layoutsText(file.call, tried->claim), verdictText(*tried),
                                     tried->verdict.isProved() ? ". " : "",
                                     tried->verdict.isProved() ? kMeaningOfProved : ""));
}

ExitStatus runDerive(const DeriveArguments& arguments, Output& output)
{
    return show(arguments.base, arguments.base.read(), std::nullopt, output);
}

ExitStatus runProve(const ProveArguments& arguments, Output& output)
{
    const EnumerateArguments& base = arguments.derive.base;
    if (arguments.claimed.empty() && !arguments.expand.empty()) {
        return output.refuseUsage("--expand goes with --claim.");
    }
    CaseFile file = base.read();
    if (!arguments.claimed.empty()) {
        file.claim = {parseLayouts(arguments.claimed, orReject(resultShapes(file.call)), base.layouts.mesh(file)),
                      fromWord<Expand>(arguments.expand).value_or(Expand::None)};
    }
    return show(base, file, file.claim, output);
}

ExitStatus runEnumerate(const EnumerateArguments& arguments, Output& output)
{
    const CaseFile file = arguments.read();
    const Mesh mesh = arguments.layouts.mesh(file);
    const Enumeration found = orReject(enumerate(file.call, mesh, output.progress()));
    const BaseClass base = baseClassOf(*file.call.op);
    Json json{{"path", nameOf(base.path)},
              {"class", base.name},
              {"candidates", found.candidateCount},
              {"refused", Json::object()},
              {"legal", Json::array()}};
    for (const auto& [id, count] : found.refused) {
        json["refused"][ruleOf(id)] = count;
    }
    std::vector<Diagnostic> problems;
    for (const Case& each : found.legal) {
        if (output.isJson()) {
            json["legal"].push_back(plan::toJson(file.call, each));
        }
        const std::optional<Diagnostic> problem = problemOf(each.verdict);
        if (problem && (problems.empty() || problems.back().message != problem->message)) {
            problems.push_back(*problem);
        }
    }
    return output.finish(problems, json,
                         fmt::format("{} on {}\n\n{}\n{}\n{}\n", callText(file.call), meshText(mesh),
                                     toAlignedText(tableOf(file.call, found.legal), found.legal.size()),
                                     summaryOf(found), kMeaningOfProved));
}

} // namespace

std::vector<Command> shardingCommands()
{
    return {makeCommand("derive", "The output layouts for some input layouts, checked by simulation", runDerive),
            makeCommand("prove", "Simulate a claim, such as what your own infer_layout returns", runProve),
            makeCommand("enumerate", "All legal shardings of a call on a mesh", runEnumerate)};
}

} // namespace assay::cli
