// The commands of each area.
#pragma once

#include "app/cli/command.h"

namespace assay::cli {

[[nodiscard]] CommandGroup ppuCommands();
[[nodiscard]] CommandGroup llkCommands();
[[nodiscard]] CommandGroup planCommands();
[[nodiscard]] CommandGroup spillCommands();

} // namespace assay::cli
