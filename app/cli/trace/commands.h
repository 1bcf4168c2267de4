// The commands of `assay-cli trace`.
#pragma once

#include "app/cli/command.h"

namespace assay::cli {

[[nodiscard]] Command summaryCommand();
[[nodiscard]] Command tableCommand();
[[nodiscard]] Command reportCommand();
[[nodiscard]] Command diffCommand();
[[nodiscard]] Command ranksCommand();
[[nodiscard]] Command queryCommand();
[[nodiscard]] Command excerptCommand();
[[nodiscard]] Command platformsCommand();

[[nodiscard]] inline CommandGroup traceCommands()
{
    return {"trace",
            "GPU traces",
            {summaryCommand(), tableCommand(), reportCommand(), diffCommand(), ranksCommand(), queryCommand(),
             excerptCommand(), platformsCommand()}};
}

} // namespace assay::cli
