// The outline of an XProf file: its planes, their names for things, and their lines cut into pieces that can be read
// on any thread. Everything is a view of the file's bytes.
#pragma once

#include "analysis/core/interval.h"
#include "analysis/trace/imports/id_map.h"
#include "analysis/trace/imports/protobuf.h"

#include <deque>

namespace assay::trace::xprof {

/// The stats that mean something to the reader. The first four classify an event, in this order.
enum class Role : std::uint8_t {
    KernelDetails,
    MemcpyDetails,
    MemsetDetails,
    GraphExecId,
    Correlation,
    HloModule,
    HloOp,
    ProgramId,
    TfOp,
    LevelZero,
    Other,
};

struct Stat {
    enum class Type : std::uint8_t { None, Double, Unsigned, Signed, Text, Bytes, Gzipped };

    std::string_view name;
    Role role = Role::Other;
    Type type = Type::None;
    std::uint64_t bits = 0;
    std::string_view bytes;

    /// Also from a text that holds one.
    [[nodiscard]] std::optional<std::int64_t> integer() const;
};

struct EventMetadata {
    std::string_view name;
    std::vector<Stat> stats; ///< defaults for its events
};

struct Line {
    std::int64_t id = 0;
    std::string_view name;
    std::string_view displayName;
    Nanoseconds timestampNs = 0;
    /// Runs of the line's fields, each with a batch of events.
    std::vector<std::string_view> pieces;
};

struct Plane {
    std::string_view name;
    std::vector<Line> lines;
    IdMap<std::pair<std::string_view, Role>> statNames;
    IdMap<EventMetadata> events;
    std::vector<std::uint64_t> eventIds;
    std::vector<Stat> stats;

    /// An XStat.
    [[nodiscard]] Stat statOf(std::string_view message) const;
    /// Of the plane itself; of no type if it is absent.
    [[nodiscard]] Stat find(std::string_view statName) const;
};

struct Space {
    std::deque<Plane> planes;
    std::vector<std::string_view> messages; ///< the profiler's errors and warnings
    std::vector<std::string_view> hosts;
    std::vector<std::uint64_t> damagedAt; ///< the offsets of what had to be skipped
    std::optional<std::uint64_t> cutAt;
};

[[nodiscard]] Space outlineOf(std::string_view file);

} // namespace assay::trace::xprof
