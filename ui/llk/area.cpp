#include "ui/areas.h"

namespace assay::llk {

Area area()
{
    return {.name = "Audits", .icon = "diagram-3", .claim = [](const std::filesystem::path&) { return std::nullopt; }};
}

} // namespace assay::llk
