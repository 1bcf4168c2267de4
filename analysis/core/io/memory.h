// Memory for large inputs. One too large for what is left is refused before the system kills the process.
#pragma once

#include <cstddef>
#include <cstdint>

namespace assay {

/// Bytes that this process can still allocate and use, under the machine's and its cgroup's limits.
[[nodiscard]] std::uint64_t availableMemory();

/// For a large buffer that is about to be filled, where a fault for each small page costs as much as the filling.
void preferHugePages(void* data, std::size_t bytes);

} // namespace assay
