// The commands of `assay-cli spill`.
#pragma once

#include "analysis/spill/value.h"
#include "analysis/spill/words.h"
#include "app/cli/command.h"

namespace assay::spill {

using cli::Command;
using cli::CommonOptions;
using cli::ExitStatus;
using cli::Option;
using cli::Output;

[[nodiscard]] Command readCommand();
[[nodiscard]] Command occupancyCommand();
[[nodiscard]] Command toolsCommand();
[[nodiscard]] Command newCommand();
[[nodiscard]] Command addCommand();
[[nodiscard]] Command analyzeCommand();
[[nodiscard]] Command bundleCommand();
[[nodiscard]] Command runCommand();
[[nodiscard]] Command newCapsuleCommand();
[[nodiscard]] Command addToCapsuleCommand();

/// `run` takes the arguments that `optionsOf` has pointed the options at.
template <typename Arguments>
Command makeCommand(std::string name, std::string help, ExitStatus (*run)(const Arguments&, Output&),
                    const auto& optionsOf)
{
    const auto arguments = std::make_shared<Arguments>();
    return {std::move(name), std::move(help), optionsOf(*arguments),
            [arguments, run](const CommonOptions&, Output& output) { return run(*arguments, output); }};
}

template <typename Enum>
std::vector<std::string> choicesOf()
{
    const auto all = wordsOf(Enum());
    return {all.begin(), all.end()};
}

/// For a whole number from `least` on.
[[nodiscard]] Option countOption(std::string name, std::string help, std::string& target, std::int64_t least = 0);
/// For any number of NAME=VALUE.
[[nodiscard]] Option settingsOption(std::string name, std::string help, std::vector<std::string>& target);
[[nodiscard]] std::pair<std::string, std::string> toSetting(std::string_view text);
/// Under its title, or nothing if it has no rows.
[[nodiscard]] std::string titled(std::string_view title, const Table& table);

} // namespace assay::spill
