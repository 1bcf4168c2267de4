// How a command group describes its commands. Only command_line.cpp sees the parser, which is slow to compile.
#pragma once

#include "app/cli/output.h"

#include <variant>

namespace assay::cli {

struct Option {
    std::string names; ///< "-o,--output", or a word for a positional argument
    std::string help;
    /// A list takes the option any number of times.
    std::variant<bool*, std::string*, std::vector<std::string>*> target;
    std::string valueName;
    std::vector<std::string> choices;
    /// Why the value is wrong; empty if it is not.
    std::function<std::string(const std::string&)> check;
    std::vector<std::string> excludes; ///< earlier options
    bool isRequired = false;
    bool isOptional = false;   ///< for a positional argument, which is otherwise required
    bool takesSeveral = false; ///< for a list: `--name A B` gives two values
    std::string bareValue;     ///< if there is one, the value may be left out, and is then this
};

/// What every command takes.
struct CommonOptions {
    bool json = false;
    bool noCache = false;
};

struct Command {
    std::string name; ///< two words make it one of a family: "review start"
    std::string help;
    std::vector<Option> options;
    /// It owns what the options point at.
    std::function<ExitStatus(const CommonOptions&, Output&)> run;
};

struct CommandGroup {
    std::string name; ///< empty for commands that stand alone
    std::string help;
    std::vector<Command> commands;
};

} // namespace assay::cli
