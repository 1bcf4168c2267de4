#include "ui/areas.h"

namespace assay::trace {

Area ranksArea()
{
    return {.name = "Ranks", .icon = "hdd-stack", .claim = [](const std::filesystem::path&) { return std::nullopt; }};
}

} // namespace assay::trace
