#include "analysis/trace/imports/readers.h"

#include "analysis/core/io/decompress.h"
#include "analysis/core/io/files.h"
#include "analysis/core/io/memory_source.h"
#include "analysis/trace/imports/database.h"
#include "analysis/trace/imports/database_files.h"

namespace assay::trace {

namespace {

constexpr std::size_t kHeadBytes = std::size_t{16} << 10;

/// A spreadsheet may have saved the CSV as UTF-16. Nothing if the file is something else.
std::optional<Result<Trace>> readWideCsv(const std::filesystem::path& file, const Progress& progress)
{
    const std::string text = readTextFile(file).value_or("");
    MemorySource source(text);
    ByteWindow input(source, file, [] { return Result<>(); });
    return input.widen() && isRocprofCsv(input.bytes()) ? std::optional(readRocprofCsv(input, progress)) : std::nullopt;
}

Result<Trace> readContent(ByteWindow& input, bool liesAsIs, const Progress& progress, JsonScratch* scratch)
{
    const std::string_view head = input.bytes().substr(0, kHeadBytes);
    if (head.starts_with(kSqliteSignature)) {
        return readDatabase(input, liesAsIs, progress);
    }
    if (head.starts_with(kNsightReportSignature)) {
        return readNsightReport(input, liesAsIs, progress);
    }
    if (isXProf(head)) {
        return readXProf(input, progress);
    }
    if (isPerfetto(input.bytes())) {
        return readPerfetto(input, progress);
    }
    if (isRocprofJson(head)) {
        return readRocprofJson(input, progress);
    }
    if (isRocprofCsv(head)) {
        return readRocprofCsv(input, progress);
    }
    if (liesAsIs && (head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff"))) {
        if (std::optional<Result<Trace>> read = readWideCsv(input.file(), progress)) {
            return std::move(*read);
        }
    }
    return readJsonTrace(input, input.file(), kJsonBlockBytes, scratch);
}

} // namespace

Result<> withContentOf(InputFile& file, const Progress& progress, const std::function<Result<>(ByteWindow&)>& read)
{
    const auto afterBlock = [&]() -> Result<> {
        progress.report("Reading", file.fractionRead());
        return progress.isCancelled() ? Result<>(cancelled()) : Result<>();
    };
    return decompressed(file).and_then([&](const std::unique_ptr<ByteSource>& source) {
        ByteWindow input(*source, file.name(), afterBlock);
        input.has(kHeadBytes);
        return input.status().and_then([&] { return read(input); });
    });
}

Result<> withContentOf(const std::filesystem::path& path, const Progress& progress,
                       const std::function<Result<>(ByteWindow&)>& read)
{
    return InputFile::open(path, progress).and_then([&](const std::unique_ptr<InputFile>& file) {
        return withContentOf(*file, progress, read);
    });
}

Result<Trace> readAnyTrace(InputFile& file, const Progress& progress, JsonScratch* scratch)
{
    const std::string stored(file.peek(kSqliteSignature.size()).value_or(""));
    std::optional<Trace> trace;
    const auto read = [&](ByteWindow& input) {
        return readContent(input, file.identity() && input.bytes().starts_with(stored), progress, scratch)
            .map([&](Trace made) { trace = std::move(made); });
    };
    return withContentOf(file, progress, read).map([&] { return std::move(trace).value_or(Trace()); });
}

std::vector<std::filesystem::path> filesReadWith(const std::filesystem::path& file)
{
    std::vector<std::filesystem::path> files = csvFilesBeside(file);
    if (const std::optional<std::filesystem::path> log = logBeside(file)) {
        files.push_back(*log);
    }
    return files;
}

} // namespace assay::trace
