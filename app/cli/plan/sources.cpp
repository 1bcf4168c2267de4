#include "analysis/core/text.h"
#include "analysis/plan/draft/draft.h"
#include "analysis/plan/ops/base_class.h"
#include "app/cli/plan/commands.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::cli {

using namespace plan;

namespace {

struct SignatureArguments {
    std::vector<std::string> names;
    CheckoutArguments checkouts;

    std::vector<Option> options()
    {
        return std::vector<Option>{{"INTERFACE", "Such as torch.sort, mint.sort or SortExt", &names}} +
               checkouts.options();
    }
};

Json toJson(const Overload& overload)
{
    Json json{{"name", overload.name}, {"params", Json::array()}, {"returns", overload.returns}};
    for (const Argument& argument : overload.arguments) {
        json["params"].push_back({{"name", argument.name},
                                  {"type", argument.type},
                                  {"default", argument.defaultText ? Json(*argument.defaultText) : Json()},
                                  {"kwonly", argument.isKeywordOnly}});
    }
    if (!overload.file.empty()) {
        json.update({{"file", overload.file},
                     {"hardware", overload.hardware ? Json(*overload.hardware) : Json()},
                     {"no_eager_kernel", overload.lacksKernelOn},
                     {"quotations", overload.quotations}});
    }
    return json;
}

Json toJson(const Signature& signature)
{
    Json json{{"interface", signature.interface.name}, {"overloads", Json::array()}, {"open", Json::array()}};
    for (const Overload& overload : signature.overloads) {
        json["overloads"].push_back(toJson(overload));
    }
    for (const OpenItem& item : signature.open) {
        json["open"].push_back(nameOf(item.code));
    }
    if (signature.interface.platform() == Platform::MindSpore) {
        json["functional_overload"] = !signature.keywordOnlyNames().empty();
    }
    return json;
}

std::string textOf(const Signature& signature)
{
    std::string text = "\n" + signature.interface.name + "\n";
    for (const Overload& overload : signature.overloads) {
        text += "  " + printable(overloadText(overload)) + "\n";
        if (overload.hardware) {
            text += "    Hardware: " + printable(fmt::format("{}", fmt::join(*overload.hardware, ", "))) + "\n";
        }
        if (!overload.lacksKernelOn.empty()) {
            text +=
                "    No eager kernel: " + printable(fmt::format("{}", fmt::join(overload.lacksKernelOn, ", "))) + "\n";
        }
    }
    return text;
}

ExitStatus showSignatures(const SignatureArguments& arguments, Output& output)
{
    const std::vector<Interface> interfaces = orReject(parseInterfaces(arguments.names));
    const Survey found = orReject(survey(interfaces, arguments.checkouts.index()));
    const std::string rules = namesOf(rulesFor(found));
    std::vector<Diagnostic> problems = found.warnings;
    for (const OpenItem& item : found.openItems()) {
        problems.push_back({std::string(nameOf(item.code)),
                            item.code == OpenCode::Scope ? Severity::Note : Severity::Warning,
                            Wording(Wording::Tongue::English).reasonFor(item)});
    }
    Json json{{"scope", Wording().token(found.scope.name())},
              {"signatures", Json::array()},
              {"rules", Json::array()},
              {"registered", Json::array()}};
    std::string text =
        fmt::format("Scope: {}\nSharding rule: {}\n", found.scope.name(), rules.empty() ? "none" : rules);
    for (const Signature& signature : found.signatures) {
        json["signatures"].push_back(toJson(signature));
        text += textOf(signature);
    }
    for (const OperatorPtr& op : rulesFor(found)) {
        json["rules"].push_back(op->name);
    }
    for (const Registration& entry : found.registered) {
        json["registered"].push_back(
            {{"name", entry.name}, {"yaml", entry.yamlFile}, {"class", entry.className}, {"file", entry.module}});
    }
    return output.finish(problems, json, text);
}

struct SearchArguments {
    std::string text;
    CheckoutArguments checkouts;

    std::vector<Option> options()
    {
        return std::vector<Option>{{"TEXT", "Part of a name, in any case", &text}} + checkouts.options();
    }
};

ExitStatus search(const SearchArguments& arguments, Output& output)
{
    std::vector<std::string> names = arguments.checkouts.index().interfaceNames();
    std::erase_if(names, [sought = lowerCased(arguments.text)](const std::string& name) {
        return !containsIgnoringCase(name, sought);
    });
    return output.finish({}, {{"interfaces", names}},
                         names.empty() ? "No interface matches.\n" : fmt::format("{}\n", fmt::join(names, "\n")));
}

struct RememberArguments {
    CheckoutArguments checkouts;
    bool forgets = false;

    std::vector<Option> options()
    {
        return checkouts.options() + std::vector<Option>{{"--forget", "Forget those that are not given", &forgets}};
    }
};

ExitStatus remember(const RememberArguments& arguments, Output& output)
{
    const CheckoutArguments& given = arguments.checkouts;
    const CheckoutPaths old = arguments.forgets ? CheckoutPaths() : orReject(rememberedCheckouts());
    const auto either = [](const std::string& path, const std::filesystem::path& otherwise) {
        return path.empty() ? otherwise : std::filesystem::path(path);
    };
    const CheckoutPaths paths{either(given.mindSpore, old.mindSpore), either(given.pyTorch, old.pyTorch),
                              either(given.hyperParallel, old.hyperParallel)};
    const Checkouts checkouts = orReject(indexCheckouts(paths));
    if (arguments.forgets || paths != old) {
        orReject(rememberCheckouts(paths));
    }
    Json json;
    std::string text;
    const auto add = [&](std::string_view name, const std::filesystem::path& path, std::size_t count,
                         std::string_view noun) {
        json[name] = path.empty() ? Json() : Json{{"path", path.string()}, {"count", count}};
        text += fmt::format("{:<16}{}\n", name,
                            path.empty() ? "none" : printable(path.string()) + ", with " + countOf(count, noun));
    };
    add("mindspore", paths.mindSpore, checkouts.mindSpore ? checkouts.mindSpore->primitives.size() : 0, "Primitive");
    add("pytorch", paths.pyTorch, checkouts.pyTorch ? checkouts.pyTorch->functions.size() : 0, "function");
    add("hyper_parallel", paths.hyperParallel, checkouts.hyperParallel ? checkouts.hyperParallel->entries.size() : 0,
        "registration");
    return output.finish({}, json, text);
}

ExitStatus listOperators(const CommonOptions& /*common*/, Output& output)
{
    TableBuilder builder(catalogue());
    builder.add({"op"}, [](const OperatorPtr& op) { return op->name; });
    builder.add({"example_shapes"}, [](const OperatorPtr& op) { return shapesText(op->exampleShapes); });
    builder.add({"example_attrs"}, [](const OperatorPtr& op) { return attributesText(op->exampleAttributes); });
    builder.add({"torch"}, [](const OperatorPtr& op) { return fmt::format("{}", fmt::join(op->torchNames, ",")); });
    builder.add({.name = "primitives", .isDetail = true},
                [](const OperatorPtr& op) { return fmt::format("{}", fmt::join(op->primitives, ",")); });
    builder.add({"path"}, [](const OperatorPtr& op) { return nameOf(baseClassOf(*op).path); });
    builder.add({.name = "class", .isDetail = true}, [](const OperatorPtr& op) { return baseClassOf(*op).name; });
    const Table table = builder.finish();
    return output.finish({}, {{"operators", cli::toJson(table)}}, toAlignedText(table, table.rowCount));
}

} // namespace

std::vector<Command> sourceCommands()
{
    return {makeCommand("checkouts", "Show the checkouts that are remembered, or remember others", remember),
            makeCommand("search", "Find the names of interfaces", search),
            makeCommand("signature", "Scope, signatures and registrations of interfaces", showSignatures),
            {"operators", "The operators whose sharding is known", {}, listOperators}};
}

} // namespace assay::cli
