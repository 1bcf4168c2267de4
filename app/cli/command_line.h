// Parses a program's arguments and runs the command that they name.
#pragma once

#include "app/cli/command.h"

namespace assay::cli {

/// Returns the exit status.
[[nodiscard]] int runCommandLine(const std::string& program, const std::string& help,
                                 const std::vector<CommandGroup>& groups, int argc, char** argv);

} // namespace assay::cli
