#include "analysis/trace/steps/annotations.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <cmath>

namespace assay::trace {

namespace {

/// From the weakest sign of a step to the strongest.
enum class Mark : std::uint8_t { Outermost, ProfilerStep, Iteration };

struct Landmark {
    EventId event;
    Mark mark;
};

std::vector<Landmark> findLandmarks(const Trace& trace)
{
    std::map<std::pair<StringId, Mark>, Nanoseconds> reachedNs;
    // Whether no earlier annotation of its process and kind holds it.
    const auto standsOut = [&](EventId event, Mark mark) {
        Nanoseconds& reached = reachedNs.try_emplace({trace.trackOf(event).pid, mark}, kEarliest).first->second;
        const Nanoseconds endNs = trace.events.endNs(event);
        return std::exchange(reached, std::max(reached, endNs)) < endNs;
    };
    // In the other formats, libraries annotate their every call.
    const Nanoseconds shortestNs =
        trace.format == Format::Chrome ? 0 : std::min(100 * kMicrosecond, trace.extent.length() / 1000);
    std::vector<Landmark> landmarks;
    for (const EventId event : trace.eventsOfKind(EventKind::Annotation)) {
        const std::string_view name = trace.events.nameOf(event);
        const bool isOutermost = standsOut(event, Mark::Outermost);
        if (name.starts_with("ProfilerStep#")) {
            landmarks.push_back({event, Mark::ProfilerStep});
        } else if (parseIteration(name) && standsOut(event, Mark::Iteration)) {
            landmarks.push_back({event, Mark::Iteration});
        } else if (isOutermost && trace.events.durationNs[event] >= shortestNs) {
            landmarks.push_back({event, Mark::Outermost});
        }
    }
    return landmarks;
}

std::vector<EventId> eventsFrom(std::span<const Landmark> landmarks, Mark weakest)
{
    std::vector<EventId> events;
    for (const auto& [event, mark] : landmarks) {
        if (mark >= weakest) {
            events.push_back(event);
        }
    }
    return events;
}

std::vector<EventId> eventsNamed(const Trace& trace, EventKind kind, std::string_view name)
{
    std::vector<EventId> events = trace.eventsOfKind(kind);
    std::erase_if(events, [&](EventId event) { return trace.events.nameOf(event) != name; });
    return events;
}

/// What is at the place in `theirs` that `slice` has in `ours`.
EventId atSamePlace(EventId slice, const std::vector<EventId>& ours, const std::vector<EventId>& theirs)
{
    const auto place = static_cast<std::size_t>(std::ranges::find(ours, slice) - ours.begin());
    return place < std::min(ours.size(), theirs.size()) ? theirs[place] : EventId::None;
}

/// Of "1.5 ms to 2 s", from the ruler's 0.
std::optional<Interval> offsetsIn(const std::string& label)
{
    static const RE2 kRange(R"((\d{1,9}(?:\.\d+)?) (ns|µs|ms|s) to (\d{1,9}(?:\.\d+)?) (ns|µs|ms|s))");
    const auto inNs = [](double value, const std::string& unit) {
        static const std::map<std::string, Nanoseconds> kUnits{
            {"ns", 1}, {"µs", kMicrosecond}, {"ms", kMillisecond}, {"s", kSecond}};
        return std::llround(value * static_cast<double>(kUnits.at(unit)));
    };
    double from = 0;
    double to = 0;
    std::string fromUnit;
    std::string toUnit;
    return RE2::FullMatch(label, kRange, &from, &fromUnit, &to, &toUnit)
               ? std::optional<Interval>({inNs(from, fromUnit), inNs(to, toUnit)})
               : std::nullopt;
}

} // namespace

Result<EventId> findAnnotation(const TraceAnalysis& analysis, std::string_view name)
{
    constexpr std::size_t kExamples = 3;

    const Trace& trace = *analysis.trace;
    for (const EventKind kind : {EventKind::Annotation, EventKind::GpuAnnotation}) {
        if (const std::vector<EventId> named = eventsNamed(trace, kind, name); !named.empty()) {
            return named.front();
        }
    }
    std::vector<std::string_view> examples;
    for (const Landmark& landmark : findLandmarks(trace)) {
        if (examples.size() < kExamples) {
            examples.push_back(trace.events.nameOf(landmark.event));
        }
    }
    return failure("no_annotation", analysis.file,
                   fmt::format("No annotation is named \"{}\". {}", name,
                               examples.empty() ? "The trace has none on the host."
                                                : fmt::format("The first are: {}.", fmt::join(examples, ", "))));
}

std::vector<EventId> findSteps(const TraceAnalysis& analysis)
{
    const std::vector<Landmark> landmarks = findLandmarks(*analysis.trace);
    return landmarks.empty() ? std::vector<EventId>()
                             : eventsFrom(landmarks, std::ranges::max(landmarks, {}, &Landmark::mark).mark);
}

std::vector<EventId> findSteps(const TraceAnalysis& analysis, Phase phase)
{
    std::vector<EventId> steps = findSteps(analysis);
    std::erase_if(steps, [&](EventId step) {
        return parseIteration(analysis.trace->events.nameOf(step)).value_or(Iteration()).phase != phase;
    });
    return steps;
}

Table outlineTable(const AnalysisPtr& analysis)
{
    TableBuilder table(eventsFrom(findLandmarks(*analysis->trace), Mark::Outermost));
    table.add({.name = "Annotation", .isTitle = true},
              [analysis](EventId event) { return analysis->trace->events.nameOf(event); });
    table.add({.name = "ms", .unit = Unit::Milliseconds},
              [analysis](EventId event) { return analysis->trace->events.durationNs[event]; });
    table.leadTo(std::identity());
    return table.finish();
}

std::optional<ScopeSubject> subjectLabelled(const TraceAnalysis& analysis, const std::string& label)
{
    if (label.empty()) {
        return ScopeSubject();
    }
    if (const std::vector<EventId> named = eventsNamed(*analysis.trace, EventKind::Annotation, label); !named.empty()) {
        return named.size() == 1 ? std::optional<ScopeSubject>(named.front()) : std::nullopt;
    }
    for (const Phase phase : kPhases) {
        if (RE2::FullMatch(label, fmt::format("[0-9,]+ {} steps?", nameOf(phase)))) {
            return phase;
        }
    }
    const std::optional<Interval> offsets = offsetsIn(label);
    return offsets ? std::optional<ScopeSubject>(offsets->shiftedBy(analysis.tracks->clock.originNs)) : std::nullopt;
}

Result<ScopeSubject> counterpartOf(const ScopeSubject& subject, const TraceAnalysis& own, const TraceAnalysis& other)
{
    if (const auto* range = std::get_if<Interval>(&subject)) {
        return range->shiftedBy(-own.trace->extent.startNs).shiftedBy(other.trace->extent.startNs);
    }
    const auto* slice = std::get_if<EventId>(&subject);
    if (slice == nullptr) {
        return subject;
    }
    const std::string_view name = own.trace->events.nameOf(*slice);
    const EventKind kind = own.trace->kind[*slice];
    EventId same = atSamePlace(*slice, eventsNamed(*own.trace, kind, name), eventsNamed(*other.trace, kind, name));
    same = same != EventId::None ? same : atSamePlace(*slice, findSteps(own), findSteps(other));
    if (same == EventId::None) {
        return failure("no_annotation", other.file,
                       fmt::format("{} has nothing that corresponds to {}.", other.file.filename().string(), name));
    }
    return same;
}

} // namespace assay::trace
