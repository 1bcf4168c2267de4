// The commands of `assay-cli ppu` that write nothing. The others are made from the area's steps.
#pragma once

#include "app/cli/command.h"

namespace assay::cli {

[[nodiscard]] Command ppuRouteCommand();
[[nodiscard]] Command ppuShowCommand();
[[nodiscard]] Command ppuReuseCommand();

} // namespace assay::cli
