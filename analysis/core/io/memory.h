// How much memory is left, so that input too large for it is refused before the system kills the process.
#pragma once

#include <cstdint>

namespace assay {

/// Bytes that this process can still allocate and use, under the machine's and its cgroup's limits.
[[nodiscard]] std::uint64_t availableMemory();

} // namespace assay
