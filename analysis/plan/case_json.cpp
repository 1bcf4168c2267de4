#include "analysis/plan/case_json.h"

#include "analysis/core/documents/json_file.h"
#include "analysis/core/io/files.h"
#include "analysis/core/text.h"
#include "analysis/plan/layout/notation.h"
#include "analysis/plan/ops/description.h"
#include "analysis/plan/ops/result_shapes.h"
#include "analysis/plan/text/outline.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <re2/re2.h>

namespace assay::plan {

namespace {

/// Gives an error of some other reader the place of `field`.
template <typename T>
T at(const Field& field, Result<T> result)
{
    return orReject(std::move(result).map_error(
        [&](const Diagnostic& error) { return field.under(error.rule).problem(error.message); }));
}

Shape shapeIn(const Field& field)
{
    Shape shape;
    for (const Field& size : field.items()) {
        shape.push_back(size.integer());
    }
    return shape;
}

Layout layoutIn(const Field& field, const Mesh& mesh)
{
    Layout layout;
    for (const Field& dimension : field["map"].items()) {
        Axes& axes = layout.map.emplace_back();
        for (const std::string& name : dimension.texts()) {
            axes.push_back(mesh.axisNamed(name));
        }
    }
    if (field["partial"]) {
        for (const auto& [name, reduction] : field["partial"].members()) {
            layout.partial[mesh.axisNamed(name)] = reductionNamed(reduction.text());
        }
    }
    return layout;
}

OwnClaim claimIn(const Field& field, const Mesh& mesh)
{
    OwnClaim claim;
    for (const Field& output : field["outputs"].items()) {
        claim.outputs.push_back(layoutIn(output, mesh));
    }
    const std::optional<Expand> expand = fromWord<Expand>(field["expand"] ? field["expand"].text() : "");
    field["expand"].require(expand.has_value(), "is not the name of an expand");
    claim.expand = expand.value_or(Expand::None);
    return claim;
}

Call callIn(const Field& root)
{
    if (root["describe"]) {
        return exampleCall(descriptionIn(root["describe"]));
    }
    Call call{findOperator(root["op"].text()), attributesIn(root["attrs"])};
    root["op"].require(call.op != nullptr, "is not an operator of the catalogue");
    for (const Field& item : root[root["inputs"] ? "inputs" : "shapes"].items()) {
        call.shapes.push_back(shapeIn(root["inputs"] ? item["shape"] : item));
        at(item, checkShape(call.shapes.back()));
    }
    return call;
}

Json attributeJson(const Attribute& value)
{
    return std::visit(
        []<typename T>(const T& held) {
            if constexpr (std::is_same_v<T, std::monostate>) {
                return Json();
            } else {
                return Json(held);
            }
        },
        value);
}

/// A claim that was disproved for its form may have no other spelling.
Json layoutsJson(const std::vector<Layout>& layouts, const std::vector<Shape>& shapes, const Mesh& mesh)
{
    Json list = Json::array();
    for (std::size_t tensor = 0; tensor < std::min(layouts.size(), shapes.size()); ++tensor) {
        list.push_back(axisFault(layouts[tensor], mesh) ? Json() : toJson(layouts[tensor], shapes[tensor], mesh));
    }
    return list;
}

} // namespace

Result<CaseFile> caseIn(const Tree& tree)
{
    return orRejection([&] {
        const Field root = tree.root("bad_case");
        CaseFile file{callIn(root)};
        const Field mesh = root["mesh"];
        if (!mesh && !root["inputs"] && !root["claim"]) {
            return file;
        }
        const Mesh& made =
            file.mesh.emplace(at(mesh, makeMesh(shapeIn(mesh["shape"]),
                                                mesh["names"] ? mesh["names"].texts() : std::vector<std::string>())));
        for (const Field& input : root["inputs"].itemsIfAny()) {
            file.inputs.push_back(layoutIn(input, made));
        }
        if (root["claim"]) {
            file.claim = claimIn(root["claim"], made);
        }
        return file;
    });
}

Result<CaseFile> readCase(const std::string& nameOrFile)
{
    const std::filesystem::path file = nameOrFile;
    const std::string extension = lowerCased(file.extension().string());
    if (extension == ".json") {
        return readTree(file).and_then(caseIn);
    }
    if (extension == ".md") {
        return readTextFile(file).and_then([&](const std::string& text) -> Result<CaseFile> {
            const Result<Call> call = Outline(text).call();
            return call ? Result<CaseFile>(CaseFile{*call}) : failure("W02", file, call.error().message);
        });
    }
    return (isYamlName(file) ? readDescription(file) : chooseOperator(nameOrFile)).map([](const OperatorPtr& op) {
        return CaseFile{exampleCall(op)};
    });
}

std::string callJson(const Call& call)
{
    Json attributes = Json::object();
    for (const auto& [name, value] : call.attributes) {
        attributes[name] = attributeJson(value);
    }
    std::string text = call.op->family == Family::Described
                           ? fmt::format(R"({{"describe":{}}})", call.op->json)
                           : Json{{"op", call.op->name}, {"attrs", attributes}, {"shapes", call.shapes}}.dump();
    static const RE2 kEndOfComment("-->");
    RE2::GlobalReplace(&text, kEndOfComment, R"(--\\u003e)");
    return text;
}

Json toJson(const Layout& layout, const Shape& shape, const Mesh& mesh)
{
    Json json{{"shape", shape}, {"map", Json::array()}, {"partial", Json::object()}, {"placements", Json::array()}};
    for (const Axes& axes : layout.map) {
        Json& names = json["map"].emplace_back(Json::array());
        for (const Axis axis : axes) {
            names.push_back(mesh.names[axis]);
        }
    }
    for (const auto& [axis, reduction] : layout.partial) {
        json["partial"][mesh.names[axis]] = nameOf(reduction);
    }
    for (const Placement& placement : placementsOf(layout, mesh)) {
        json["placements"].push_back(briefText(placement));
    }
    json["tensor_map"] = tensorMapText(layout, mesh);
    return json;
}

Json toJson(const Call& call, const Case& tried)
{
    const auto& [claim, verdict] = tried;
    Json json{{"inputs", layoutsJson(claim.inputs, call.shapes, claim.mesh)},
              {"outputs", layoutsJson(claim.outputs, resultShapes(call).value(), claim.mesh)},
              {"expand", textOrNull(wordOf(claim.expand))},
              {"verdict", verdict.name()},
              {"reason", textOrNull(verdict.reason())}};
    if (verdict.rank) {
        json["rank"] = *verdict.rank;
    }
    if (verdict.witness) {
        json.update({{"output", verdict.output},
                     {"element", verdict.witness->element},
                     {"got", verdict.witness->got},
                     {"want", verdict.witness->want}});
    }
    return json;
}

} // namespace assay::plan
