// Perfetto's tracks, and the events on them as Assay's. Begins and ends pair in the order of the file, because
// rocprofv3 writes overlapping kernels on one track, each begin directly before its own end.
#pragma once

#include "analysis/trace/imports/importer.h"

#include <set>

namespace assay::trace::perfetto {

struct TrackEvent {
    enum class Type : std::uint8_t { Unknown, Begin, End, Instant, Counter };

    Type type = Type::Unknown;
    std::uint64_t track = 0;
    Text category = Text::None;
    Text name = Text::None;
    std::optional<Nanoseconds> startNs;
    std::optional<Nanoseconds> endNs;
    bool isClosed = false;
    double value = 0; ///< of a counter
    std::vector<ImportedArgument> arguments;
    std::vector<std::pair<std::uint64_t, bool>> flows; ///< each id, and whether the flow ends here
};

class TrackSet {
public:
    explicit TrackSet(Importer& importer);

    /// A TrackDescriptor, which adds to what is known of the track.
    void describe(std::string_view descriptor);
    /// May swap `event` for a used one, to save allocations.
    void add(TrackEvent& event);
    /// Adds what had to wait for the end of the file.
    void finish();

private:
    struct Track {
        std::uint64_t parent = 0;
        Text name = Text::None;
        std::optional<std::int64_t> pid;
        std::optional<std::int64_t> tid;
        Text processName = Text::None;
        double multiplier = 1;
        bool isIncremental = false;
        bool isCounter = false;
        double total = 0;

        std::optional<Location> location; ///< as a host thread, once it is settled
        Text stream = Text::None;
        std::vector<TrackEvent> open; ///< only the first openCount
        std::size_t openCount = 0;
    };

    [[nodiscard]] Track& trackOf(std::uint64_t uuid);
    /// False if a descriptor is still to come, unless the file has ended.
    bool settle(std::uint64_t uuid, Track& track);
    void place(TrackEvent& event, Track& track);
    void emit(TrackEvent& event, Track& track);
    void emitFlows(const TrackEvent& event, const Location& location);
    /// None if the event lacks that annotation.
    [[nodiscard]] Text agentIn(const TrackEvent& event, Literal key);
    [[nodiscard]] Text deviceOf(const TrackEvent& event);
    [[nodiscard]] Text categoryFor(Text written);

    Importer& m_importer;
    EventBatch& m_batch;
    std::unordered_map<std::uint64_t, Track> m_tracks;
    std::pair<std::uint64_t, Track*> m_lastTrack{};
    std::map<std::int64_t, std::uint64_t> m_processes; ///< the track of each pid
    std::vector<TrackEvent> m_waiting;
    std::unordered_map<Text, Text> m_categories;
    std::set<Text> m_kernelAgents;
    std::set<std::uint64_t> m_flows;
    std::map<std::pair<std::uint64_t, Text>, int> m_laneCounts;
    bool m_hasEnded = false;
};

} // namespace assay::trace::perfetto
