// The files of resources/trace/, which are built into the programs.
#pragma once

#include "analysis/core/resource.h"

namespace assay::trace {

/// Those whose path below resources/trace/ starts so.
[[nodiscard]] std::vector<Resource> resourcesAt(std::string_view prefix);

/// The `tabbedRows` of one file.
[[nodiscard]] std::vector<std::vector<std::string_view>> resourceRows(std::string_view name);

} // namespace assay::trace
