#include "app/cli/plan/commands.h"

#include "analysis/core/text.h"
#include "analysis/plan/layout/notation.h"
#include "app/cli/groups.h"

#include <fmt/format.h>

namespace assay::cli {

using namespace plan;

std::vector<Option> operator+(std::vector<Option> first, const std::vector<Option>& second)
{
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

std::vector<Option> CheckoutArguments::options()
{
    return {{"--mindspore", "A MindSpore checkout", &mindSpore, "DIR"},
            {"--pytorch", "A PyTorch checkout, the folder that torchgen is installed in, or native_functions.yaml",
             &pyTorch, "PATH"},
            {"--hyper-parallel", "A HyperParallel checkout", &hyperParallel, "DIR"}};
}

CheckoutPaths CheckoutArguments::paths() const
{
    const CheckoutPaths given{mindSpore, pyTorch, hyperParallel};
    return given == CheckoutPaths() ? orReject(rememberedCheckouts()) : given;
}

std::vector<Option> CallArguments::options()
{
    return {{"--shape", "The shape of each input, such as 4,6 or [] (default: the operator's example)", &shapeTexts,
             "SHAPE"},
            {"--attr", "An attribute, such as dim=-1 or shape=[4,6] (default: the example's)", &attributeTexts,
             "NAME=VALUE"}};
}

std::vector<Shape> CallArguments::shapes() const
{
    return orReject(parseShapes(fmt::format("{}", fmt::join(shapeTexts, ";"))));
}

Attributes CallArguments::attributes() const
{
    return orReject(parseAttributes(fmt::format("{}", fmt::join(attributeTexts, " "))));
}

Option LayoutArguments::meshOption()
{
    return {"--mesh", "Such as 2x2, dp=2,tp=4 or \"(2,2) dp,tp\" (default: 2)", &meshText, "MESH"};
}

Option LayoutArguments::layoutOption()
{
    return {"--layout", "The layout of each input: placements such as \"S(0),R\", or a tensor map such as \"(1,-1)\"",
            &layoutTexts, "LAYOUT"};
}

Mesh LayoutArguments::mesh(const CaseFile& file) const
{
    return file.mesh && meshText.empty() ? *file.mesh : orReject(parseMesh(meshText.empty() ? "2" : meshText));
}

std::vector<Layout> LayoutArguments::inputs(const CaseFile& file) const
{
    if (layoutTexts.empty() && file.inputs.empty()) {
        reject("bad_layout", {},
               fmt::format("Give --layout for each input of {}, as in --layout \"S(0)\".", callText(file.call)));
    }
    return layoutTexts.empty() ? file.inputs : parseLayouts(layoutTexts, file.call.shapes, mesh(file));
}

std::vector<Layout> parseLayouts(const std::vector<std::string>& texts, const std::vector<Shape>& shapes,
                                 const Mesh& mesh)
{
    const std::string all = fmt::format("{}", fmt::join(texts, ";"));
    std::vector<Layout> layouts;
    for (const std::string_view text : split(all, ';')) {
        layouts.push_back(
            orReject(parseLayout(text, mesh, layouts.size() < shapes.size() ? shapes[layouts.size()].size() : 0)));
    }
    return layouts;
}

Diagnostic problemOf(const Refusal& refusal)
{
    return {ruleOf(refusal.id), Severity::Error, refusal.message};
}

CommandGroup planCommands()
{
    CommandGroup group{"plan", "Distributed-operator plans, checked by simulation"};
    for (const auto commands : {sourceCommands, shardingCommands, planFileCommands}) {
        std::ranges::move(commands(), std::back_inserter(group.commands));
    }
    return group;
}

} // namespace assay::cli
