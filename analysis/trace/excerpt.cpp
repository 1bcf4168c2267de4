#include "analysis/trace/excerpt.h"

#include "analysis/core/text.h"
#include "analysis/trace/json/json_text.h"
#include "analysis/trace/json/plain_numbers.h"

#include <fmt/format.h>

#include <set>

namespace assay::trace {

namespace {

/// The top-level keys that an analysis needs. The others may tell of the user's paths and settings.
constexpr auto kKeptKeys = std::to_array<std::string_view>(
    {"schemaVersion", "deviceProperties", "distributedInfo", "baseTimeNanoseconds", "displayTimeUnit"});

const KeyedEvent* entryOf(const Column<KeyedEvent>& entries, EventId event)
{
    const KeyedEvent* found = std::ranges::lower_bound(entries, event, {}, &KeyedEvent::event);
    return found != entries.end() && found->event == event ? found : nullptr;
}

class ExcerptWriter {
public:
    ExcerptWriter(const TraceAnalysis& analysis, Interval range)
        : m_analysis(analysis)
        , m_trace(*analysis.trace)
        , m_range(range)
        , m_isKept(m_trace.events.size(), false)
        , m_arguments(m_trace.args)
    {
    }

    std::string write() &&
    {
        choose();
        m_json = "{";
        for (const auto& [key, json] : m_trace.properties) {
            if (std::ranges::count(kKeptKeys, m_trace.text(key)) > 0) {
                m_json += fmt::format("{}:{},\n", jsonOf(m_trace.text(key)), m_trace.text(json));
            }
        }
        m_json += "\"traceEvents\":[";
        for (std::size_t index = 0; index < m_isKept.size(); ++index) {
            if (m_isKept[idAt<EventId>(index)]) {
                writeSlice(idAt<EventId>(index));
            }
        }
        for (const auto& [event, thread, id] : m_trace.counters) {
            if (m_range.contains(m_trace.events.startNs[event])) {
                writeEvent('C', event, thread, id == 0 ? "" : fmt::format(",\"id\":{}", id), argumentsOf(event));
            }
        }
        for (const auto& [event, thread, id] : m_trace.metadata) {
            const bool isOfProcess = m_trace.events.nameOf(event).starts_with("process_");
            if (isOfProcess ? m_pids.contains(m_trace.threads[thread].pid) : m_threads.contains(thread)) {
                writeEvent('M', event, thread, "", argumentsOf(event));
            }
        }
        return std::move(m_json) + "\n]}\n";
    }

private:
    void choose()
    {
        for (std::size_t index = 0; index < m_isKept.size(); ++index) {
            const auto event = idAt<EventId>(index);
            const Interval span = m_trace.events.span(event);
            if (m_trace.kind[event] < EventKind::Instant ||
                (!m_range.contains(span.startNs) && span.clippedTo(m_range).length() == 0)) {
                continue;
            }
            for (EventId above = event; above != EventId::None && !m_isKept[above];
                 above = m_analysis.tree.parent[above]) {
                m_isKept[above] = true;
            }
        }
    }

    std::vector<Argument> argumentsOf(EventId event)
    {
        return std::ranges::binary_search(m_trace.ends, event, {}, &Flow::from) ? m_trace.argumentsOf(event)
                                                                                : m_arguments.of(event);
    }

    void writeSlice(EventId event)
    {
        const EventKind kind = m_trace.kind[event];
        const Nanoseconds durationNs = m_trace.events.durationNs[event];
        const KeyedEvent* entry = entryOf(isGpuWork(kind) ? m_trace.gpuEvents : m_trace.calls, event);
        const ThreadId thread = entry != nullptr ? entry->thread : m_trace.trackOf(event).thread;
        std::vector<Argument> arguments = argumentsOf(event);
        // Other formats keep their processes apart by means that this one lacks.
        if (m_trace.format != Format::Chrome && entry != nullptr) {
            mergeArguments(arguments, {{"correlation", fmt::to_string(entry->key)}});
        }
        if (m_trace.format != Format::Chrome && kind >= EventKind::GpuAnnotation) {
            mergeArguments(arguments, {{"stream", labelOf(m_trace.trackOf(event).label)}});
        }
        if (kind == EventKind::Async) {
            const std::string id = fmt::format(",\"id\":{}", indexOf(event));
            writeEvent('b', event, thread, id, arguments);
            writeEvent('e', event, thread, id, {}, durationNs);
        } else if (kind == EventKind::Instant) {
            writeEvent('i', event, thread, R"(,"s":"t")", arguments);
        } else {
            writeEvent('X', event, thread, ",\"dur\":" + formatExact(durationNs, kMicrosecond), arguments);
        }
        if (const EventId launch = m_analysis.tree.parent[event]; isGpuWork(kind) && launch != EventId::None) {
            const std::string flow = fmt::format(R"(,"name":"ac2g","cat":"ac2g","id":{})", indexOf(event) + 1);
            writeHead('s', m_trace.events.startNs[launch], m_trace.trackOf(launch).thread);
            m_json += flow + "}";
            writeHead('f', m_trace.events.startNs[event], thread);
            m_json += flow + R"(,"bp":"e"})";
        }
    }

    /// Perfetto's pids and tids have 32 bits, but it numbers texts itself.
    [[nodiscard]] std::string labelOf(StringId label) const
    {
        const std::string_view text = m_trace.text(label);
        return std::in_range<std::int32_t>(plainInteger(text).value_or(kLatest)) ? std::string(text) : jsonOf(text);
    }

    void writeHead(char phase, Nanoseconds timeNs, ThreadId thread)
    {
        const Thread& place = m_trace.threads[thread];
        m_json += fmt::format(R"({}{{"ph":"{}","pid":{},"tid":{},"ts":{})", m_json.ends_with('[') ? "\n" : ",\n", phase,
                              labelOf(place.pid), labelOf(place.tid), formatExact(timeNs, kMicrosecond));
        if (phase != 'M') {
            m_threads.insert(thread);
            m_pids.insert(place.pid);
        }
    }

    void writeEvent(char phase, EventId event, ThreadId thread, std::string_view more,
                    std::span<const Argument> arguments, Nanoseconds laterNs = 0)
    {
        const std::string_view category = m_trace.text(m_trace.category[event]);
        writeHead(phase, m_trace.events.startNs[event] + laterNs, thread);
        m_json += fmt::format(R"(,"name":{}{}{})", jsonOf(m_trace.events.nameOf(event)),
                              category.empty() ? "" : ",\"cat\":" + jsonOf(category), more);
        for (const Argument& argument : arguments) {
            m_json += fmt::format("{}{}:{}", &argument == arguments.data() ? R"(,"args":{)" : ",", jsonOf(argument.key),
                                  argument.json);
        }
        m_json += arguments.empty() ? "}" : "}}";
    }

    const TraceAnalysis& m_analysis;
    const Trace& m_trace;
    Interval m_range;
    Column<bool, EventId> m_isKept;
    ArgsStore::Reader m_arguments;
    std::set<ThreadId> m_threads;
    std::set<StringId> m_pids;
    std::string m_json;
};

} // namespace

std::string excerptOf(const TraceAnalysis& analysis, Interval range)
{
    return ExcerptWriter(analysis, range).write();
}

Interval timeOf(const TraceAnalysis& analysis, const Scope& scope)
{
    if (const auto* range = std::get_if<Interval>(&scope.subject()); range != nullptr || scope.isWhole()) {
        return range != nullptr ? *range : Interval::everything();
    }
    const auto* slice = std::get_if<EventId>(&scope.subject());
    Interval time = slice != nullptr ? analysis.trace->events.span(*slice) : Interval::nothing();
    for (std::size_t device = 0; device < analysis.devices.size(); ++device) {
        std::ranges::for_each(scope.windows(device), [&](Interval window) { time.include(window); });
    }
    return time;
}

} // namespace assay::trace
