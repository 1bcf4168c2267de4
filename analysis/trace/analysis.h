// Everything that is derived from a trace when it is opened. It never changes afterwards, so any thread may read it.
#pragma once

#include "analysis/core/tracks/tracks.h"
#include "analysis/trace/gpu/advisories.h"
#include "analysis/trace/memory/allocations.h"
#include "analysis/trace/metadata.h"

namespace assay::trace {

struct TraceAnalysis {
    std::filesystem::path file;
    std::optional<std::string> fileIdentity; ///< when it was read; nothing for a pipe
    std::shared_ptr<const Trace> trace;
    std::shared_ptr<const Tracks> tracks;
    Metadata metadata;
    NameTraits traits;
    CallTree tree; ///< without Python frames
    std::vector<Device> devices;
    Column<std::uint32_t, TrackId> deviceOfStream;
    std::vector<MemoryPool> memory;
    GpuTotals totals;
    std::vector<EventId> suspects; ///< kernels of suspect duration, in file order

    /// Repairs, as warnings, and advisories, as notes.
    std::vector<Diagnostic> notices;
    /// Events that were read well but are left out of the call tree or the timeline, and what the profiler had to say.
    std::vector<Diagnostic> remarks;

    /// Its place in `devices`.
    [[nodiscard]] std::size_t deviceOf(EventId gpuEvent) const { return deviceOfStream[trace->events.track[gpuEvent]]; }
    [[nodiscard]] bool isCollective(EventId gpuEvent) const
    {
        return tracks->series[gpuEvent] == Series::Communication;
    }
    [[nodiscard]] bool isSuspect(EventId event) const { return std::ranges::binary_search(suspects, event); }
    /// Whether events were lost to damage, which makes every total a lower bound.
    [[nodiscard]] bool isIncomplete() const;
};

using AnalysisPtr = std::shared_ptr<const TraceAnalysis>;

[[nodiscard]] Result<AnalysisPtr> analyse(std::shared_ptr<const Trace> trace, const std::filesystem::path& file,
                                          std::optional<std::string> fileIdentity = {}, const Progress& progress = {});

} // namespace assay::trace
