#include "analysis/trace/call_tree.h"

#include <tbb/concurrent_vector.h>
#include <tbb/parallel_for_each.h>

namespace assay::trace {

namespace {

/// Profilers round times, so a call can seem to start a little before its predecessor has ended.
constexpr Nanoseconds kRoundingSlackNs = kMicrosecond;

void nestThread(const Trace& trace, std::span<const EventId> members, Column<EventId, EventId>& parent,
                tbb::concurrent_vector<EventId>& discarded)
{
    struct Open {
        EventId event;
        Nanoseconds endNs;
    };
    std::vector<Open> open;
    for (const EventId event : members) {
        if (const EventKind kind = trace.kind[event]; kind == EventKind::Instant || kind == EventKind::Other) {
            continue;
        }
        const Interval span = trace.events.span(event);
        while (!open.empty() && open.back().endNs <= span.startNs) {
            open.pop_back();
        }
        if (!open.empty() && span.endNs > open.back().endNs) {
            if (open.back().endNs - span.startNs >= kRoundingSlackNs || open.size() < 2) {
                discarded.push_back(event);
                continue;
            }
            open.pop_back();
        }
        parent[event] = open.empty() ? EventId::None : open.back().event;
        open.push_back({event, span.endNs});
    }
}

} // namespace

EventId CallTree::operatorAbove(const Trace& trace, EventId event) const
{
    if (statedOperatorOf(event) != EventId::None) {
        return stated[event];
    }
    do {
        event = parent[event];
    } while (event != EventId::None && trace.kind[event] != EventKind::Operator);
    return event;
}

EventId CallTree::launcherOf(const Trace& trace, EventId gpuEvent) const
{
    return launcherIn(parent, trace.kind, [&](EventId event) { return trace.events.nameOf(event); }, gpuEvent);
}

CallTree nestHostEvents(const Trace& trace, const TrackMembers& members, PythonFrames frames)
{
    CallTree tree{.parent = {trace.events.size(), EventId::None}};
    tbb::concurrent_vector<EventId> discarded;
    tbb::parallel_for_each(trace.threads, [&](const Thread& thread) {
        const auto membersOf = [&](TrackRole role) {
            return thread.track(role) == TrackId::None ? std::span<const EventId>()
                                                       : members[indexOf(thread.track(role))];
        };
        std::span<const EventId> events = membersOf(TrackRole::Calls);
        std::vector<EventId> merged;
        if (frames == PythonFrames::On) {
            std::ranges::merge(events, membersOf(TrackRole::Python), std::back_inserter(merged),
                               [&](EventId a, EventId b) { return trace.events.comesBefore(a, b); });
            events = merged;
        }
        nestThread(trace, events, tree.parent, discarded);
    });
    tree.discarded.assign(discarded.begin(), discarded.end());
    std::ranges::sort(tree.discarded);
    tree.stated = {trace.statedOperators.empty() ? 0 : trace.events.size(), EventId::None};
    for (const auto& [op, work] : trace.statedOperators) {
        tree.stated[work] = isSlice(trace.kind[op]) && isGpuWork(trace.kind[work]) ? op : EventId::None;
    }
    return tree;
}

} // namespace assay::trace
