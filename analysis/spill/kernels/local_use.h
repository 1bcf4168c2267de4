// K005: whether a kernel's use of local memory is spilling or a local array.
#pragma once

#include "analysis/spill/kernels/evidence.h"

namespace assay::spill {

/// By the counters if there are any, or else by the compiler's log, or else by what is left.
[[nodiscard]] LocalUse localUseOf(const Evidence& evidence, const Measures& measures);

} // namespace assay::spill
