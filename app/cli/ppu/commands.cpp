#include "app/cli/groups.h"

namespace assay::cli {

CommandGroup ppuCommands()
{
    return {"ppu", "PPU counters and in-kernel timelines", {}};
}

} // namespace assay::cli
