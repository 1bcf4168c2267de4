#include "analysis/trace/block_pipeline.h"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <atomic>

namespace assay::trace {

std::size_t blocksInFlight()
{
    constexpr int kMostBlocks = 16; // beyond this, the two serial stages set the pace
    const int cores = tbb::this_task_arena::max_concurrency();
    return static_cast<std::size_t>(cores == 1 ? 1 : std::min(2 * cores, kMostBlocks));
}

void runBlockPipeline(std::size_t slotCount, const std::function<bool(std::size_t)>& cut,
                      const std::function<void(std::size_t)>& parse, const std::function<bool(std::size_t)>& merge)
{
    std::size_t blockCount = 0;
    std::atomic<bool> isStopped = false;
    const auto first = [&](tbb::flow_control& flow) {
        const std::size_t slot = blockCount++ % slotCount;
        if (isStopped || !cut(slot)) {
            flow.stop();
        }
        return slot;
    };
    const auto second = [&](std::size_t slot) {
        parse(slot);
        return slot;
    };
    const auto third = [&](std::size_t slot) { isStopped = isStopped || !merge(slot); };
    tbb::parallel_pipeline(slotCount,
                           tbb::make_filter<void, std::size_t>(tbb::filter_mode::serial_in_order, first) &
                               tbb::make_filter<std::size_t, std::size_t>(tbb::filter_mode::parallel, second) &
                               tbb::make_filter<std::size_t, void>(tbb::filter_mode::serial_in_order, third));
}

} // namespace assay::trace
