// What a trace says about itself: its top-level keys, and the names of its processes and threads.
#pragma once

#include "analysis/trace/trace.h"

#include <map>

namespace assay::trace {

struct Naming {
    std::string name;
    std::string label;
    std::optional<std::int64_t> sortIndex;
};

/// An entry of deviceProperties.
struct DeviceProperties {
    std::string id;
    std::string name;
    std::string architecture; ///< "9.0"
    std::optional<std::int64_t> smCount;
    std::optional<std::int64_t> memoryBytes;
};

struct Metadata {
    std::optional<std::int64_t> rank; ///< unknown is not an error
    std::optional<std::int64_t> worldSize;
    std::string backend;
    Nanoseconds baseTimeNs = 0; ///< absolute time is this plus an event's
    std::string host;
    Interval session = Interval::nothing(); ///< from the profiler's start to its end, where it records them
    std::vector<DeviceProperties> devices;

    std::map<StringId, Naming> processes; ///< by pid
    std::map<ThreadId, Naming> threads;

    /// The entry with that id, else the first; empty if there is none.
    [[nodiscard]] DeviceProperties propertiesOf(std::string_view device) const;
    [[nodiscard]] std::string modelOf(std::string_view device) const { return propertiesOf(device).name; }
    [[nodiscard]] const Naming& namingOf(StringId pid) const;
    [[nodiscard]] const Naming& namingOf(ThreadId thread) const;
};

/// A key of an unexpected type is left unknown. Of a repeated key the last wins.
[[nodiscard]] Metadata readMetadata(const Trace& trace);

} // namespace assay::trace
