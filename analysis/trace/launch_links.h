// Finding the runtime call that launched each GPU event, and making it the event's parent.
#pragma once

#include "analysis/core/tracks/tracks.h"
#include "analysis/trace/call_tree.h"

namespace assay::trace {

/// Links to the call with the same non-zero correlation; of several, to the one that starts last.
void linkByCorrelation(const Trace& trace, CallTree& tree);

/// Links what is left through a launch flow: an end on the event's thread at its start, and the innermost runtime call
/// around that flow's start.
void linkByFlow(const Trace& trace, const Tracks& tracks, CallTree& tree);

[[nodiscard]] bool isLaunchFlow(std::string_view category);

} // namespace assay::trace
