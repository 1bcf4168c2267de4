#include "analysis/trace/ranks/lateness.h"

#include <fmt/format.h>

namespace assay::trace::ranks {

namespace {

/// In the rank's own time, in order and apart.
std::vector<Interval> lateTimesOf(const Cluster& cluster, const Rank& rank, const Slices& events)
{
    std::vector<Interval> times;
    for (const Call& call : cluster.callsOf(rank)) {
        const Match* match = cluster.synchronisedMatchOf(call);
        if (match == nullptr) {
            continue;
        }
        if (const Interval starts = cluster.arrivalsOf(*match);
            cluster.arrivalOf(call) == starts.endNs && starts.length() > 0) {
            const Nanoseconds arrivalNs = events.startNs[call.call.event];
            times.push_back({saturatingAdd(arrivalNs, -starts.length()), arrivalNs});
            while (times.size() > 1 && times.back().startNs <= times[times.size() - 2].endNs) {
                times[times.size() - 2].include(times.back());
                times.pop_back();
            }
        }
    }
    return times;
}

/// Gives each moment to the first slice that is offered for it.
class Ledger {
public:
    Ledger(const Trace& trace, std::vector<Interval> times)
        : m_trace(trace)
        , m_open(std::move(times))
    {
    }

    /// `events` are in order of their starts.
    void offer(std::span<const EventId> events, const std::function<std::optional<Series>(EventId)>& seriesOf)
    {
        std::vector<Interval> left;
        auto next = m_open.begin();
        for (const EventId event : events) {
            const Interval span = m_trace.events.span(event);
            const std::optional<Series> series =
                next == m_open.end() || span.endNs <= next->startNs ? std::nullopt : seriesOf(event);
            for (; series && next != m_open.end() && next->startNs < span.endNs; ++next) {
                if (next->startNs < span.startNs) {
                    left.push_back({next->startNs, std::min(next->endNs, span.startNs)});
                }
                add(m_trace.events.nameOf(event), *series, next->clippedTo(span).length(), event);
                if (next->endNs > span.endNs) {
                    next->startNs = span.endNs;
                    break;
                }
            }
        }
        left.insert(left.end(), next, m_open.end());
        m_open = std::move(left);
    }

    /// What is left was idle if it lies in `watched`, and is otherwise unknown.
    std::vector<Occupation> finish(Interval watched) &&
    {
        for (const Interval time : m_open) {
            const Nanoseconds watchedNs = time.clippedTo(watched).length();
            add("", Series::Idle, watchedNs, EventId::None);
            add("", Series::Other, time.length() - watchedNs, EventId::None);
        }
        std::vector<Occupation> occupations;
        occupations.reserve(m_occupations.size());
        for (auto& [key, occupation] : m_occupations) {
            occupations.push_back(std::move(occupation));
        }
        std::ranges::stable_sort(occupations, std::greater(), &Occupation::timeNs);
        return occupations;
    }

private:
    void add(std::string_view name, Series series, Nanoseconds timeNs, EventId event)
    {
        if (timeNs == 0) {
            return;
        }
        const auto [entry, isNew] = m_occupations.try_emplace({name, series});
        Occupation& occupation = isNew ? entry->second = {std::string(name), series} : entry->second;
        occupation.timeNs = saturatingAdd(occupation.timeNs, timeNs);
        if (timeNs > occupation.longestNs) {
            occupation.longest = event;
            occupation.longestNs = timeNs;
        }
    }

    const Trace& m_trace;
    std::vector<Interval> m_open;
    std::map<std::pair<std::string_view, Series>, Occupation> m_occupations;
};

/// The threads that launched the device's work, the busiest first; or every thread, if none is known to have.
std::vector<ThreadId> threadsFeeding(const TraceAnalysis& analysis, const Device& device)
{
    std::map<ThreadId, std::size_t> launchCounts;
    for (const EventId work : device.events) {
        if (const EventId launch = analysis.tree.parent[work]; launch != EventId::None) {
            ++launchCounts[analysis.trace->trackOf(launch).thread];
        }
    }
    std::vector<ThreadId> threads;
    for (std::size_t thread = 0; thread < analysis.trace->threads.size(); ++thread) {
        if (launchCounts.empty() || launchCounts.contains(idAt<ThreadId>(thread))) {
            threads.push_back(idAt<ThreadId>(thread));
        }
    }
    std::ranges::stable_sort(threads, std::greater(), [&](ThreadId thread) { return launchCounts[thread]; });
    return threads;
}

} // namespace

Lateness explainLateness(const Cluster& cluster, std::size_t rank, const TraceAnalysis& analysis)
{
    const Trace& trace = *analysis.trace;
    const Device* device = deviceOf(analysis, cluster.ranks[rank].facts);
    if (device == nullptr) {
        return {rank};
    }
    Ledger ledger(trace, lateTimesOf(cluster, cluster.ranks[rank], trace.events));
    for (const Series series : {Series::Compute, Series::Communication, Series::Memory}) {
        ledger.offer(device->events, [&](EventId event) {
            return analysis.tracks->series[event] == series ? std::optional(series) : std::nullopt;
        });
    }
    // An idle GPU is put down to the outermost operator, or else to the innermost annotation or Python frame.
    const auto isIdle = [](EventId) { return std::optional(Series::Idle); };
    const std::vector<ThreadId> threads = threadsFeeding(analysis, *device);
    for (const TrackRole role : {TrackRole::Calls, TrackRole::Annotations, TrackRole::Python}) {
        for (const ThreadId thread : threads) {
            const std::span<const Lane> lanes = analysis.tracks->lanesOf(trace.threads[thread].track(role));
            for (std::size_t at = 0;
                 at < (role == TrackRole::Calls ? std::min<std::size_t>(lanes.size(), 1) : lanes.size()); ++at) {
                ledger.offer(lanes[role == TrackRole::Calls ? at : lanes.size() - 1 - at].members(), isIdle);
            }
        }
    }
    Lateness lateness{rank, 0, std::move(ledger).finish(trace.extent)};
    for (const Occupation& occupation : lateness.occupations) {
        lateness.totalNs = saturatingAdd(lateness.totalNs, occupation.timeNs);
    }
    return lateness;
}

Table tableOf(const Lateness& lateness)
{
    TableBuilder table(lateness.occupations);
    table.add({.name = "gpu_state", .label = "GPU"}, [](const Occupation& row) -> std::string_view {
        if (row.series == Series::Idle || row.series == Series::Compute) {
            return row.series == Series::Idle ? "idle" : "computing";
        }
        if (row.series == Series::Other) {
            return "not profiled";
        }
        return row.series == Series::Memory ? "copying" : "communicating";
    });
    table.add({.name = "name",
               .label = "Kernel, or what the host did",
               .isTitle = true,
               .blankMeans = "Nothing was recorded on the host",
               .abbreviate = shortKernelName},
              [](const Occupation& row) { return textOrBlank(row.name); });
    table.add({.name = "time_us", .label = "Time", .unit = Unit::Microseconds, .isCost = true}, &Occupation::timeNs);
    table.add({.name = "percent", .label = "Share", .unit = Unit::Percent},
              [totalNs = lateness.totalNs](const Occupation& row) { return percentOrBlank(row.timeNs, totalNs); });
    table.leadTo(&Occupation::longest);
    return table.finish();
}

std::string describe(const Occupation& occupation)
{
    const std::string name = fmt::format("{:.80}", shortKernelName(occupation.name));
    if (occupation.series == Series::Other) {
        return "was not being profiled yet";
    }
    if (occupation.series != Series::Idle) {
        return "ran " + name;
    }
    return name.empty() ? "left its GPU idle, with nothing recorded on the host"
                        : "left its GPU idle while the host was in " + name;
}

} // namespace assay::trace::ranks
