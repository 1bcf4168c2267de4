#include "analysis/trace/imports/perfetto_tracks.h"

#include "analysis/trace/imports/protobuf.h"
#include "analysis/trace/imports/rocm_agents.h"

#include <fmt/format.h>

namespace assay::trace::perfetto {

namespace {

using Type = TrackEvent::Type;

constexpr int kMostAncestors = 64;

constexpr auto kCategories = std::to_array<std::pair<std::string_view, Literal>>({
    {"kernel_dispatch", category::kKernel},
    {"memory_copy", category::kMemcpy},
    {"hip_api", category::kRuntime},
    {"hsa_api", category::kRuntime},
    {"rccl_api", category::kRuntime},
    {"marker_api", category::kAnnotation},
});

/// The 3 of `STREAM [3]` and of `STREAM [" 3 "] `. Other tracks go by their names.
std::string streamNamed(std::string_view name)
{
    std::string_view number = name;
    if (removePrefix(number, "STREAM [")) {
        number = number.substr(0, number.find(']'));
        number.remove_prefix(std::min(number.find_first_not_of("\" "), number.size()));
        number = number.substr(0, number.find_first_of("\" "));
    }
    return std::string(toInteger(number) ? number : trimmed(name));
}

} // namespace

TrackSet::TrackSet(Importer& importer)
    : m_importer(importer)
    , m_batch(importer.batch())
{
    for (const auto& [written, known] : kCategories) {
        m_categories[m_batch.text(written)] = m_batch.literal(known);
    }
}

TrackSet::Track& TrackSet::trackOf(std::uint64_t uuid)
{
    if (m_lastTrack.second == nullptr || m_lastTrack.first != uuid) {
        m_lastTrack = {uuid, &m_tracks[uuid]};
    }
    return *m_lastTrack.second;
}

void TrackSet::describe(std::string_view descriptor)
{
    enum Field : std::uint8_t { Uuid = 1, Name = 2, Process = 3, Thread = 4, Parent = 5, Counter = 8, StaticName = 10 };
    const auto fields = fieldsOf<StaticName + 1>(descriptor);
    Track& track = trackOf(fields[Uuid].value);
    const auto takeName = [this](const ProtoField& field, Text& name) {
        name = field.bytes.empty() ? name : m_batch.text(field.bytes);
    };
    track.parent = fields[Parent].number != 0 ? fields[Parent].value : track.parent;
    takeName(fields[Name], track.name);
    takeName(fields[StaticName], track.name);
    if (fields[Process].hasBytes) {
        const auto process = fieldsOf<7>(fields[Process].bytes);
        track.pid = process[1].number != 0 ? process[1].asSigned() : track.pid;
        m_processes[process[1].asSigned()] = fields[Uuid].value;
        takeName(process[6], track.processName);
    }
    if (fields[Thread].hasBytes) {
        const auto thread = fieldsOf<6>(fields[Thread].bytes);
        track.pid = thread[1].number != 0 ? thread[1].asSigned() : track.pid;
        track.tid = thread[2].number != 0 ? thread[2].asSigned() : track.tid;
        takeName(thread[5], track.name);
    }
    if (fields[Counter].hasBytes) {
        const auto counter = fieldsOf<6>(fields[Counter].bytes);
        track.isCounter = true;
        track.multiplier = counter[4].value != 0 ? static_cast<double>(counter[4].asSigned()) : track.multiplier;
        track.isIncremental = track.isIncremental || counter[5].value != 0;
    }
}

void TrackSet::add(TrackEvent& event)
{
    Track& track = trackOf(event.track);
    if (event.type == Type::Begin) {
        track.open.resize(std::max(track.open.size(), track.openCount + 1));
        std::swap(track.open[track.openCount++], event);
    } else if (event.type == Type::End && track.openCount > 0) {
        TrackEvent& begin = track.open[--track.openCount];
        begin.endNs = event.startNs;
        begin.isClosed = true;
        begin.arguments.insert(begin.arguments.end(), event.arguments.begin(), event.arguments.end());
        begin.flows.insert(begin.flows.end(), event.flows.begin(), event.flows.end());
        place(begin, track);
    } else {
        place(event, track);
    }
}

void TrackSet::finish()
{
    m_hasEnded = true;
    for (TrackEvent& event : m_waiting) {
        place(event, trackOf(event.track));
    }
    std::map<std::uint64_t, Track*> inOrder;
    for (auto& [uuid, track] : m_tracks) {
        inOrder[uuid] = &track;
    }
    for (const auto& [uuid, track] : inOrder) {
        for (TrackEvent& begin : std::span(track->open).first(track->openCount)) {
            place(begin, *track);
        }
        if (track->processName != Text::None && settle(uuid, *track) && track->location) {
            m_batch.nameProcess(*track->location, std::string(m_batch[track->processName]));
        }
        if (track->location && track->tid && track->name != Text::None) {
            m_batch.nameThread(*track->location, fmt::format("{} {}", m_batch[track->name], *track->tid));
        }
        m_importer.flushIfFull();
    }
}

bool TrackSet::settle(std::uint64_t uuid, Track& track)
{
    if (track.location) {
        return true;
    }
    const auto isDescribed = [](const Track& each) { return each.pid || each.name != Text::None; };
    std::uint64_t root = uuid;
    std::optional<std::int64_t> pid = track.pid;
    const Track* top = &track;
    for (int level = 0; level < kMostAncestors && top != nullptr && top->parent != 0; ++level) {
        root = top->parent;
        const auto above = m_tracks.find(root);
        top = above == m_tracks.end() ? nullptr : &above->second;
        pid = pid || top == nullptr ? pid : top->pid;
    }
    if (!m_hasEnded && (top == nullptr || !isDescribed(*top) || !isDescribed(track))) {
        return false;
    }
    // A thread's track need not have a parent: its pid then says whose it is. Tracks with neither are nobody's.
    const auto byPid = pid ? m_processes.find(*pid) : m_processes.end();
    const std::uint64_t owner =
        byPid != m_processes.end() ? byPid->second : static_cast<std::uint64_t>(pid.value_or(0));
    const std::uint64_t process = root != uuid || (pid && !track.tid) ? root : owner;
    const std::string name =
        track.name == Text::None ? fmt::format("Track {}", uuid) : streamNamed(m_batch[track.name]);
    const int place = ++m_laneCounts[{process, m_batch.text(name)}];
    track.stream = m_batch.text(place == 1 ? name : fmt::format("{} ({})", name, place));
    track.location = {pid ? m_batch.number(*pid) : m_batch.literal(""),
                      track.tid ? m_batch.number(*track.tid) : track.stream, process};
    return true;
}

/// A copy waits unless its destination is already known to run kernels.
void TrackSet::place(TrackEvent& event, Track& track)
{
    const bool isCopy = event.type == Type::Begin && categoryFor(event.category) == m_batch.literal(category::kMemcpy);
    if (!settle(event.track, track) ||
        (isCopy && !m_hasEnded && !m_kernelAgents.contains(agentIn(event, "dst_agent")))) {
        if (!isCopy) {
            static_cast<void>(deviceOf(event));
        }
        m_waiting.push_back(event);
        return;
    }
    emit(event, track);
    m_importer.flushIfFull();
}

void TrackSet::emit(TrackEvent& event, Track& track)
{
    ImportedEvent made{categoryFor(event.category), event.name, track.location.value_or(Location()), event.startNs,
                       event.endNs};
    if (event.type == Type::Counter) {
        track.total = (track.isIncremental ? track.total : 0) + (event.value * track.multiplier);
        event.arguments = {m_batch.ofDouble(m_batch.literal("value"), track.total)};
        made.name = track.stream;
    } else if (const Text device = deviceOf(event); device != Text::None) {
        made.location = {device, track.stream, made.location.process, true};
    }
    const Text link = m_batch.literal("corr_id");
    if (const auto found = std::ranges::find(event.arguments, link, &ImportedArgument::key);
        found != event.arguments.end()) {
        made.correlation = static_cast<std::uint64_t>(
            found->text == Text::None ? found->integer : toInteger(m_batch[found->text]).value_or(0));
        event.flows.clear();
    }
    if (event.type == Type::End) {
        m_batch.note(Notice::Unmatched);
        return;
    }
    constexpr std::array kPhases{RawEvent::kNoPhase, 'B', 'E', 'i', 'C'};
    made.phase = event.isClosed ? 'X' : kPhases.at(static_cast<std::size_t>(event.type));
    m_batch.arguments().swap(event.arguments);
    m_batch.add(made);
    emitFlows(event, made.location);
}

void TrackSet::emitFlows(const TrackEvent& event, const Location& location)
{
    for (const auto& [id, ends] : event.flows) {
        const char step = m_flows.insert(id).second ? 's' : 't';
        const Text flow = m_batch.literal("flow");
        m_batch.add({flow, flow, location, event.startNs, {}, 0, id, ends ? 'f' : step});
    }
}

Text TrackSet::agentIn(const TrackEvent& event, Literal key)
{
    const auto found = std::ranges::find(event.arguments, m_batch.literal(key), &ImportedArgument::key);
    if (found == event.arguments.end()) {
        return Text::None;
    }
    return found->text == Text::None ? m_batch.number(found->integer)
                                     : m_batch.text(std::string(deviceOfAgent(m_batch[found->text])));
}

/// None for a host event.
Text TrackSet::deviceOf(const TrackEvent& event)
{
    const Text kind = event.type == Type::Begin ? categoryFor(event.category) : Text::None;
    Text agent = Text::None;
    if (kind == m_batch.literal(category::kKernel)) {
        agent = agentIn(event, "agent");
        m_kernelAgents.insert(agent);
    } else if (kind == m_batch.literal(category::kMemcpy)) {
        agent = agentIn(event, "dst_agent");
        agent = m_kernelAgents.contains(agent) ? agent : agentIn(event, "src_agent");
    } else {
        return Text::None;
    }
    return agent == Text::None ? m_batch.number(0) : agent;
}

Text TrackSet::categoryFor(Text written)
{
    const auto known = m_categories.find(written);
    return known == m_categories.end() ? written : known->second;
}

} // namespace assay::trace::perfetto
