#include "analysis/trace/gpu/scope.h"

#include "analysis/core/sort_runs.h"
#include "analysis/core/text.h"

#include <fmt/format.h>

namespace assay::trace {

namespace {

std::vector<EventId> eventsOfKind(const Trace& trace, EventKind kind)
{
    std::vector<EventId> events;
    for (const EventKind* at = trace.kind.begin(); (at = std::find(at, trace.kind.end(), kind)) != trace.kind.end();
         ++at) {
        events.push_back(idAt<EventId>(static_cast<std::size_t>(at - trace.kind.begin())));
    }
    sortRuns(events.begin(), events.end(), [&](EventId a, EventId b) { return trace.events.comesBefore(a, b); });
    return events;
}

} // namespace

Scope::Scope(const TraceAnalysis& analysis)
{
    for (const Device& device : analysis.devices) {
        m_windows.push_back(device.windows.linked);
    }
}

Scope::Scope(const TraceAnalysis& analysis, Interval range)
    : m_kind(Kind::Started)
    , m_time(range)
    , m_windows(analysis.devices.size(), range.clippedTo(analysis.trace->extent))
{
    const Interval shown = range.clippedTo(analysis.trace->extent);
    const Nanoseconds originNs = analysis.tracks->clock.originNs;
    m_label = shown.isNothing()
                  ? "outside the trace"
                  : fmt::format("{} to {}", formatExact(shown.startNs - originNs), formatExact(shown.endNs - originNs));
}

Scope::Scope(const TraceAnalysis& analysis, EventId slice)
    : m_time(analysis.trace->events.span(slice))
    , m_track(analysis.trace->events.track[slice])
    , m_windows(analysis.devices.size(), Interval::nothing())
    , m_label(analysis.trace->events.nameOf(slice))
{
    const Trace& trace = *analysis.trace;
    const EventKind kind = trace.kind[slice];
    if (kind >= EventKind::GpuAnnotation) {
        m_kind = Kind::Started;
    } else {
        m_kind = kind == EventKind::Annotation || kind == EventKind::Async ? Kind::LaunchedByProcess
                                                                           : Kind::LaunchedByThread;
    }
    for (std::size_t index = 0; index < analysis.devices.size(); ++index) {
        const Device& device = analysis.devices[index];
        if (m_kind == Kind::Started) {
            m_windows[index] = device.pid == trace.tracks[m_track].pid ? m_time : Interval::nothing();
            continue;
        }
        for (const EventId event : device.events) {
            if (const EventId launch = analysis.tree.parent[event];
                launch != EventId::None && includesLaunch(trace, launch)) {
                m_windows[index].include(trace.events.span(event));
            }
        }
    }
}

bool Scope::includes(const TraceAnalysis& analysis, std::size_t device, EventId gpuEvent) const
{
    if (m_kind == Kind::Whole) {
        return true;
    }
    const Nanoseconds startNs = analysis.trace->events.startNs[gpuEvent];
    if (m_kind == Kind::Started) {
        return !m_windows[device].isNothing() && m_time.contains(startNs);
    }
    if (const EventId launch = analysis.tree.parent[gpuEvent]; launch != EventId::None) {
        return includesLaunch(*analysis.trace, launch);
    }
    return m_kind == Kind::LaunchedByProcess && m_windows[device].contains(startNs);
}

bool Scope::includesLaunch(const Trace& trace, EventId launch) const
{
    // A call of no length still includes its own launch.
    if (!m_time.contains(trace.events.startNs[launch]) && trace.events.span(launch) != m_time) {
        return false;
    }
    const TraceTrack& launcher = trace.trackOf(launch);
    const TraceTrack& own = trace.tracks[m_track];
    return m_kind == Kind::LaunchedByThread ? launcher.thread == own.thread : launcher.pid == own.pid;
}

Result<EventId> findAnnotation(const TraceAnalysis& analysis, std::string_view name)
{
    constexpr std::size_t kExamples = 3;

    const Trace& trace = *analysis.trace;
    for (const EventKind kind : {EventKind::Annotation, EventKind::GpuAnnotation}) {
        for (const EventId event : eventsOfKind(trace, kind)) {
            if (trace.events.nameOf(event) == name) {
                return event;
            }
        }
    }
    std::vector<std::string_view> examples;
    for (const EventId event : findSteps(analysis)) {
        if (examples.size() < kExamples) {
            examples.push_back(trace.events.nameOf(event));
        }
    }
    return failure("no_annotation", analysis.file,
                   fmt::format("No annotation is named \"{}\". {}", name,
                               examples.empty() ? "The trace has none on the host."
                                                : fmt::format("The first are: {}.", fmt::join(examples, ", "))));
}

std::vector<EventId> findSteps(const TraceAnalysis& analysis)
{
    const Trace& trace = *analysis.trace;
    std::map<StringId, Nanoseconds> reachedNs; // by process
    std::vector<EventId> steps;
    for (const EventId event : eventsOfKind(trace, EventKind::Annotation)) {
        Nanoseconds& reached = reachedNs.try_emplace(trace.trackOf(event).pid, kEarliest).first->second;
        if (trace.events.endNs(event) > reached || trace.events.nameOf(event).starts_with("ProfilerStep#")) {
            steps.push_back(event);
            reached = std::max(reached, trace.events.endNs(event));
        }
    }
    return steps;
}

Table stepsTable(const AnalysisPtr& analysis)
{
    TableBuilder table(findSteps(*analysis));
    table.add({.name = "Annotation", .isTitle = true},
              [analysis](EventId event) { return analysis->trace->events.nameOf(event); });
    table.add({.name = "ms", .unit = Unit::Milliseconds},
              [analysis](EventId event) { return analysis->trace->events.durationNs[event]; });
    table.leadTo(std::identity());
    return table.finish();
}

} // namespace assay::trace
