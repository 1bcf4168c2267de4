#include "analysis/core/text.h"
#include "analysis/rule_help.h"
#include "app/cli/documents.h"
#include "app/cli/make_command.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::cli {

namespace {

struct ExplainArguments {
    std::string rule;

    std::vector<Option> options() { return {{"RULE", "What a message has in square brackets, such as M04", &rule}}; }
};

ExitStatus explain(const ExplainArguments& arguments, Output& output)
{
    std::string text;
    Json explanations = Json::array();
    for (const DetailSection& section : explainRule(arguments.rule)) {
        text += fmt::format("{}{}\n", text.empty() ? "" : "\n", section.title);
        Json& fields = explanations.emplace_back(Json{{"page", section.title}})["fields"];
        for (const Detail& detail : section.details) {
            text += fmt::format("  {}: {}\n", detail.label, detail.value);
            fields[detail.label] = detail.value;
        }
    }
    if (text.empty()) {
        return output.refuseUsage(fmt::format("No rule has the id \"{}\".", printable(arguments.rule)));
    }
    return output.finish({}, {{"explanations", explanations}}, text);
}

} // namespace

Command explainCommand()
{
    return makeCommand("explain", "Say what the rule of a message means", explain);
}

} // namespace assay::cli
