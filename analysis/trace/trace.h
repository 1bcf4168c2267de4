// A trace as it was read, whatever its format: one row per event, in the order of the file, so that a row's number is
// the event's UID. This is what the cache stores. Everything derived from it is in TraceAnalysis.
#pragma once

#include "analysis/core/tracks/slices.h"
#include "analysis/trace/args_store.h"
#include "analysis/trace/notices.h"

namespace assay::trace {

using EventId = SliceId;
enum class ThreadId : std::uint32_t { None = kNoRow };

/// What wrote the file.
enum class Format : std::uint8_t { Chrome, RocprofJson, RocprofCsv, Rocpd, Perfetto, Nsight, XProf };

enum class EventKind : std::uint8_t {
    // Rows that are not drawn as slices.
    Ignored,
    SetAside,
    Unfinished, ///< set aside too: a begin with no end
    End,        ///< closed a begin, whose row is the slice
    Metadata,
    Counter,
    FlowStart,
    FlowStep,
    FlowEnd,       ///< points at the slice around it
    FlowEndBefore, ///< points at the slice after it
    // Drawn.
    Instant,
    Async,
    Other,
    Annotation,
    PythonFrame,
    Operator,
    Runtime, ///< a runtime or driver call
    GpuAnnotation,
    GpuOperator, ///< stands for an operator that is known only from its GPU events
    GpuSync,
    // GPU work.
    Kernel,
    Memcpy,
    Memset,
    Graph, ///< a whole graph launch, whose kernels were not recorded
};

[[nodiscard]] constexpr bool isSlice(EventKind kind)
{
    return kind > EventKind::Instant;
}

[[nodiscard]] constexpr bool isGpuWork(EventKind kind)
{
    return kind >= EventKind::Kernel;
}

/// A host thread has up to three tracks. On one, its operators would lie under dozens of Python frames, and
/// annotations, which begin in one frame and end in another, would break up the nesting.
enum class TrackRole : std::uint8_t { Annotations, Python, Calls, Async, StreamAnnotations, Stream, StreamSync };

inline constexpr std::size_t kHostRoleCount = 3;
inline constexpr std::size_t kRoleCount = 7;

/// The pid and tid are kept as text, since 7 and "7" are the same.
struct Thread {
    StringId pid;
    StringId tid;
    /// By role, so from the outermost to the innermost.
    std::array<TrackId, kHostRoleCount> hostTracks{TrackId::None, TrackId::None, TrackId::None};

    [[nodiscard]] TrackId track(TrackRole role) const { return hostTracks[static_cast<std::size_t>(role)]; }
};

struct TraceTrack {
    TrackRole role;
    StringId pid;    ///< the device, on the tracks of a stream
    StringId label;  ///< the tid, the stream, or the category of async slices
    ThreadId thread; ///< of its first event
};

/// An event that is found by a key: a correlation, or the id of a flow. 0 is no key.
struct KeyedEvent {
    EventId event;
    ThreadId thread;
    std::uint64_t key;
};

struct Unfinished {
    EventId event;
    TrackId track;
};

/// A top-level key of the file other than its events.
struct Property {
    StringId key;
    StringId json;
};

/// What a reader has to say, or passes on from the profiler.
struct Remark {
    StringId rule;
    StringId text;
};

struct Trace {
    Format format = Format::Chrome;
    Slices events;
    Column<EventKind, EventId> kind;
    Column<StringId, EventId> category; ///< under today's name
    ArgsStore args;

    Column<Thread, ThreadId> threads;
    Column<TraceTrack, TrackId> tracks;

    // Each in the order of the file.
    Column<KeyedEvent> calls; ///< runtime calls that have a correlation
    Column<KeyedEvent> gpuEvents;
    Column<KeyedEvent> flows;
    Column<KeyedEvent> counters;
    Column<KeyedEvent> metadata;
    Column<Flow> ends; ///< from each begin to its end
    Column<Unfinished> unfinished;
    Column<Property> properties;
    Column<Flow> statedOperators; ///< from each GpuOperator to each of its GPU events
    Column<Remark> remarks;

    Interval extent; ///< of what was not set aside
    NoticeLog notices;
    std::uint64_t textBytes = 0; ///< after decompression

    [[nodiscard]] std::string_view text(StringId id) const { return events.strings[id]; }
    [[nodiscard]] const TraceTrack& trackOf(EventId event) const { return tracks[events.track[event]]; }
    [[nodiscard]] const Thread& threadOf(EventId event) const { return threads[trackOf(event).thread]; }
    /// In the order of Slices::comesBefore.
    [[nodiscard]] std::vector<EventId> eventsOfKind(EventKind wanted) const;
    /// A begin's arguments include those of its end, which win.
    [[nodiscard]] std::vector<Argument> argumentsOf(EventId event) const;

    static void storedFields(auto& self, auto& archive)
    {
        archive(self.events, self.kind, self.category, self.args, self.threads, self.tracks, self.calls, self.gpuEvents,
                self.flows, self.counters, self.metadata, self.ends, self.unfinished, self.properties, self.extent,
                self.notices, self.textBytes, self.format, self.statedOperators, self.remarks);
    }
};

/// "Nsight Systems".
[[nodiscard]] std::string_view nameOf(Format format);

} // namespace assay::trace
