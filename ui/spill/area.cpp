#include "ui/areas.h"

namespace assay::spill {

Area area()
{
    return {.name = "Spills", .icon = "graph-up", .claim = [](const std::filesystem::path&) { return std::nullopt; }};
}

} // namespace assay::spill
