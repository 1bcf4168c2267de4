// Turns events, as a reader finds them, into a Trace: it classifies them, pairs begins with ends, and sets aside the
// slices whose times cannot be right. It knows no file format.
#pragma once

#include "analysis/trace/trace.h"

#include <unordered_map>

namespace assay::trace {

/// An event in the terms of the Chrome trace format. Absent strings are StringId::None.
struct RawEvent {
    Nanoseconds startNs = 0;
    Nanoseconds durationNs = 0;
    std::uint64_t id = 0;
    std::uint64_t correlation = 0;
    StringId name = StringId::None;
    StringId category = StringId::None;
    StringId pid = StringId::None;
    StringId tid = StringId::None;
    StringId stream = StringId::None;
    char phase = kEmpty;
    bool hasStart = false;
    bool hasDuration = false;
    bool bindsToEnclosing = false;

    static constexpr char kEmpty = '\0';  ///< the event is `{}`
    static constexpr char kNoPhase = ' '; ///< it has keys, but no `ph` of one letter
};

/// For a file that ends before its first complete event.
[[nodiscard]] Failure refuseAsCut(const std::filesystem::path& file, std::uint64_t bytes);

class TraceBuilder {
public:
    explicit TraceBuilder(std::filesystem::path file, Format format = Format::Chrome);

    StringId intern(std::string_view text) { return m_strings.intern(text); }
    /// The view lasts until the next intern().
    [[nodiscard]] std::string_view text(StringId id) const { return m_strings[id]; }
    void add(const RawEvent& event);
    /// The arguments of the events added since the last call.
    void addArguments(const ArgsEncoder& block) { m_trace.args.append(block); }
    void addProperty(std::string_view key, std::string_view json);
    void addRemark(std::string_view rule, std::string_view text) { m_trace.remarks.push({intern(rule), intern(text)}); }
    void stateOperator(EventId op, EventId work) { m_trace.statedOperators.push({op, work}); }

    [[nodiscard]] NoticeLog& notices() { return m_trace.notices; }
    [[nodiscard]] std::size_t eventCount() const { return m_trace.events.size(); }
    /// Fails once the trace has too many events, or it and its analysis would not fit in memory.
    [[nodiscard]] Result<> checkLimits() const;

    [[nodiscard]] Result<Trace> finish(std::uint64_t textBytes) &&;

private:
    struct Category {
        StringId name = StringId::None;
        EventKind kind = EventKind::Other;
    };

    /// A begin or an end, waiting for the other.
    struct Half {
        std::uint64_t id; ///< of an async slice
        std::uint64_t correlation;
        EventId event;
        ThreadId thread;
        StringId stream;
        bool isBegin;
    };

    const Category& categoryOf(StringId name);
    ThreadId threadOf(StringId pid, StringId tid);
    TrackId trackOf(EventKind kind, EventId event, ThreadId thread, StringId stream);
    TrackId trackOf(const TraceTrack& track);
    StringId streamNamedBy(ThreadId thread);

    void addComplete(EventId event, const RawEvent& raw, ThreadId thread);
    void addPoint(EventId event, const RawEvent& raw, ThreadId thread);
    void placeSlice(EventId event, EventKind kind, ThreadId thread, std::uint64_t correlation, StringId stream);
    void setAside(EventId event, Notice reason);

    void pairHalves(Column<Half>& halves, bool areAsync);
    void close(const Half& begin, const Half& end, EventKind kind);
    void setAsideLostTimestamps();
    [[nodiscard]] Result<> measureExtent();

    std::filesystem::path m_file;
    std::uint64_t m_memoryBytes;
    Trace m_trace;
    StringPool m_strings;
    StringId m_empty;
    StringId m_zero;

    std::vector<Category> m_categories; ///< by the StringId of the name in the file
    std::unordered_map<std::uint64_t, ThreadId> m_threads;
    ThreadId m_lastThread = ThreadId::None;
    std::array<std::unordered_map<std::uint64_t, TrackId>, kRoleCount> m_tracks; ///< by TrackRole

    std::vector<Column<Half>> m_halves; ///< by thread, as each thread's are mostly in order already
    Column<Half> m_asyncHalves;
    Interval m_sliceExtent = Interval::nothing(); ///< of slices that do not start at 0
    Interval m_pointExtent = Interval::nothing(); ///< likewise, of instants and counters
    Column<EventId> m_slicesAtZero;
    bool m_hasPointAtZero = false;
};

} // namespace assay::trace
