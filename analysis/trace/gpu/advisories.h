// Load totals, and what is odd but legitimate about a trace's GPU work.
#pragma once

#include "analysis/trace/gpu/activity.h"

namespace assay::trace {

struct GpuTotals {
    std::uint64_t kernelCount = 0;
    Nanoseconds kernelTimeNs = 0;    ///< the sum of durations
    Nanoseconds busyNs = 0;          ///< the union of all GPU work on each device, summed over devices
    std::uint64_t unlinkedCount = 0; ///< kernels, copies and memsets
    Nanoseconds unlinkedTimeNs = 0;
    Nanoseconds unlinkedKernelTimeNs = 0;
    Nanoseconds opaqueNs = 0; ///< the union of the graphs whose kernels were not recorded
};

/// Counts the GPU work, and notes what its links show.
[[nodiscard]] GpuTotals surveyGpuWork(const Trace& trace, const CallTree& tree, const NameTraits& traits,
                                      std::span<const Device> devices, NoticeLog& notices);

/// Notes the kernels that overlap on a stream. Returns those of suspect duration, in file order.
[[nodiscard]] std::vector<EventId> surveyStreams(const Trace& trace, const TrackMembers& members, NoticeLog& notices);

} // namespace assay::trace
