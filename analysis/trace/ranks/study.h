// From files to the analysis of a cluster: summarise each alone, merge, and look into the straggler. Threads drive
// these steps on one machine, and MPI on several.
#pragma once

#include "analysis/core/io/cache.h"
#include "analysis/trace/ranks/lateness.h"

namespace assay::trace::ranks {

struct RankFiles {
    std::vector<std::filesystem::path> files;
    bool isFolder = false;
};

/// A folder gives its files by name, with numbers in order; if it has none, those of its subfolders.
[[nodiscard]] Result<RankFiles> listRankFiles(std::span<const std::filesystem::path> paths);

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

struct Study {
    ClusterPtr cluster;
    std::optional<Lateness> lateness; ///< the straggler's
    std::vector<Diagnostic> problems;
};

[[nodiscard]] Result<Study> studySummaries(Summaries summaries, const MergeOptions& options,
                                           const std::optional<Cache>& cache, const Progress& progress = {});

/// All the steps, on this machine.
[[nodiscard]] Result<Study> studyRanks(std::span<const std::filesystem::path> paths,
                                       std::optional<std::int64_t> gpusPerNode, const std::optional<Cache>& cache,
                                       const Progress& progress = {});

/// Fails if the file is no longer the one that was summarised.
[[nodiscard]] Result<AnalysisPtr> reopen(const Rank& rank, const std::optional<Cache>& cache, const Progress& progress);

} // namespace assay::trace::ranks
