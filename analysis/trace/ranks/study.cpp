#include "analysis/trace/ranks/study.h"

#include "analysis/core/io/files.h"
#include "analysis/core/io/memory.h"
#include "analysis/core/text.h"
#include "analysis/trace/imports/readers.h"
#include "analysis/trace/open_trace.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <mutex>
#include <ranges>
#include <set>

namespace assay::trace::ranks {

namespace fs = std::filesystem;

namespace {

/// Pads each run of digits, so that rank2 sorts before rank10.
std::pair<std::string, fs::path> orderOf(const fs::path& path)
{
    constexpr std::size_t kDigits = 24;
    const std::string text = path.string();
    std::string key;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t length = std::min(text.find_first_not_of("0123456789", at), text.size()) - at;
        key.append(length > 0 ? kDigits - std::min(length, kDigits) : 0, '0')
            .append(text, at, std::max<std::size_t>(length, 1));
        at += std::max<std::size_t>(length, 1);
    }
    return {key, path};
}

bool isNamedLikeTrace(const fs::path& file)
{
    constexpr auto kEndings =
        std::to_array<std::string_view>({".json", ".gz", ".zst", ".pb", ".pftrace", "-trace", ".sqlite", ".db",
                                         ".nsys-rep", ".qdrep", "kernel_trace.csv"});
    const std::string name = lowerCased(file.filename().string());
    return std::ranges::any_of(kEndings, [&](std::string_view ending) { return name.ends_with(ending); });
}

std::vector<fs::path> filesBelow(const fs::path& folder, int levels)
{
    std::vector<fs::path> files;
    std::vector<fs::path> folders;
    std::error_code error;
    for (fs::directory_iterator at(folder, error); !error && at != fs::directory_iterator(); at.increment(error)) {
        std::error_code broken; // a dangling link is a rank that cannot be read
        if (!at->path().filename().string().starts_with('.') && !at->is_other(broken)) {
            (at->is_directory(broken) ? folders : files).push_back(at->path());
        }
    }
    if (levels > 0 && std::ranges::none_of(files, isNamedLikeTrace)) {
        for (const fs::path& below : folders) {
            std::ranges::copy_if(filesBelow(below, levels - 1), std::back_inserter(files), isNamedLikeTrace);
        }
    }
    return files;
}

/// Without the files that are a part of another, or that another was exported from.
std::vector<fs::path> tracesIn(const fs::path& folder)
{
    std::vector<std::pair<std::string, fs::path>> keyed;
    std::set<fs::path> parts;
    for (const fs::path& file : filesBelow(folder, 1)) {
        keyed.push_back(orderOf(file));
        std::ranges::copy(csvFilesBeside(file), std::inserter(parts, parts.end()));
        if (file.extension() == ".sqlite" || file.extension() == ".db") {
            parts.insert(
                {fs::path(file).replace_extension(".nsys-rep"), file.string() + "-wal", file.string() + "-shm"});
        }
    }
    std::ranges::sort(keyed);
    std::vector<fs::path> files;
    std::ranges::copy_if(std::views::values(keyed), std::back_inserter(files),
                         [&](const fs::path& file) { return !parts.contains(file); });
    return files;
}

/// Whole files at once leave no core waiting for a serial stage, but each needs its memory.
std::size_t filesAtOnce(std::span<const fs::path> files)
{
    constexpr std::uint64_t kBytesPerStoredByte = 4; // compressed JSON needs the most
    std::uint64_t largest = 1;
    for (const fs::path& file : files) {
        std::error_code error;
        const std::uint64_t bytes = fs::file_size(file, error);
        largest = std::max(largest, error ? 0 : bytes);
    }
    const auto cores = static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
    const std::size_t fitting = availableMemory() / kBytesPerStoredByte / largest;
    return std::max<std::size_t>(std::min({cores, files.size() / 2, fitting}), 1);
}

Nanoseconds timeInCollectives(const FileSummary& summary)
{
    const Nanoseconds timeNs = summary.ranks.front().facts.time.totalCommNs;
    return timeNs > 0 ? timeNs : kLatest;
}

struct RankFiles {
    std::vector<fs::path> files;
    bool isFolder = false;
};

/// A folder gives its files by name, with numbers in order; if it has none, those of its subfolders.
Result<RankFiles> listRankFiles(std::span<const fs::path> paths)
{
    RankFiles listed;
    for (const fs::path& path : paths) {
        const std::vector<fs::path> files = isFolder(path) ? tracesIn(path) : std::vector{path};
        if (files.empty()) {
            return failure("empty", path, "The folder holds no traces.");
        }
        listed.isFolder = listed.isFolder || isFolder(path);
        listed.files.insert(listed.files.end(), files.begin(), files.end());
    }
    return listed;
}

Result<Study> studySummaries(Summaries summaries, const MergeOptions& options, const std::optional<Cache>& cache,
                             const Progress& progress)
{
    progress.report("Matching collectives");
    return merge(std::move(summaries.files), options).and_then([&](const ClusterPtr& cluster) -> Result<Study> {
        Study study{cluster, {}, cluster->problems};
        if (!cluster->straggler) {
            return study;
        }
        const Rank& rank = cluster->ranks[*cluster->straggler];
        summaries.suspect = summaries.suspect && summaries.suspect->file == rank.file ? summaries.suspect : nullptr;
        const Result<AnalysisPtr> analysis = summaries.suspect ? summaries.suspect : reopen(rank, cache, progress);
        if (analysis) {
            study.lateness = explainLateness(*cluster, *cluster->straggler, **analysis);
        } else {
            study.problems.push_back({"unreadable_rank", Severity::Warning,
                                      "Cannot say what the straggler was doing. " + analysis.error().message,
                                      rank.file.string()});
        }
        return progress.isCancelled() ? Result<Study>(cancelled()) : study;
    });
}

} // namespace

bool seemsToHoldRanks(const fs::path& folder)
{
    return isFolder(folder) && std::ranges::count_if(filesBelow(folder, 1), isNamedLikeTrace) > 1;
}

Result<Summaries> summariseFiles(std::span<const fs::path> files, const std::optional<Cache>& cache,
                                 const Progress& progress)
{
    const std::size_t workerCount = filesAtOnce(files);
    const int coresEach = tbb::this_task_arena::max_concurrency() / static_cast<int>(workerCount);
    std::stop_source stop;
    const Progress quiet(stop.get_token(), [&](std::string_view, std::optional<double>) {
        if (progress.isCancelled()) {
            stop.request_stop();
        }
    });
    Summaries summaries{std::vector<FileSummary>(files.size())};
    std::atomic<std::size_t> next = 0;
    std::mutex mutex;
    std::size_t doneCount = 0;
    Nanoseconds leastNs = kLatest;

    const auto work = [&] {
        JsonScratch scratch;
        for (std::size_t at = next++; at < files.size() && !progress.isCancelled(); at = next++) {
            Result<OpenedTrace> opened = openTrace(files[at], cache, quiet, &scratch);
            FileSummary& summary = summaries.files[at];
            summary = opened ? summarise(*opened->analysis) : summaryOfRefusal(files[at], opened.error());
            const std::scoped_lock lock(mutex);
            if (opened && timeInCollectives(summary) < leastNs) {
                leastNs = timeInCollectives(summary);
                std::swap(summaries.suspect, opened->analysis);
            }
            progress.report("Reading ranks", static_cast<double>(++doneCount) / static_cast<double>(files.size()));
        }
    };
    progress.report("Reading ranks", 0);
    tbb::parallel_for(std::size_t{0}, workerCount, [&](std::size_t) { tbb::task_arena(coresEach).execute(work); });
    return progress.isCancelled() ? Result<Summaries>(cancelled()) : std::move(summaries);
}

Result<Study> studyRanks(std::span<const fs::path> paths, std::optional<std::int64_t> gpusPerNode,
                         const std::optional<Cache>& cache, const Progress& progress, const Summariser& summarise)
{
    return listRankFiles(paths).and_then([&](const RankFiles& listed) {
        return summarise(listed.files, cache, progress).and_then([&](Summaries summaries) {
            return studySummaries(std::move(summaries), {gpusPerNode, listed.isFolder}, cache, progress);
        });
    });
}

Result<> ensureUnchanged(const Rank& rank)
{
    // Another machine may know the same file by another path.
    const auto stampOf = [](std::string_view identity) { return identity.substr(identity.rfind('\n') + 1); };
    const auto identityOf = [](const std::unique_ptr<InputFile>& file) { return file->identity().value_or(""); };
    if (rank.identity.empty() ||
        stampOf(InputFile::open(rank.file, {}).map(identityOf).value_or("")) != stampOf(rank.identity)) {
        return failure("changed", rank.file, "The file has changed since it was read, or was a pipe. Read it again.");
    }
    return {};
}

Result<AnalysisPtr> reopen(const Rank& rank, const std::optional<Cache>& cache, const Progress& progress)
{
    return ensureUnchanged(rank)
        .and_then([&] { return openTrace(rank.file, cache, progress); })
        .map([](const OpenedTrace& opened) { return opened.analysis; });
}

} // namespace assay::trace::ranks
