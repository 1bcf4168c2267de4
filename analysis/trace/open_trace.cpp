#include "analysis/trace/open_trace.h"

#include "analysis/trace/imports/readers.h"
#include "generated/reader_digest.h"

#include <fmt/format.h>

namespace assay::trace {

namespace {

/// Smaller traces are parsed in a few milliseconds.
constexpr std::uint64_t kCachedFromBytes = std::uint64_t{4} << 20;

Result<OpenedTrace> open(InputFile& file, const std::optional<Cache>& cache, const Progress& progress,
                         JsonScratch* scratch)
{
    // An entry is named by the path, so a changed file replaces its own. The digest of the reader's sources keeps one
    // build from trusting what another has parsed.
    const std::optional<std::string> identity = file.identity();
    const std::string name = identity ? identity->substr(0, identity->rfind('\n')) : "";
    const std::string key = fmt::format("{}\n{}", identity.value_or(""), kReaderDigest);

    // The key would not show a change to another file.
    const bool isCached = cache && identity && filesReadWith(file.name()).empty();
    std::optional<Trace> cached = isCached ? cache->load<Trace>(name, key, progress) : std::nullopt;
    OpenedTrace opened{.isFromCache = cached.has_value()};
    Result<Trace> read = cached ? std::move(*cached) : readAnyTrace(file, progress, scratch);
    if (!read) {
        return Failure(read.error());
    }
    const auto trace = std::make_shared<const Trace>(std::move(*read));
    if (isCached && !opened.isFromCache && trace->textBytes >= kCachedFromBytes && file.identity() == identity) {
        opened.writeCache = [cache = *cache, name, key, trace](const Progress& writing) {
            cache.store(name, key, *trace, writing);
        };
    }
    return analyse(trace, file.name(), identity, progress).map([&](AnalysisPtr analysis) {
        opened.analysis = std::move(analysis);
        return opened;
    });
}

} // namespace

Result<OpenedTrace> openTrace(const std::filesystem::path& path, const std::optional<Cache>& cache,
                              const Progress& progress, JsonScratch* scratch)
{
    try {
        return InputFile::open(path, progress).and_then([&](const std::unique_ptr<InputFile>& file) {
            return open(*file, cache, progress, scratch);
        });
    } catch (const std::bad_alloc&) {
        return outOfMemory(path);
    }
}

std::vector<std::filesystem::path> filesOfTraces(std::vector<std::filesystem::path> traces)
{
    for (std::size_t at = traces.size(); at-- > 0;) {
        std::ranges::copy(filesReadWith(traces[at]), std::back_inserter(traces));
    }
    return traces;
}

Result<> ensureAsRead(const TraceAnalysis& analysis)
{
    const auto identityOf = [](const std::unique_ptr<InputFile>& file) { return file->identity(); };
    if (analysis.fileIdentity &&
        InputFile::open(analysis.file, {}).map(identityOf).value_or("") != analysis.fileIdentity) {
        return failure("changed", analysis.file, "The file has changed since it was read. Read it again.");
    }
    return {};
}

} // namespace assay::trace
