#include "analysis/trace/inspect.h"

#include "analysis/core/text.h"
#include "analysis/trace/flows.h"
#include "analysis/trace/json/json_text.h"
#include "analysis/trace/timeline.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <ranges>

namespace assay::trace {

namespace {

class Inspector {
public:
    Inspector(const TraceAnalysis& analysis, EventId event)
        : m_analysis(analysis)
        , m_trace(*analysis.trace)
        , m_event(event)
        , m_isDrawn(m_trace.events.track[event] != TrackId::None)
    {
    }

    [[nodiscard]] Inspection inspect() const
    {
        const EventFlows flows = m_isDrawn ? flowsOf(m_analysis, m_event) : EventFlows();
        Inspection result{{.title = shortKernelName(m_trace.events.nameOf(m_event)),
                           .subtitle = std::string(m_trace.text(m_trace.category[m_event])),
                           .warnings = warnings(),
                           .sections = {times(), origin(), arguments(), launched(flows), otherFlows(flows),
                                        pythonStack(), fullName()}},
                          flows.others};
        // A sheaf of arrows from a whole step would only hide the timeline.
        if (flows.launchCount == flows.launches.size()) {
            result.arrows.insert(result.arrows.begin(), flows.launches.begin(), flows.launches.end());
        }
        return result;
    }

private:
    [[nodiscard]] Detail linkTo(std::string label, EventId event) const
    {
        return {std::move(label), shortKernelName(m_trace.events.nameOf(event)), event};
    }

    [[nodiscard]] std::vector<std::string> warnings() const
    {
        std::vector<std::string> warnings;
        const EventKind kind = m_trace.kind[m_event];
        if (kind == EventKind::SetAside || kind == EventKind::Unfinished) {
            warnings.emplace_back(kind == EventKind::SetAside
                                      ? "Set aside: it is in no count or sum."
                                      : "It began and never ended, so it is in no count or sum.");
        }
        if (m_analysis.isSuspect(m_event)) {
            warnings.emplace_back("Its duration is suspect: it covers two or more later kernels of its stream.");
        }
        if (isGpuWork(kind) && m_analysis.tree.parent[m_event] == EventId::None) {
            warnings.emplace_back("No launch was recorded for it.");
        }
        if (std::ranges::binary_search(m_analysis.tree.discarded, m_event)) {
            warnings.emplace_back("It ends after its caller, so it is left out of the call tree.");
        }
        return warnings;
    }

    [[nodiscard]] DetailSection times() const
    {
        const Interval span = m_trace.events.span(m_event);
        DetailSection section{"Time"};
        if (isSlice(m_trace.kind[m_event]) || span.endNs != span.startNs) {
            section.details.push_back({"Duration", formatExact(m_trace.events.durationNs[m_event])});
        }
        if (m_isDrawn) {
            const std::string& track = (*m_analysis.tracks)[m_trace.events.track[m_event]].name;
            const bool isOnDevice = m_trace.kind[m_event] >= EventKind::GpuAnnotation;
            section.details.push_back(
                {"Start", formatExact(saturatingAdd(span.startNs, -m_analysis.tracks->clock.originNs))});
            section.details.push_back(
                {"Track",
                 isOnDevice ? fmt::format("{}, {}", deviceName(m_trace, m_trace.trackOf(m_event).pid), track) : track});
        }
        section.details.push_back({"ts in the file", formatExact(span.startNs, kMicrosecond)});
        section.details.push_back({"Event", fmt::to_string(indexOf(m_event))});
        return section;
    }

    [[nodiscard]] DetailSection origin() const
    {
        DetailSection section{"Origin"};
        if (const EventId launch = m_analysis.tree.parent[m_event];
            launch != EventId::None && isGpuWork(m_trace.kind[m_event])) {
            section.details.push_back(linkTo("Launch", launch));
            section.details.push_back(
                {"Queued", formatExact(m_trace.events.startNs[m_event] - m_trace.events.startNs[launch])});
        }
        if (m_trace.kind[m_event] == EventKind::Instant) {
            if (const EventId op = allocatorOf(m_trace, *m_analysis.tracks, m_event); op != EventId::None) {
                section.details.push_back(linkTo("Operator", op));
            }
        }
        for (EventId op = m_event; (op = m_analysis.tree.operatorAbove(m_trace, op)) != EventId::None;) {
            section.details.push_back(
                linkTo(op == m_analysis.tree.operatorAbove(m_trace, m_event) ? "Operator" : "Called by", op));
        }
        return section;
    }

    [[nodiscard]] DetailSection arguments() const
    {
        DetailSection section{"Arguments"};
        for (const Argument& argument : m_trace.argumentsOf(m_event)) {
            section.details.push_back({argument.key, textOf(argument.json)});
        }
        return section;
    }

    [[nodiscard]] DetailSection launched(const EventFlows& flows) const
    {
        constexpr std::size_t kListed = 12;
        if (isGpuWork(m_trace.kind[m_event])) {
            return {};
        }
        DetailSection section{flows.launchCount > kListed
                                  ? fmt::format("GPU work, first {} of {}", kListed, formatCount(flows.launchCount))
                                  : "GPU work"};
        for (const Flow flow : std::span(flows.launches).first(std::min(kListed, flows.launches.size()))) {
            Detail& link = section.details.emplace_back(linkTo("", flow.to));
            link.value += " · " + formatDuration(m_trace.events.durationNs[flow.to]);
        }
        return section;
    }

    [[nodiscard]] DetailSection otherFlows(const EventFlows& flows) const
    {
        DetailSection section{"Flows"};
        for (const Flow flow : flows.others) {
            section.details.push_back(flow.to == m_event ? linkTo("From", flow.from) : linkTo("To", flow.to));
        }
        return section;
    }

    [[nodiscard]] DetailSection fullName() const
    {
        const std::string name(m_trace.events.nameOf(m_event));
        return shortKernelName(name) == name ? DetailSection() : DetailSection{"Full name", {{"", name}}};
    }

    [[nodiscard]] DetailSection pythonStack() const
    {
        DetailSection section{"Python stack, innermost first"};
        const EventId host = isGpuWork(m_trace.kind[m_event]) ? m_analysis.tree.parent[m_event] : m_event;
        if (host == EventId::None || !m_isDrawn) {
            return section;
        }
        const Interval span = m_trace.events.span(host);
        const std::vector<EventId> stack =
            m_analysis.tracks->stackAt(m_trace.threadOf(host).track(TrackRole::Python), span.startNs);
        for (const EventId frame : stack | std::views::reverse) {
            if (frame != host && m_trace.events.endNs(frame) >= span.endNs) {
                section.details.push_back(linkTo("", frame));
            }
        }
        return section;
    }

    const TraceAnalysis& m_analysis;
    const Trace& m_trace;
    EventId m_event;
    bool m_isDrawn;
};

} // namespace

Inspection inspect(const TraceAnalysis& analysis, EventId event)
{
    return Inspector(analysis, event).inspect();
}

Column<std::uint8_t, EventId> flagMatches(const Trace& trace, std::string_view text, const Progress& progress)
{
    const std::string needle = lowerCased(text);
    Column<std::uint8_t, StringId> nameMatches(trace.events.strings.size(), 0);
    tbb::parallel_for(std::size_t{0}, nameMatches.size(), [&](std::size_t name) {
        nameMatches[idAt<StringId>(name)] = containsIgnoringCase(trace.text(idAt<StringId>(name)), needle) ? 1 : 0;
    });

    Column<std::uint8_t, EventId> flags;
    const std::span<std::uint8_t> all = flags.extend(trace.events.size());
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, all.size()), [&](const auto& rows) {
        std::transform(trace.events.name.begin() + rows.begin(), trace.events.name.begin() + rows.end(),
                       all.data() + rows.begin(),
                       [matches = nameMatches.data()](StringId name) { return matches[indexOf(name)]; });
    });
    trace.args.flagMatches(text, flags, progress);
    for (const Flow pair : trace.ends) {
        flags[pair.from] |= flags[pair.to];
    }
    return flags;
}

Result<Matches> search(const TraceAnalysis& analysis, std::string_view text, const Progress& progress)
{
    Column<std::uint8_t, EventId> flags = flagMatches(*analysis.trace, text, progress);
    if (progress.isCancelled()) {
        return cancelled();
    }
    return Matches(analysis.tracks, std::move(flags));
}

} // namespace assay::trace
