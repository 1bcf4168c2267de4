#include "analysis/trace/launch_links.h"

#include "analysis/core/sort_runs.h"
#include "analysis/core/tracks/buckets.h"

#include <ranges>

namespace assay::trace {

namespace {

/// A GPU event that still needs a launch, under a key that is searched for.
template <typename Key>
using Orphans = std::vector<std::pair<Key, EventId>>;

template <typename Key>
auto orphansUnder(const Orphans<Key>& orphans, const Key& key)
{
    return std::ranges::equal_range(orphans, key, {}, &std::pair<Key, EventId>::first) | std::views::values;
}

using FlowKey = std::pair<std::uint64_t, StringId>;

Orphans<FlowKey> orphansByFlow(const Trace& trace, const CallTree& tree)
{
    using Spot = std::pair<Nanoseconds, ThreadId>;
    Orphans<Spot> bySpot;
    for (const KeyedEvent& work : trace.gpuEvents) {
        if (tree.parent[work.event] == EventId::None) {
            bySpot.emplace_back(Spot(trace.events.startNs[work.event], work.thread), work.event);
        }
    }
    sortRunsBy(bySpot, std::identity());

    Orphans<FlowKey> byFlow;
    for (const KeyedEvent& point : bySpot.empty() ? std::span<const KeyedEvent>() : trace.flows) {
        const EventKind kind = trace.kind[point.event];
        const StringId category = trace.category[point.event];
        // Id 0 is a lost correlation, which many unrelated events share.
        if ((kind != EventKind::FlowEnd && kind != EventKind::FlowEndBefore) || point.key == 0 ||
            !isLaunchFlow(trace.text(category))) {
            continue;
        }
        for (const EventId orphan : orphansUnder(bySpot, Spot(trace.events.startNs[point.event], point.thread))) {
            byFlow.emplace_back(FlowKey(point.key, category), orphan);
        }
    }
    sortRunsBy(byFlow, std::identity());
    return byFlow;
}

} // namespace

bool isLaunchFlow(std::string_view category)
{
    return category == "ac2g" || category == "async_cpu_to_gpu" || category == "async_gpu" || category == "async";
}

void linkByCorrelation(const Trace& trace, CallTree& tree)
{
    std::vector<KeyedEvent> calls(trace.calls.begin(), trace.calls.end());
    sortRuns(calls.begin(), calls.end(), [&](const KeyedEvent& a, const KeyedEvent& b) {
        return a.key != b.key ? a.key < b.key : trace.events.startNs[a.event] < trace.events.startNs[b.event];
    });
    // Correlations mostly ascend, so each search starts where the last one ended.
    std::size_t after = 0;
    for (const KeyedEvent& work : trace.gpuEvents) {
        if (work.key == 0) {
            continue;
        }
        const std::size_t from = after > 0 && calls[after - 1].key <= work.key ? after : 0;
        after = gallop(from, calls.size(), [&](std::size_t at) { return calls[at].key <= work.key; });
        if (after > 0 && calls[after - 1].key == work.key) {
            tree.parent[work.event] = calls[after - 1].event;
        }
    }
}

void linkByFlow(const Trace& trace, const Tracks& tracks, CallTree& tree)
{
    const Orphans<FlowKey> byFlow = trace.flows.empty() ? Orphans<FlowKey>() : orphansByFlow(trace, tree);
    if (byFlow.empty()) {
        return;
    }
    for (const KeyedEvent& point : trace.flows) {
        const TrackId track = trace.threads[point.thread].track(TrackRole::Calls);
        if (trace.kind[point.event] != EventKind::FlowStart) {
            continue;
        }
        for (const EventId orphan : orphansUnder(byFlow, FlowKey(point.key, trace.category[point.event]))) {
            for (const EventId around : tracks.stackAt(track, trace.events.startNs[point.event])) {
                if (trace.kind[around] == EventKind::Runtime) {
                    tree.parent[orphan] = around;
                }
            }
        }
    }
}

} // namespace assay::trace
