#include "ui/areas.h"

namespace assay::plan {

Area area()
{
    return {.name = "Plans", .icon = "grid-3x3", .claim = [](const std::filesystem::path&) { return std::nullopt; }};
}

} // namespace assay::plan
