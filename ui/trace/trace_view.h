// The trace area: an open trace as the pages and panes of the window.
#pragma once

#include "ui/area.h"

namespace assay::trace {

[[nodiscard]] Area traceArea();

} // namespace assay::trace
