#include "app/cli/groups.h"

namespace assay::cli {

CommandGroup planCommands()
{
    return {"plan", "Distributed-operator plans", {}};
}

} // namespace assay::cli
