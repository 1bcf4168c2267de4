// The arrows that lead to and from an event.
#pragma once

#include "analysis/trace/analysis.h"

namespace assay::trace {

struct EventFlows {
    /// From the launch of a GPU event, or from the launches in a host slice to their GPU work.
    std::vector<Flow> launches;
    std::size_t launchCount = 0; ///< of which `launches` has the first kMostLaunches
    /// The trace's other flows, such as from a forward operator to its backward one.
    std::vector<Flow> others;

    static constexpr std::size_t kMostLaunches = 64;
};

/// `event` is a drawn slice. It takes one pass over the GPU events and two over the flows.
[[nodiscard]] EventFlows flowsOf(const TraceAnalysis& analysis, EventId event);

} // namespace assay::trace
