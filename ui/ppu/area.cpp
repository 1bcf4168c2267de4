#include "ui/areas.h"

namespace assay::ppu {

Area area()
{
    return {.name = "PPU", .icon = "cpu", .claim = [](const std::filesystem::path&) { return std::nullopt; }};
}

} // namespace assay::ppu
