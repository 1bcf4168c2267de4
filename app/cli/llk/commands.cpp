#include "app/cli/groups.h"

namespace assay::cli {

CommandGroup llkCommands()
{
    return {"llk", "Tenstorrent LLK race audits", {}};
}

} // namespace assay::cli
