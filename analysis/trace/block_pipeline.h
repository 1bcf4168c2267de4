// How every reader uses all cores: blocks are cut in order, parsed on any thread, and merged in order.
#pragma once

#include <cstddef>
#include <functional>

namespace assay::trace {

/// How many slots keep the cores busy.
[[nodiscard]] std::size_t blocksInFlight();

/// Each stage is given a slot below `slotCount`, which are reused in turn. `cut` returns false at the end of the input,
/// and `merge` to stop early.
void runBlockPipeline(std::size_t slotCount, const std::function<bool(std::size_t)>& cut,
                      const std::function<void(std::size_t)>& parse, const std::function<bool(std::size_t)>& merge);

} // namespace assay::trace
