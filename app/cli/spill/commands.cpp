#include "app/cli/groups.h"

namespace assay::cli {

CommandGroup spillCommands()
{
    return {"spill", "Register-spill studies", {}};
}

} // namespace assay::cli
