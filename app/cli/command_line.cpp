#include "app/cli/command_line.h"

#include <CLI/CLI.hpp>

#include <iostream>

namespace assay::cli {

namespace {

void addOption(CLI::App& parser, const Option& option)
{
    const bool isPositional = !option.names.starts_with('-');
    CLI::Option* added = nullptr;
    if (bool* const* flag = std::get_if<bool*>(&option.target)) {
        added = parser.add_flag(option.names, **flag, option.help);
    } else if (auto* const* list = std::get_if<std::vector<std::string>*>(&option.target)) {
        added =
            parser.add_option(option.names, **list, option.help)->allow_extra_args(isPositional || option.takesSeveral);
    } else {
        added = parser.add_option(option.names, *std::get<std::string*>(option.target), option.help);
    }
    added->required(option.isRequired || (isPositional && !option.isOptional))->type_name(option.valueName);
    if (!option.bareValue.empty()) {
        added->expected(0, 1)->default_str(option.bareValue);
    }
    if (!option.choices.empty()) {
        added->check(CLI::IsMember(option.choices));
    }
    if (option.check) {
        added->check(option.check);
    }
    for (const std::string& other : option.excludes) {
        added->excludes(other);
    }
}

CLI::App& addCommand(CLI::App& group, const Command& command)
{
    const std::size_t space = command.name.find(' ');
    if (space == std::string::npos) {
        return *group.add_subcommand(command.name, command.help);
    }
    const std::string word = command.name.substr(0, space);
    const std::string name = command.name.substr(space + 1);
    const std::vector<CLI::App*> made = group.get_subcommands([&](CLI::App* each) { return each->get_name() == word; });
    CLI::App* family = made.empty() ? group.add_subcommand(word)->require_subcommand(1) : made.front();
    family->description(made.empty() ? name : family->get_description() + " | " + name);
    return *family->add_subcommand(name, command.help);
}

ExitStatus run(const std::string& program, const std::string& help, const std::vector<CommandGroup>& groups, int argc,
               char** argv)
{
    CLI::App parser(help, program);
    parser.set_version_flag("--version", program + " " ASSAY_VERSION);
    parser.require_subcommand(1);

    CommonOptions common;
    const auto addCommonOptions = [&](CLI::App& to) {
        addOption(to, {"--json", "Print one JSON object", &common.json});
        addOption(to, {"--no-cache", "Neither read nor write the cache", &common.noCache});
    };
    addCommonOptions(parser);

    const Command* chosen = nullptr;
    for (const CommandGroup& group : groups) {
        CLI::App& groupParser =
            group.name.empty() ? parser : *parser.add_subcommand(group.name, group.help)->require_subcommand(1);
        for (const Command& command : group.commands) {
            CLI::App& commandParser = addCommand(groupParser, command);
            commandParser.callback([&] { chosen = &command; });
            for (const Option& option : command.options) {
                addOption(commandParser, option);
            }
            addCommonOptions(commandParser);
        }
    }

    try {
        parser.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return parser.exit(error) == 0 ? ExitStatus::Accepted : ExitStatus::WrongUsage;
    }
    Output output(common.json);
    return chosen->run(common, output);
}

} // namespace

int runCommandLine(const std::string& program, const std::string& help, const std::vector<CommandGroup>& groups,
                   int argc, char** argv)
{
    try {
        return static_cast<int>(run(program, help, groups, argc, argv));
    } catch (const std::exception& error) {
        std::cerr << program << ": error: " << error.what() << '\n';
        return static_cast<int>(ExitStatus::Rejected);
    }
}

} // namespace assay::cli
