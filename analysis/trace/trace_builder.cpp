#include "analysis/trace/trace_builder.h"

#include "analysis/core/io/memory.h"
#include "analysis/core/sort_runs.h"
#include "analysis/core/text.h"

#include <fmt/format.h>

namespace assay::trace {

namespace {

constexpr std::size_t kMostEvents = std::size_t{1} << 31;
/// Columns, side tables and indexes, once the analysis is done. Strings and arguments come on top.
constexpr std::uint64_t kBytesPerEvent = 80;
constexpr std::uint64_t kBytesPerTrack = 1024;
constexpr Nanoseconds kLostTimestampGapNs = 60 * kSecond;

struct KnownCategory {
    std::string_view name;
    std::string_view oldName; ///< before late 2022
    EventKind kind;
};

constexpr auto kKnownCategories = std::to_array<KnownCategory>({
    {"cpu_op", "Operator", EventKind::Operator},
    {"cuda_runtime", "Runtime", EventKind::Runtime},
    {"cuda_driver", {}, EventKind::Runtime},
    {"kernel", "Kernel", EventKind::Kernel},
    {"gpu_memcpy", "Memcpy", EventKind::Memcpy},
    {"gpu_memset", "Memset", EventKind::Memset},
    {"gpu_graph", {}, EventKind::Graph},
    {"gpu_op", {}, EventKind::GpuOperator},
    {"python_function", {}, EventKind::PythonFrame},
    {"user_annotation", {}, EventKind::Annotation},
    {"gpu_user_annotation", {}, EventKind::GpuAnnotation},
    {"cuda_sync", {}, EventKind::GpuSync},
});

TrackRole roleOf(EventKind kind)
{
    switch (kind) {
    case EventKind::Annotation:
        return TrackRole::Annotations;
    case EventKind::PythonFrame:
        return TrackRole::Python;
    case EventKind::Async:
        return TrackRole::Async;
    case EventKind::GpuAnnotation:
    case EventKind::GpuOperator:
        return TrackRole::StreamAnnotations;
    case EventKind::GpuSync:
        return TrackRole::StreamSync;
    default:
        return isGpuWork(kind) ? TrackRole::Stream : TrackRole::Calls;
    }
}

std::uint64_t pairKey(StringId first, StringId second)
{
    return (std::uint64_t{indexOf(first)} << 32) | indexOf(second);
}

StringId valueOr(StringId id, StringId fallback)
{
    return id == StringId::None ? fallback : id;
}

} // namespace

Failure refuseAsCut(const std::filesystem::path& file, std::uint64_t bytes)
{
    return failure("truncated", file,
                   "The file ends before its first complete event. Was the profiler still writing it?",
                   {.byteOffset = bytes});
}

TraceBuilder::TraceBuilder(std::filesystem::path file, Format format)
    : m_file(std::move(file))
    , m_memoryBytes(availableMemory())
    , m_empty(intern(""))
    , m_zero(intern("0"))
{
    m_trace.format = format;
}

void TraceBuilder::add(const RawEvent& event)
{
    const auto row = idAt<EventId>(eventCount());
    m_trace.events.startNs.push(event.startNs);
    m_trace.events.durationNs.push(0);
    m_trace.events.name.push(valueOr(event.name, m_empty));
    m_trace.events.track.push(TrackId::None);
    m_trace.kind.push(EventKind::Ignored);
    m_trace.category.push(categoryOf(valueOr(event.category, m_empty)).name);
    const ThreadId thread = threadOf(valueOr(event.pid, m_zero), valueOr(event.tid, m_zero));

    switch (event.phase) {
    case 'X':
        addComplete(row, event, thread);
        break;
    case 'B':
    case 'E':
    case 'b':
    case 'e':
        if (event.hasStart) {
            const bool isAsync = event.phase == 'b' || event.phase == 'e';
            const bool isBegin = event.phase == 'B' || event.phase == 'b';
            (isAsync ? m_asyncHalves : m_halves[indexOf(thread)])
                .push({event.id, event.correlation, row, thread, event.stream, isBegin});
        } else {
            setAside(row, Notice::BadTime);
        }
        break;
    case 'M':
        m_trace.kind[row] = EventKind::Metadata;
        m_trace.metadata.push({row, thread, 0});
        break;
    case RawEvent::kEmpty:
        break;
    default:
        addPoint(row, event, thread);
    }
}

void TraceBuilder::addProperty(std::string_view key, std::string_view json)
{
    m_trace.properties.push({intern(key), intern(json)});
}

Result<> TraceBuilder::checkLimits() const
{
    if (eventCount() > kMostEvents) {
        return failure("too_large", m_file, fmt::format("The trace has over {}.", countOf(kMostEvents, "event")));
    }
    const std::uint64_t neededBytes = ((eventCount() + m_strings.size() + m_trace.properties.size()) * kBytesPerEvent) +
                                      (m_trace.tracks.size() * kBytesPerTrack) + m_strings.bytes() +
                                      m_trace.args.bytes();
    if (neededBytes > m_memoryBytes) {
        return outOfMemory(m_file);
    }
    return {};
}

Result<Trace> TraceBuilder::finish(std::uint64_t textBytes) &&
{
    for (Column<Half>& halves : m_halves) {
        pairHalves(halves, false);
    }
    pairHalves(m_asyncHalves, true);
    if (!m_trace.ends.empty()) {
        sortRunsBy(m_trace.calls, &KeyedEvent::event);
        sortRunsBy(m_trace.gpuEvents, &KeyedEvent::event);
        sortRunsBy(m_trace.ends, &Flow::from);
    }
    setAsideLostTimestamps();
    return measureExtent().map([&] {
        m_trace.events.strings = std::move(m_strings).release();
        m_trace.textBytes = textBytes;
        return std::move(m_trace);
    });
}

const TraceBuilder::Category& TraceBuilder::categoryOf(StringId name)
{
    if (indexOf(name) >= m_categories.size()) {
        m_categories.resize(indexOf(name) + 1);
    }
    Category& category = m_categories[indexOf(name)];
    if (category.name == StringId::None) [[unlikely]] {
        const std::string_view text = m_strings[name];
        const auto* known = std::ranges::find_if(kKnownCategories, [&](const KnownCategory& candidate) {
            return text == candidate.name || (!text.empty() && text == candidate.oldName);
        });
        category = known == kKnownCategories.end() ? Category{name} : Category{intern(known->name), known->kind};
    }
    return category;
}

ThreadId TraceBuilder::threadOf(StringId pid, StringId tid)
{
    if (m_lastThread == ThreadId::None || m_trace.threads[m_lastThread].pid != pid ||
        m_trace.threads[m_lastThread].tid != tid) {
        const auto [entry, isNew] = m_threads.try_emplace(pairKey(pid, tid), idAt<ThreadId>(m_threads.size()));
        if (isNew) {
            m_trace.threads.push({pid, tid});
            m_halves.emplace_back();
        }
        m_lastThread = entry->second;
    }
    return m_lastThread;
}

TrackId TraceBuilder::trackOf(EventKind kind, EventId event, ThreadId thread, StringId stream)
{
    auto& [pid, tid, hostTracks] = m_trace.threads[thread];
    const TrackRole role = roleOf(kind);
    if (role == TrackRole::Async) {
        return trackOf({role, pid, m_trace.category[event], thread});
    }
    if (role > TrackRole::Async) {
        return trackOf({role, pid, stream == StringId::None ? streamNamedBy(thread) : stream, thread});
    }
    TrackId& track = hostTracks[static_cast<std::size_t>(role)];
    if (track == TrackId::None) {
        track = trackOf({role, pid, tid, thread});
    }
    return track;
}

TrackId TraceBuilder::trackOf(const TraceTrack& track)
{
    const auto [entry, isNew] = m_tracks[static_cast<std::size_t>(track.role)].try_emplace(
        pairKey(track.pid, track.label), idAt<TrackId>(m_trace.tracks.size()));
    if (isNew) {
        m_trace.tracks.push(track);
    }
    return entry->second;
}

StringId TraceBuilder::streamNamedBy(ThreadId thread)
{
    constexpr std::string_view kPrefix = "stream ";
    const StringId tid = m_trace.threads[thread].tid;
    const std::string_view text = m_strings[tid];
    const auto number = text.starts_with(kPrefix) ? toInteger(trimmed(text.substr(kPrefix.size()))) : std::nullopt;
    return number ? intern(std::to_string(*number)) : tid;
}

void TraceBuilder::addComplete(EventId event, const RawEvent& raw, ThreadId thread)
{
    Nanoseconds endNs = 0;
    m_trace.events.durationNs[event] = raw.durationNs;
    if (!raw.hasStart || !raw.hasDuration || __builtin_add_overflow(raw.startNs, raw.durationNs, &endNs)) {
        m_trace.events.durationNs[event] = 0;
        setAside(event, Notice::BadTime);
    } else if (raw.durationNs < 0) {
        setAside(event, Notice::NegativeDuration);
    } else {
        placeSlice(event, categoryOf(m_trace.category[event]).kind, thread, raw.correlation, raw.stream);
    }
}

void TraceBuilder::addPoint(EventId event, const RawEvent& raw, ThreadId thread)
{
    EventKind& kind = m_trace.kind[event];
    switch (raw.hasStart ? raw.phase : RawEvent::kNoPhase) {
    case 's':
    case 't':
        kind = raw.phase == 's' ? EventKind::FlowStart : EventKind::FlowStep;
        m_trace.flows.push({event, thread, raw.id});
        return;
    case 'f':
        kind = raw.bindsToEnclosing ? EventKind::FlowEnd : EventKind::FlowEndBefore;
        m_trace.flows.push({event, thread, raw.id});
        return;
    case 'i':
    case 'I':
    case 'n':
        kind = EventKind::Instant;
        m_trace.events.track[event] = trackOf(raw.phase == 'n' ? EventKind::Async : kind, event, thread, raw.stream);
        break;
    case 'C':
        kind = EventKind::Counter;
        m_trace.counters.push({event, thread, raw.id});
        break;
    default:
        m_trace.notices.add(Notice::NotDrawn, event);
        return;
    }
    if (raw.startNs == 0) {
        m_hasPointAtZero = true;
    } else {
        m_pointExtent.include({raw.startNs, raw.startNs});
    }
}

void TraceBuilder::placeSlice(EventId event, EventKind kind, ThreadId thread, std::uint64_t correlation,
                              StringId stream)
{
    m_trace.kind[event] = kind;
    m_trace.events.track[event] = trackOf(kind, event, thread, stream);
    if (isGpuWork(kind)) {
        m_trace.gpuEvents.push({event, thread, correlation});
    } else if (kind == EventKind::Runtime && correlation != 0) {
        m_trace.calls.push({event, thread, correlation});
    }
    if (m_trace.events.startNs[event] == 0) {
        m_slicesAtZero.push(event);
    } else {
        m_sliceExtent.include(m_trace.events.span(event));
    }
}

void TraceBuilder::setAside(EventId event, Notice reason)
{
    m_trace.kind[event] = EventKind::SetAside;
    m_trace.events.track[event] = TrackId::None;
    m_trace.notices.add(reason, event);
}

void TraceBuilder::pairHalves(Column<Half>& halves, bool areAsync)
{
    const auto scopeOf = [&](const Half& half) {
        return areAsync ? std::pair(m_trace.category[half.event], half.id) : std::pair<StringId, std::uint64_t>();
    };
    const auto kindOf = [&](const Half& begin) {
        return areAsync ? EventKind::Async : categoryOf(m_trace.category[begin.event]).kind;
    };
    sortRunsBy(halves, [&](const Half& half) { return std::pair(scopeOf(half), m_trace.events.startNs[half.event]); });

    std::vector<Half> open;
    for (std::size_t at = 0; at < halves.size(); ++at) {
        const Half& half = halves[at];
        if (half.isBegin) {
            open.push_back(half);
        } else if (open.empty()) {
            setAside(half.event, Notice::Unmatched);
        } else {
            close(open.back(), half, kindOf(open.back()));
            open.pop_back();
        }
        if (at + 1 == halves.size() || scopeOf(halves[at + 1]) != scopeOf(half)) {
            for (const Half& begin : std::exchange(open, {})) {
                setAside(begin.event, Notice::Unmatched);
                m_trace.kind[begin.event] = EventKind::Unfinished;
                m_trace.unfinished.push({begin.event, trackOf(kindOf(begin), begin.event, begin.thread, begin.stream)});
            }
        }
    }
    halves = {};
}

void TraceBuilder::close(const Half& begin, const Half& end, EventKind kind)
{
    Slices& events = m_trace.events;
    m_trace.kind[end.event] = EventKind::End;
    m_trace.ends.push({begin.event, end.event});
    if (__builtin_sub_overflow(events.startNs[end.event], events.startNs[begin.event],
                               &events.durationNs[begin.event])) {
        events.durationNs[begin.event] = 0;
        setAside(begin.event, Notice::BadTime);
        return;
    }
    placeSlice(begin.event, kind, begin.thread, end.correlation != 0 ? end.correlation : begin.correlation,
               valueOr(end.stream, begin.stream));
}

void TraceBuilder::setAsideLostTimestamps()
{
    const Interval others = m_sliceExtent;
    for (const EventId event : m_slicesAtZero) {
        const Interval span = m_trace.events.span(event);
        if (!others.isNothing() && saturatingAdd(span.endNs, kLostTimestampGapNs) < others.startNs) {
            setAside(event, Notice::ZeroTimestamp);
        } else {
            m_sliceExtent.include(span);
        }
    }
    if (m_trace.notices.count(Notice::ZeroTimestamp) > 0) {
        const auto isSetAside = [&](const KeyedEvent& keyed) {
            return m_trace.kind[keyed.event] == EventKind::SetAside;
        };
        m_trace.calls.eraseIf(isSetAside);
        m_trace.gpuEvents.eraseIf(isSetAside);
    }
}

Result<> TraceBuilder::measureExtent()
{
    Interval extent = m_sliceExtent;
    extent.include(m_pointExtent);
    // A point whose timestamp was lost must not stretch the axis back to 1970.
    if (extent.isNothing() || (m_hasPointAtZero && extent.startNs <= kLostTimestampGapNs)) {
        extent.include({0, 0});
    }
    Nanoseconds gpuNs = 0;
    for (const KeyedEvent& work : m_trace.gpuEvents) {
        gpuNs = saturatingAdd(gpuNs, m_trace.events.durationNs[work.event]);
    }
    if (Nanoseconds lengthNs = 0; gpuNs == kLatest || __builtin_sub_overflow(extent.endNs, extent.startNs, &lengthNs)) {
        return failure(
            "too_large", m_file,
            "The times in the trace add up to over 292 years, so its ts or dur values cannot be microseconds.");
    }
    m_trace.extent = extent;
    return {};
}

} // namespace assay::trace
