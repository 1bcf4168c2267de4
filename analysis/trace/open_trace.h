// From a path to an analysed trace, through the cache where it can be trusted.
#pragma once

#include "analysis/core/io/cache.h"
#include "analysis/trace/analysis.h"

namespace assay::trace {

class JsonScratch;

struct OpenedTrace {
    AnalysisPtr analysis;
    bool isFromCache = false;
    /// Set if the trace should be cached. Call it once the user has their answer.
    std::function<void(const Progress&)> writeCache;
};

/// `path` is a file, a pipe, or "-" for standard input. The file is only ever read.
[[nodiscard]] Result<OpenedTrace> openTrace(const std::filesystem::path& path, const std::optional<Cache>& cache,
                                            const Progress& progress = {}, JsonScratch* scratch = nullptr);

/// The traces, and the other files that are read with them: all that an export must not replace.
[[nodiscard]] std::vector<std::filesystem::path> filesOfTraces(std::vector<std::filesystem::path> traces);

/// Fails if the file is no longer the one that was analysed, so that its hash would not vouch for the numbers.
[[nodiscard]] Result<> ensureAsRead(const TraceAnalysis& analysis);

} // namespace assay::trace
