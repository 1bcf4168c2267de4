// Everything that a timeline draws, on one named clock. It knows no area: a trace and any other capture with a time
// axis are both turned into this.
#pragma once

#include "analysis/core/coverage.h"
#include "analysis/core/series.h"
#include "analysis/core/tracks/counter.h"
#include "analysis/core/tracks/lane.h"

#include <memory>
#include <string>

namespace assay {

/// Times of different clocks cannot be compared, so each clock has its own Tracks and its own axis.
struct Clock {
    std::string name;
    Nanoseconds originNs = 0; ///< what the ruler calls 0
    /// Each group counts from an origin of its own, on a ruler of its own. Only lengths compare between groups, so
    /// nothing is measured, marked or ordered across them. Slices must then be numbered group by group.
    bool isPerGroup = false;
};

struct BusyLayer {
    std::string name;
    Series series = Series::Other;
    std::shared_ptr<const Coverage> coverage;
};

/// Where a counter is highest, and the slice that took it there.
struct CounterPeak {
    Nanoseconds timeNs = 0;
    SliceId cause = SliceId::None;
};

/// A track shows slices in lanes, or a counter, or busy layers.
struct Track {
    std::string name;
    std::string key; ///< unique, and the same whenever the capture is opened
    std::vector<Lane> lanes;
    std::optional<Counter> counter;
    std::string (*formatValue)(double) = nullptr; ///< for a counter that has a unit
    std::optional<CounterPeak> peak;
    /// The share of time that is covered. Each layer contains the one after it.
    std::vector<BusyLayer> busy;
};

struct TrackGroup {
    std::string name;
    std::string key;
    std::vector<TrackId> tracks;
};

struct LanePosition {
    std::size_t lane = 0;
    std::size_t position = 0;
};

struct Tracks {
    Clock clock;
    Interval extent;
    std::shared_ptr<const Slices> slices;
    /// Shortens a name for places with little room.
    std::string (*abbreviate)(std::string_view) = nullptr;
    Column<Series, SliceId> series;
    /// The slice that directly contains each one, on tracks that nest.
    Column<SliceId, SliceId> parents;
    /// Slices that began and never ended. They are drawn to the end of the extent, and counted nowhere.
    std::vector<std::pair<TrackId, SliceId>> unfinished;
    std::vector<Track> tracks;
    std::vector<TrackGroup> groups; ///< from top to bottom

    [[nodiscard]] const Track& operator[](TrackId id) const { return tracks[indexOf(id)]; }

    /// None has none.
    [[nodiscard]] std::span<const Lane> lanesOf(TrackId id) const
    {
        return id == TrackId::None ? std::span<const Lane>() : (*this)[id].lanes;
    }

    /// The group whose ruler a track is on; null if there is one ruler for all, or for None.
    [[nodiscard]] const TrackGroup* clockGroupOf(TrackId id) const;

    /// Where a slice is drawn; nothing for a row that is not.
    [[nodiscard]] std::optional<LanePosition> locate(SliceId slice) const;
    /// The slice `steps` further along its lane, if there is one.
    [[nodiscard]] SliceId neighbour(SliceId slice, int steps) const;
    /// The slices of a track around `timeNs`, outermost first.
    [[nodiscard]] std::vector<SliceId> stackAt(TrackId track, Nanoseconds timeNs) const;
};

} // namespace assay
