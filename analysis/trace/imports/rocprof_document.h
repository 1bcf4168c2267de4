// What rocprofv3's JSON holds. Its records refer to tables, and are kept until those have been read.
#pragma once

#include "analysis/trace/imports/byte_window.h"
#include "analysis/trace/imports/id_map.h"
#include "analysis/trace/imports/importer.h"
#include "analysis/trace/imports/rocprof_records.h"

namespace assay::trace::rocprof {

inline constexpr std::string_view kTopKey = "rocprofiler-sdk-tool";

/// The first four hold events.
enum class List : std::uint8_t { Kernels, Copies, Calls, Markers, Symbols, Messages, Agents, Domains, Other };

struct Agent {
    DeviceProperties device;
    bool isGpu = false;
};

struct Document {
    std::array<Column<Record>, 4> events; ///< by List
    StringList texts;
    IdMap<StringId> kernelNames;
    IdMap<StringId> messages; ///< by the marker's correlation
    std::map<std::uint64_t, Agent> agents;
    std::vector<std::vector<std::string>> operations; ///< the names, by kind and then by operation
    std::int64_t pid = 0;
};

/// Repairs, properties and failures go to the importer. `convert` is called for each list of events, perhaps many
/// times, and the records that it has seen are then dropped.
void readDocument(ByteWindow& input, Importer& importer, const std::function<void(const Document&, List)>& convert);

} // namespace assay::trace::rocprof
