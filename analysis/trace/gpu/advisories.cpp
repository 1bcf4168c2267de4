#include "analysis/trace/gpu/advisories.h"

#include <ranges>

namespace assay::trace {

namespace {

void surveyStream(const Trace& trace, std::span<const EventId> members, NoticeLog& notices,
                  std::vector<EventId>& suspects)
{
    auto kernels = members | std::views::filter([&](EventId event) {
                       return trace.kind[event] == EventKind::Kernel && trace.events.durationNs[event] > 0;
                   });
    bool anyOverlaps = false;
    Nanoseconds reachedNs = kEarliest;
    for (const EventId kernel : kernels) {
        if (trace.events.startNs[kernel] < reachedNs) {
            notices.add(Notice::Overlap, kernel);
            anyOverlaps = true;
        }
        reachedNs = std::max(reachedNs, trace.events.endNs(kernel));
    }
    if (!anyOverlaps) {
        return;
    }
    // A kernel covers two later ones exactly if the second earliest of all later ends is within it.
    Nanoseconds earliestEndNs = kLatest;
    Nanoseconds secondEndNs = kLatest;
    for (const EventId kernel : kernels | std::views::reverse) {
        const Nanoseconds endNs = trace.events.endNs(kernel);
        if (secondEndNs <= endNs) {
            suspects.push_back(kernel);
        }
        secondEndNs = std::min(secondEndNs, std::max(earliestEndNs, endNs));
        earliestEndNs = std::min(earliestEndNs, endNs);
    }
}

Nanoseconds opaqueTimeOf(const Trace& trace, const Device& device)
{
    Coverage graphs;
    for (const EventId event : device.events) {
        if (trace.kind[event] == EventKind::Graph) {
            graphs.add(trace.events.span(event));
        }
    }
    return graphs.totalNs();
}

} // namespace

GpuTotals surveyGpuWork(const Trace& trace, const CallTree& tree, const NameTraits& traits,
                        std::span<const Device> devices, NoticeLog& notices)
{
    GpuTotals totals;
    for (const KeyedEvent& work : trace.gpuEvents) {
        const Nanoseconds durationNs = trace.events.durationNs[work.event];
        const EventId launch = tree.parent[work.event];
        if (durationNs == 0) {
            notices.add(Notice::ZeroDuration, work.event);
        }
        if (launch == EventId::None) {
            ++totals.unlinkedCount;
            totals.unlinkedTimeNs += durationNs;
        }
        if (trace.kind[work.event] == EventKind::Graph) {
            notices.add(Notice::GraphOpaque, work.event);
        }
        if (trace.kind[work.event] != EventKind::Kernel) {
            continue;
        }
        ++totals.kernelCount;
        totals.kernelTimeNs += durationNs;
        if (launch == EventId::None) {
            notices.add(Notice::Unlinked, work.event);
            totals.unlinkedKernelTimeNs += durationNs;
            continue;
        }
        if (traits.isGraphLaunch(trace.events.name[launch])) {
            notices.add(Notice::GraphLaunch, work.event);
        }
        if (trace.events.startNs[work.event] < trace.events.startNs[launch]) {
            notices.add(Notice::EarlyKernel, work.event);
        }
    }
    for (const Device& device : devices) {
        totals.busyNs += device.activity.busy->totalNs();
        totals.opaqueNs += notices.count(Notice::GraphOpaque) > 0 ? opaqueTimeOf(trace, device) : 0;
    }
    if (devices.empty()) {
        notices.add(Notice::NoGpu, EventId::None);
    } else if (devices.size() > 1) {
        notices.add(Notice::MultiDevice, EventId::None, NoticeLog::kNoOffset, devices.size());
    }
    return totals;
}

std::vector<EventId> surveyStreams(const Trace& trace, const TrackMembers& members, NoticeLog& notices)
{
    std::vector<EventId> suspects;
    for (std::size_t track = 0; track < members.size(); ++track) {
        if (trace.tracks[idAt<TrackId>(track)].role == TrackRole::Stream) {
            surveyStream(trace, members[track], notices, suspects);
        }
    }
    std::ranges::sort(suspects);
    for (const EventId kernel : suspects) {
        notices.add(Notice::SuspectDuration, kernel);
    }
    return suspects;
}

} // namespace assay::trace
