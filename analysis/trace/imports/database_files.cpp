#include "analysis/trace/imports/database_files.h"

#include "analysis/core/io/file_saver.h"
#include "analysis/core/io/files.h"
#include "analysis/core/io/process.h"
#include "analysis/core/text.h"
#include "analysis/trace/imports/database.h"
#include "analysis/trace/imports/readers.h"

#include <fmt/format.h>

#include <cstdlib>

namespace assay::trace {

namespace fs = std::filesystem;

namespace {

constexpr std::uint64_t kSpareDiskBytes = std::uint64_t{256} << 20;

/// Calls `work` with a new folder that only the user can read, and removes that afterwards.
Result<Trace> inPrivateFolder(const fs::path& parent, const std::function<Result<Trace>(const fs::path&)>& work)
{
    struct Folder {
        std::string path;
        ~Folder()
        {
            std::error_code error;
            fs::remove_all(path, error);
        }
    };
    std::string name = fs::absolute(parent / "assay-XXXXXX");
    if (!makeFolder(parent) || mkdtemp(name.data()) == nullptr) {
        return systemFailure(parent, "make a folder to unpack into", errno);
    }
    const Folder folder{name};
    return work(folder.path);
}

Result<> unpack(ByteWindow& input, const fs::path& target)
{
    std::error_code error;
    const std::uint64_t roomBytes = fs::space(target.parent_path(), error).available;
    FileSaver saver(target);
    do {
        if (!error && input.offset() + kSpareDiskBytes > roomBytes) {
            return failure("too_large", input.file(),
                           fmt::format("Unpacked, it does not fit in {}. Set TMPDIR to a larger place.",
                                       target.parent_path().parent_path().string()));
        }
        saver.write(input.bytes());
        input.consume(input.bytes().size());
    } while (input.widen());
    return input.status().and_then([&] { return saver.commit(); });
}

Result<Trace> readStored(const fs::path& stored, const fs::path& file, const Progress& progress)
{
    return Database::open(stored, file, progress).and_then([&](Database database) -> Result<Trace> {
        if (isNsight(database)) {
            return readNsight(database, progress);
        }
        if (isRocpd(database)) {
            return readRocpd(database, progress);
        }
        return failure("not_a_trace", file,
                       "This is an SQLite database, but neither an export of Nsight Systems nor rocprofv3's rocpd.");
    });
}

Result<> exportReport(const fs::path& report, const fs::path& target, const fs::path& file, const Progress& progress)
{
    const char* configured = std::getenv("ASSAY_NSYS"); // NOLINT(concurrency-mt-unsafe): nothing sets it
    const std::optional<fs::path> nsys =
        configured != nullptr && *configured != '\0' ? std::optional<fs::path>(configured) : findProgram("nsys");
    std::string cause = "No nsys is on PATH, and ASSAY_NSYS names none.";
    if (nsys) {
        progress.report("Exporting with nsys");
        const Result<ProcessOutcome> run = runProcess(
            {{nsys->string(), "export", "--type=sqlite", "--output=" + target.string(), fs::absolute(report).string()}},
            progress);
        if (progress.isCancelled()) {
            return cancelled();
        }
        if (run && run->succeeded() && isRegularFile(target)) {
            return {};
        }
        constexpr std::size_t kMostQuoted = 600;
        const std::string_view said = !run ? "" : trimmed(trimmed(run->err).empty() ? run->out : run->err);
        cause = !run ? run.error().message
                     : fmt::format("{} {}, which one older than the report does: {}", nsys->string(),
                                   run->succeeded() ? "wrote nothing" : run->ending(), said.substr(0, kMostQuoted));
    }
    return failure("needs_export", file,
                   fmt::format("Only Nsight Systems reads its reports. Run nsys export --type=sqlite "
                               "--output=OUT.sqlite {}, and open the result. {}",
                               file.string(), cause));
}

} // namespace

Result<Trace> readDatabase(ByteWindow& input, bool liesAsIs, const Progress& progress)
{
    const std::optional<fs::path> log = liesAsIs ? logBeside(input.file()) : std::nullopt;
    if (liesAsIs && !log) {
        return readStored(input.file(), input.file(), progress);
    }
    std::error_code error;
    return inPrivateFolder(fs::temp_directory_path(error), [&](const fs::path& folder) {
        const fs::path copy = folder / "capture.db";
        const auto copyLog = [&](ByteWindow& content) { return unpack(content, copy.string() + "-wal"); };
        return unpack(input, copy)
            .and_then([&] { return log ? withContentOf(*log, progress, copyLog) : Result<>(); })
            .and_then([&] { return readStored(copy, input.file(), progress); });
    });
}

Result<Trace> readNsightReport(ByteWindow& input, bool liesAsIs, const Progress& progress)
{
    return inPrivateFolder(cacheFolder() / "exports", [&](const fs::path& folder) {
        const fs::path report = liesAsIs ? input.file() : folder / "capture.nsys-rep";
        const fs::path exported = folder / "capture.sqlite";
        return (liesAsIs ? Result<>() : unpack(input, report))
            .and_then([&] { return exportReport(report, exported, input.file(), progress); })
            .and_then([&] { return readStored(exported, input.file(), progress); });
    });
}

} // namespace assay::trace
