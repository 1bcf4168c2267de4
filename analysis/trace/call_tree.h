// Who called whom: operators and runtime calls nested by time on each thread, and GPU work under its launch.
#pragma once

#include "analysis/core/tracks/lane_layout.h"
#include "analysis/trace/trace.h"

namespace assay::trace {

enum class PythonFrames : std::uint8_t { Off, On };

struct CallTree {
    /// None for a root, an unlinked GPU event, and any event that is not in the tree.
    Column<EventId, EventId> parent;
    /// Host events that end after the span they start in, in file order. They keep their GPU work but nothing else.
    std::vector<EventId> discarded;
    /// The operator that a GPU event names itself. Empty unless the format has such names.
    Column<EventId, EventId> stated;

    [[nodiscard]] EventId statedOperatorOf(EventId event) const
    {
        return stated.empty() ? EventId::None : stated[event];
    }

    /// The nearest ancestor that is an operator.
    [[nodiscard]] EventId operatorAbove(const Trace& trace, EventId event) const;
    /// The operator that a linked GPU event is charged to, or its runtime call if there is none.
    [[nodiscard]] EventId launcherOf(const Trace& trace, EventId gpuEvent) const;
};

/// The same walk in any tree: up from the runtime call, past Python frames and operators named `execute`.
template <typename Node>
[[nodiscard]] Node launcherIn(const Column<Node, Node>& parent, const Column<EventKind, Node>& kind, const auto& nameOf,
                              Node gpuEvent)
{
    const Node launch = parent[gpuEvent];
    for (Node at = parent[launch]; at != Node::None && kind[at] != EventKind::Runtime; at = parent[at]) {
        if (kind[at] == EventKind::Operator && nameOf(at) != "execute") {
            return at;
        }
    }
    return launch;
}

/// Nests the host events. GPU events are linked by launch_links.h.
[[nodiscard]] CallTree nestHostEvents(const Trace& trace, const TrackMembers& members, PythonFrames frames);

} // namespace assay::trace
