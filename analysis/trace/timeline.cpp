#include "analysis/trace/timeline.h"

#include "analysis/core/text.h"
#include "analysis/trace/json/json_text.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <ranges>
#include <set>

namespace assay::trace {

namespace {

class Arranger {
public:
    Arranger(const Trace& trace, const Metadata& metadata, Tracks& tracks)
        : m_trace(trace)
        , m_metadata(metadata)
        , m_tracks(tracks)
    {
    }

    void addBusyBar(const Device& device)
    {
        const Activity& activity = device.activity;
        m_devices.insert(device.pid);
        append(device.pid, {.name = "Busy",
                            .key = "busy",
                            .busy = {{"Copies", Series::Memory, activity.busy},
                                     {"Communication", Series::Communication, activity.computeOrCommunication},
                                     {"Compute", Series::Compute, activity.compute}}});
    }

    /// Beside the device's streams, or else in the process that allocated.
    void addMemory(const MemoryPool& pool)
    {
        const auto device = std::ranges::find(m_devices, pool.device, [&](StringId pid) { return m_trace.text(pid); });
        const bool isOnDevice = !pool.device.empty() && device != m_devices.end();
        for (const auto& [kind, bytes] :
             {std::pair("Allocated", &Allocation::allocatedBytes), {"Reserved", &Allocation::reservedBytes}}) {
            const Allocation& peak = *std::ranges::max_element(pool.allocations, {}, bytes);
            if (peak.*bytes == 0) {
                continue;
            }
            const EventId op = allocatorOf(m_trace, m_tracks, peak.event);
            std::vector<CounterSample> samples;
            samples.reserve(pool.allocations.size());
            for (const Allocation& allocation : pool.allocations) {
                samples.push_back({m_trace.events.startNs[allocation.event], static_cast<double>(allocation.*bytes)});
            }
            append(isOnDevice ? *device : pool.pid,
                   {.name = isOnDevice ? fmt::format("{} memory", kind) : fmt::format("{} on {}", kind, pool.name()),
                    .key = fmt::format("memory/{}/{}/{}", m_trace.text(pool.pid), pool.device, kind),
                    .counter = Counter(std::move(samples)),
                    .formatValue = formatBytes,
                    .peak = CounterPeak{m_trace.events.startNs[peak.event], op == EventId::None ? peak.event : op}});
        }
    }

    void addSliceTracks()
    {
        std::vector<bool> hasUnfinished(m_trace.tracks.size());
        for (const Unfinished& begin : m_trace.unfinished) {
            hasUnfinished[indexOf(begin.track)] = true;
            m_tracks.unfinished.emplace_back(begin.track, begin.event);
        }
        std::ranges::sort(m_tracks.unfinished, {}, [&](const auto& begin) {
            return std::pair(begin.first, m_trace.events.startNs[begin.second]);
        });

        std::vector<TrackId> shown;
        for (std::size_t index = 0; index < m_trace.tracks.size(); ++index) {
            const TraceTrack& source = m_trace.tracks[idAt<TrackId>(index)];
            Track& track = m_tracks.tracks[index];
            track.name = nameOf(source);
            track.key = fmt::format("{}/{}/{}", m_trace.text(source.pid),
                                    kRoleKeys[static_cast<std::size_t>(source.role)], m_trace.text(source.label));
            if (!track.lanes.empty() || hasUnfinished[index]) {
                shown.push_back(idAt<TrackId>(index));
            }
        }
        // Streams, then threads, then their Python frames, which are deep and would push the other threads away.
        std::ranges::sort(shown, {}, [&](TrackId id) {
            const TraceTrack& track = m_trace.tracks[id];
            const auto label = labelOrder(m_trace.text(track.label));
            const std::optional<std::int64_t> sortIndex =
                track.role < TrackRole::Async ? m_metadata.namingOf(track.thread).sortIndex : std::nullopt;
            return std::tuple(track.role == TrackRole::Python, track.role == TrackRole::Async,
                              track.role < TrackRole::Async, std::get<0>(label), sortIndex.value_or(std::get<1>(label)),
                              label, track.role);
        });
        for (const TrackId id : shown) {
            m_byProcess[m_trace.tracks[id].pid].push_back(id);
        }
    }

    /// Each numeric argument of a counter event is a series.
    void addCounters()
    {
        StringPool keys;
        std::map<std::tuple<StringId, StringId, std::uint64_t, StringId>, std::vector<CounterSample>> series;
        ArgsStore::Reader arguments(m_trace.args);
        const KeyedEvent* sample = nullptr;
        const std::function<void(std::string_view, double)> add = [&](std::string_view key, double value) {
            series[{m_trace.threads[sample->thread].pid, m_trace.events.name[sample->event], sample->key,
                    keys.intern(key)}]
                .push_back({m_trace.events.startNs[sample->event], value});
        };
        for (sample = m_trace.counters.begin(); sample != m_trace.counters.end(); ++sample) {
            arguments.forEachNumber(sample->event, add);
        }
        for (auto& [identity, samples] : series) {
            const auto& [pid, counter, id, keyId] = identity;
            const std::string key = textOf(keys[keyId]);
            std::string name(m_trace.text(counter));
            name += id == 0 ? "" : fmt::format("[{}]", id);
            name += key == "value" || key == name ? "" : " " + key;
            append(pid, {.name = name,
                         .key = fmt::format("counter/{}/{}/{}", m_trace.text(counter), id, key),
                         .counter = Counter(std::move(samples))});
        }
    }

    void group()
    {
        std::vector<StringId> pids;
        std::ranges::copy(std::views::keys(m_byProcess), std::back_inserter(pids));
        std::ranges::sort(pids, {}, [&](StringId pid) {
            const auto label = labelOrder(m_trace.text(pid));
            const std::int64_t sortIndex = m_metadata.namingOf(pid).sortIndex.value_or(std::get<1>(label));
            const bool isProfiler = std::get<0>(label) || std::get<1>(label) < 0; // "Spans", "Traces", -1
            return std::tuple(!m_devices.contains(pid), isProfiler, sortIndex, label);
        });
        for (const StringId pid : pids) {
            m_tracks.groups.push_back(
                {nameOfProcess(pid), std::string(m_trace.text(pid)), std::move(m_byProcess[pid])});
        }
    }

private:
    static constexpr std::array<std::string_view, kRoleCount> kRoleKeys{
        "annotations", "python", "thread", "async", "stream-annotations", "stream", "sync"};

    void append(StringId pid, Track track)
    {
        track.key = fmt::format("{}/{}", m_trace.text(pid), track.key);
        m_byProcess[pid].push_back(idAt<TrackId>(m_tracks.tracks.size()));
        m_tracks.tracks.push_back(std::move(track));
    }

    /// -1, signed or not, which a second process on the device has as "-1 (2)".
    static bool isNoStream(std::string_view label)
    {
        const auto stream = toInteger(label.substr(0, label.find(' ')));
        return stream == -1 || stream == kNoRow;
    }

    [[nodiscard]] std::string nameOf(const TraceTrack& track) const
    {
        const std::string_view label = m_trace.text(track.label);
        const bool isTitle = m_trace.format != Format::Chrome && !label.empty() && !isDigit(label.front());
        switch (track.role) {
        case TrackRole::Stream:
            return isTitle ? std::string(label) : fmt::format("Stream {}", label);
        case TrackRole::StreamAnnotations:
            return isTitle ? std::string(label)
                           : fmt::format("Stream {}{}", label, label.ends_with(" operators") ? "" : " annotations");
        case TrackRole::StreamSync:
            return isNoStream(label) ? "Device sync" : fmt::format("Stream {} sync", label);
        case TrackRole::Async:
            return fmt::format("Async {}", label);
        case TrackRole::Annotations:
            return shortNameOfThread(track) + " annotations";
        case TrackRole::Python:
            return shortNameOfThread(track) + " Python";
        case TrackRole::Calls:
            break;
        }
        return nameOfThread(track);
    }

    /// Kineto's "thread 612 (python3)" without the program.
    [[nodiscard]] std::string shortNameOfThread(const TraceTrack& track) const
    {
        const std::string name = nameOfThread(track);
        return name.substr(0, name.find(" ("));
    }

    [[nodiscard]] std::string nameOfThread(const TraceTrack& track) const
    {
        const std::string_view label = m_trace.text(track.label);
        if (const std::string& name = m_metadata.namingOf(track.thread).name; !name.empty()) {
            return name;
        }
        return toInteger(label) ? fmt::format("Thread {}", label) : std::string(label.empty() ? "Events" : label);
    }

    [[nodiscard]] std::string nameOfProcess(StringId pid) const
    {
        const std::string_view label = m_trace.text(pid);
        if (m_devices.contains(pid)) {
            const std::string model = m_metadata.modelOf(label);
            return deviceName(m_trace, pid) + (model.empty() ? "" : " · " + model);
        }
        const Naming& naming = m_metadata.namingOf(pid);
        if (!naming.name.empty()) {
            return fmt::format("{} {}{}{}", naming.name, label, naming.label.empty() ? "" : " · ", naming.label);
        }
        return toInteger(label) ? fmt::format("Process {}", label) : std::string(label.empty() ? "Global" : label);
    }

    const Trace& m_trace;
    const Metadata& m_metadata;
    Tracks& m_tracks;
    std::set<StringId> m_devices;
    std::map<StringId, std::vector<TrackId>> m_byProcess;
};

} // namespace

Tracks layOutTracks(const std::shared_ptr<const Trace>& trace, const NameTraits& traits, const TrackMembers& members)
{
    const Slices& events = trace->events;
    Tracks tracks{.clock = {"Trace time", trace->extent.startNs},
                  .extent = trace->extent,
                  .slices = {trace, &events},
                  .abbreviate = shortKernelName,
                  .tracks = std::vector<Track>(members.size())};
    const auto layOut = [&] {
        tracks.parents = {events.size(), SliceId::None};
        tbb::parallel_for(std::size_t{0}, members.size(), [&](std::size_t track) {
            // One kernel within another's time is an overlap, not a call.
            const TrackRole role = trace->tracks[idAt<TrackId>(track)].role;
            const bool nests = role < TrackRole::Async || role == TrackRole::StreamAnnotations;
            tracks.tracks[track].lanes = layOutLanes(events, members[track], nests ? &tracks.parents : nullptr);
        });
    };
    const auto colour = [&] {
        std::ranges::transform(trace->kind, events.name, tracks.series.extend(events.size()).begin(),
                               [&](EventKind kind, StringId name) { return traits.seriesOf(kind, name); });
    };
    tbb::parallel_invoke(layOut, colour);
    return tracks;
}

void arrangeTracks(const Trace& trace, const Metadata& metadata, std::span<const Device> devices,
                   std::span<const MemoryPool> memory, Tracks& tracks)
{
    Arranger arranger(trace, metadata, tracks);
    for (const Device& device : devices) {
        arranger.addBusyBar(device);
    }
    arranger.addCounters();
    arranger.addSliceTracks();
    for (const MemoryPool& pool : memory) {
        arranger.addMemory(pool);
    }
    arranger.group();
}

std::string deviceName(const Trace& trace, StringId pid)
{
    const std::string_view label = trace.text(pid);
    return toInteger(label) ? fmt::format("GPU {}", label) : std::string(label);
}

} // namespace assay::trace
