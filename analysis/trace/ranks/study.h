// From files to the analysis of a cluster: summarise each alone, merge, and look into the straggler. Threads drive
// these steps on one machine, and MPI on several.
#pragma once

#include "analysis/core/io/cache.h"
#include "analysis/trace/ranks/lateness.h"

namespace assay::trace::ranks {

/// Whether a folder has two or more files that are named like traces.
[[nodiscard]] bool seemsToHoldRanks(const std::filesystem::path& folder);

struct Summaries {
    std::vector<FileSummary> files;
    /// The trace that spent least in collectives, which is probably the straggler's and need not be read again.
    AnalysisPtr suspect;
};

/// Only as many traces are in memory at once as there are cores, and as fit. Fails only if it is cancelled.
[[nodiscard]] Result<Summaries> summariseFiles(std::span<const std::filesystem::path> files,
                                               const std::optional<Cache>& cache, const Progress& progress = {});

using Summariser = std::function<Result<Summaries>(std::span<const std::filesystem::path>, const std::optional<Cache>&,
                                                   const Progress&)>;

struct Study {
    ClusterPtr cluster;
    std::optional<Lateness> lateness; ///< the straggler's
    std::vector<Diagnostic> problems;
};

/// All the steps. A path is a trace, or a folder of them.
[[nodiscard]] Result<Study> studyRanks(std::span<const std::filesystem::path> paths,
                                       std::optional<std::int64_t> gpusPerNode, const std::optional<Cache>& cache,
                                       const Progress& progress = {}, const Summariser& summarise = summariseFiles);

/// Fails if the file is no longer the one that was summarised.
[[nodiscard]] Result<> ensureUnchanged(const Rank& rank);
/// Likewise.
[[nodiscard]] Result<AnalysisPtr> reopen(const Rank& rank, const std::optional<Cache>& cache, const Progress& progress);

} // namespace assay::trace::ranks
