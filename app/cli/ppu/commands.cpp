#include "app/cli/ppu/commands.h"

#include "analysis/core/text.h"
#include "analysis/ppu/present/presentation.h"
#include "app/cli/groups.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::cli {

namespace {

using ppu::StepArgument;
using Type = StepArgument::Type;

/// What the options point at.
struct Given {
    std::map<std::string, std::string> singles;
    ppu::StepValues lists;
};

std::string valueNameOf(Type type)
{
    switch (type) {
    case Type::File:
    case Type::Files:
    case Type::Output:
        return "FILE";
    case Type::Folder:
        return "DIR";
    case Type::Integer:
        return "N";
    case Type::Number:
        return "X";
    default:
        return "TEXT";
    }
}

Option optionFor(const StepArgument& argument, Given& given)
{
    Option option{.names = (argument.option.starts_with("output") ? "-o,--" : "--") + argument.option,
                  .help = argument.help + (argument.fallback.empty() ? "" : ". By default " + argument.fallback),
                  .target = &given.singles[argument.option],
                  .valueName = valueNameOf(argument.type),
                  .choices = argument.choices,
                  .check = [&argument](const std::string& text) { return argument.misfit(text); },
                  .isRequired = argument.isRequired(),
                  .takesSeveral = argument.type == Type::Files};
    if (argument.isList()) {
        option.target = &given.lists[argument.option];
    }
    return option;
}

ExitStatus runStep(const ppu::Step& step, const Given& given, Output& output)
{
    ppu::StepValues values = given.lists;
    for (const auto& [option, text] : given.singles) {
        values.try_emplace(option, std::vector{text});
    }
    const Result<ppu::StepResult> result = step.run(values, output.progress());
    if (!result) {
        return output.reject(result.error());
    }
    Json fields{{"files", result->written}};
    std::string text;
    if (const ppu::EvidencePtr& evidence = result->evidence) {
        const ppu::Schema& schema = ppu::schemaOf(evidence->kind());
        fields.update({{"schema", schema.name},
                       {"route", schema.route},
                       {"scope", schema.scope},
                       {"status", evidence->status()}});
        if (!evidence->id.empty()) {
            fields.update(
                {{"evidence_id", evidence->id}, {"evidence_grade", wordOf(evidence->grade, ppu::kGradeWords)}});
        }
        text = output.isJson() ? "" : ppu::plainText(ppu::present(evidence)) + '\n';
    }
    for (const std::filesystem::path& file : result->written) {
        text += fmt::format("Wrote {}\n", printable(std::filesystem::proximate(file).string()));
    }
    return output.finish(result->evidence ? result->evidence->problems : std::vector<Diagnostic>(), fields, text);
}

Command commandFor(const ppu::Step& step)
{
    const auto given = std::make_shared<Given>();
    Command command{step.name, step.help, {}, [&step, given](const CommonOptions&, Output& output) {
                        return runStep(step, *given, output);
                    }};
    for (const StepArgument& argument : step.arguments) {
        command.options.push_back(optionFor(argument, *given));
    }
    return command;
}

} // namespace

CommandGroup ppuCommands()
{
    CommandGroup group{"ppu", "PPU counters and in-kernel timelines", {ppuRouteCommand(), ppuShowCommand()}};
    std::ranges::transform(ppu::steps(), std::back_inserter(group.commands), commandFor);
    group.commands.push_back(ppuReuseCommand());
    return group;
}

} // namespace assay::cli
