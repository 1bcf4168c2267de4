// The commands of `assay-cli spill`.
#pragma once

#include "analysis/spill/value.h"
#include "app/cli/make_command.h"

namespace assay::spill {

using cli::choicesOf;
using cli::Command;
using cli::CommonOptions;
using cli::ExitStatus;
using cli::makeCommand;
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

/// For a whole number from `least` on.
[[nodiscard]] Option countOption(std::string name, std::string help, std::string& target, std::int64_t least = 0);
/// For any number of NAME=VALUE.
[[nodiscard]] Option settingsOption(std::string name, std::string help, std::vector<std::string>& target);
[[nodiscard]] std::pair<std::string, std::string> toSetting(std::string_view text);
/// Under its title, or nothing if it has no rows.
[[nodiscard]] std::string titled(std::string_view title, const Table& table);

} // namespace assay::spill
