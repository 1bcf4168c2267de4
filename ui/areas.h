// The areas that need nothing but themselves. areas.cpp lists them.
#pragma once

#include "ui/area.h"

namespace assay {

namespace trace {
[[nodiscard]] Area ranksArea();
}
namespace ppu {
[[nodiscard]] Area area();
}
namespace llk {
[[nodiscard]] Area area();
}
namespace plan {
[[nodiscard]] Area area();
}
namespace spill {
[[nodiscard]] Area area();
}

} // namespace assay
