// The files of resources/spill/, which are built in.
#pragma once

#include "analysis/core/resource.h"

namespace assay::spill {

[[nodiscard]] std::string_view resource(std::string_view name);

} // namespace assay::spill
