#include "analysis/spill/read/capture.h"

#include "analysis/core/documents/document_kind.h"
#include "analysis/core/documents/field.h"
#include "analysis/core/io/files.h"
#include "analysis/core/io/input_file.h"
#include "analysis/core/io/memory.h"
#include "analysis/core/text.h"
#include "analysis/spill/paths.h"
#include "analysis/spill/read/lines.h"
#include "analysis/spill/read/tools.h"

#include <fmt/format.h>

namespace assay::spill {

namespace fs = std::filesystem;

namespace {

enum class Format : std::uint8_t { Text, NcuReport, Cubin, HostBinary };

Format formatOf(const fs::path& path)
{
    constexpr std::size_t kMachineOffset = 18;
    constexpr char kCudaMachine = '\xBE';
    if (!isRegularFile(path)) {
        return Format::Text;
    }
    const auto file = InputFile::open(path, {});
    const std::string_view head = file ? (*file)->peek(kMachineOffset + 1).value_or("") : "";
    if (head.starts_with("\177ELF")) {
        return head.size() > kMachineOffset && head[kMachineOffset] == kCudaMachine ? Format::Cubin
                                                                                    : Format::HostBinary;
    }
    if (head.starts_with("\x50\xED\x55\xBA") || head.starts_with("!<arch>\n")) { // a fatbin, or a static library
        return Format::HostBinary;
    }
    const bool isReport =
        head.starts_with(std::string_view("NVR\0", 4)) || lowerCased(path.extension().native()).starts_with(".ncu-rep");
    return isReport ? Format::NcuReport : Format::Text;
}

/// Unlike a document, it may be large, and a program's output in it need not be valid UTF-8.
std::string readToolOutput(const fs::path& path, const Progress& progress)
{
    constexpr std::size_t kStepBytes = std::size_t{1} << 20;
    const auto refuseOver = [&](std::uintmax_t size) {
        if (size > kCaptureLimitBytes) {
            reject("too_large", path, fmt::format("The file is over the limit of {} GiB.", kCaptureLimitBytes >> 30));
        }
    };
    const std::unique_ptr<InputFile> file = orReject(InputFile::open(path, progress));
    std::error_code unknown;
    const std::uintmax_t size = isRegularFile(path) ? fs::file_size(path, unknown) : 0;
    refuseOver(size);
    const std::size_t step = size > 0 ? std::min<std::size_t>(size + 1, kStepBytes) : kStepBytes;
    std::string text;
    text.reserve(size + step);
    preferHugePages(text.data(), text.capacity());
    for (std::size_t count = step; count == step;) {
        const std::size_t had = text.size();
        text.resize(had + step);
        count = orReject(file->read(std::span(text).subspan(had)));
        text.resize(had + count);
        refuseOver(text.size());
    }
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        return orReject(decodeText(path, text));
    }
    if (text.starts_with("\xEF\xBB\xBF")) {
        text.erase(0, 3);
    }
    return text;
}

Result<std::string> importReport(const fs::path& path, std::vector<std::string> options, const Progress& progress)
{
    options.insert(options.begin(), {"--import", normalPath(path)});
    return runTool(Tool::Ncu, std::move(options), path, progress);
}

std::string collectorOf(const fs::path& report, const Progress& progress)
{
    const std::string session = importReport(report, {"--page", "session"}, progress).value_or("");
    return std::string(upTo(trimmed(upTo(after(session, "Nsight Compute Target").value_or(""), "\n")), " "));
}

void readAs(ToolFile& capture, Role role, const std::shared_ptr<const std::string>& text,
            std::optional<Decimal> decimal, const Progress& progress)
{
    const auto keep = [&](const std::vector<Diagnostic>& remarks) {
        capture.remarks.insert(capture.remarks.end(), remarks.begin(), remarks.end());
    };
    switch (role) {
    case Role::Ncu:
        capture.ncu = std::make_shared<const NcuExport>(orReject(readNcuExport(text, capture.file, decimal, progress)));
        keep(capture.ncu->remarks);
        break;
    case Role::Ptxas:
        keep(capture.log.emplace(orReject(readPtxasLog(*text, capture.file))).remarks);
        break;
    case Role::Resources:
        capture.dump = readResourceDump(*text);
        break;
    case Role::Sass:
        capture.sass = readSass(*text);
        break;
    case Role::Cache:
        capture.cache = readCacheListing(*text);
        break;
    }
}

void loadAs(ToolFile& capture, Role role, const Progress& progress)
{
    readAs(capture, role, std::make_shared<const std::string>(orReject(textOf(role, capture.file, progress))), {},
           progress);
    if (!capture.plays(role)) {
        reject("no_data", capture.file,
               role == Role::Sass ? "The file has no SASS of any function."
                                  : "The file has no resource usage of any function.");
    }
}

void openBinary(ToolFile& capture, const Progress& progress)
{
    loadAs(capture, Role::Resources, progress);
    capture.shape = shapeBeside(capture.file);
    if (const Result<> sass = orRejection([&] { loadAs(capture, Role::Sass, progress); }); !sass) {
        orReject(progress.isCancelled() ? cancelled() : Result<>());
        capture.remarks.emplace_back(sass.error()).severity = Severity::Warning;
    }
}

void openText(ToolFile& capture, std::optional<Decimal> decimal, const Progress& progress)
{
    const auto text = std::make_shared<const std::string>(readToolOutput(capture.file, progress));
    const auto readIf = [&](bool looksSo, Role role) {
        if (looksSo) {
            readAs(capture, role, text, decimal, progress);
        }
        return looksSo && capture.plays(role);
    };
    // A build log may hold the output of several tools. One with ncu's remarks but no table is still a build log.
    const Result<bool> isProfile = orRejection([&] { return readIf(looksLikeNcuExport(*text), Role::Ncu); });
    if (isProfile.value_or(false)) {
        return;
    }
    const std::array isStatic{readIf(looksLikePtxasLog(*text), Role::Ptxas),
                              readIf(looksLikeResourceDump(*text), Role::Resources),
                              readIf(looksLikeSass(*text), Role::Sass)};
    if (std::ranges::count(isStatic, true) > 0) {
        return;
    }
    orReject(isProfile);
    if (looksLikeTritonBench(*text)) {
        capture.bench = orReject(readTritonBench(*text, capture.file));
    } else if (!readIf(looksLikeCacheListing(*text), Role::Cache)) {
        reject("unknown_format", capture.file,
               trimmed(*text).empty()
                   ? "The file is empty. The tool may have failed, or written to standard error."
                   : "This is none of: a CSV or report of Nsight Compute, a log of ptxas -v, a resource dump, SASS, a "
                     "cubin, a Triton cache or results of TritonBench.");
    }
}

} // namespace

bool ToolFile::plays(Role role) const
{
    const std::array plays{ncu != nullptr, log.has_value(), !dump.empty(), !sass.empty(), cache.has_value()};
    return plays.at(static_cast<std::size_t>(role));
}

bool looksLikeCapture(const fs::path& path)
{
    // In a build log or a program's output, the tool's own lines may come late.
    constexpr std::size_t kLogBytes = std::size_t{16} << 20;
    if (isFolder(path)) {
        return looksLikeCacheFolder(path);
    }
    if (formatOf(path) != Format::Text) {
        return true;
    }
    const std::string start = headOf(path);
    const std::string_view opening = trimmed(start);
    const bool isJson =
        opening.starts_with('{') || (opening.starts_with('[') && trimmed(opening.substr(1)).starts_with('{'));
    if (isJson || contains(start, std::string_view("\0", 1)) || path.extension() == ".md") {
        return isJson && looksLikeTritonBench(start) && !contains(start, "\"traceEvents\"");
    }
    const std::string head = headOf(path, kLogBytes);
    // The PPU's profiler writes the same header.
    if (contains(head, "ppu__time_duration") || contains(head, "device__attribute_cu_count")) {
        return false;
    }
    return looksLikeNcuExport(head) || looksLikePtxasLog(head) || looksLikeResourceDump(head) || looksLikeSass(head) ||
           looksLikeTritonBench(head);
}

Result<ToolFile> openCapture(const fs::path& path, std::optional<Decimal> decimal, const Progress& progress)
{
    return orRejection([&] {
        ToolFile capture{.file = path};
        const Format format = formatOf(path);
        if (isFolder(path)) {
            capture.cache = readCacheFolder(path);
        } else if (format == Format::Text) {
            openText(capture, decimal, progress);
        } else if (format == Format::NcuReport) {
            loadAs(capture, Role::Ncu, progress);
            capture.collectedBy = collectorOf(path, progress);
        } else {
            openBinary(capture, progress);
        }
        return capture;
    });
}

Result<ToolFile> openAs(Role role, const fs::path& path, const Progress& progress)
{
    if (role == Role::Cache && isFolder(path)) {
        return openCapture(path, {}, progress);
    }
    if (!isRegularFile(path)) { // a pipe would be waited for
        return failure("io", path, "There is no such file.");
    }
    return orRejection([&] {
        ToolFile capture{.file = path};
        loadAs(capture, role, progress);
        return capture;
    });
}

Result<std::string> textOf(Role role, const fs::path& path, const Progress& progress)
{
    if (role == Role::Cache && isFolder(path)) {
        std::string listing;
        for (const fs::path& file : filesBelow(path)) {
            listing += file.string() + '\n';
        }
        return listing;
    }
    const Format format = formatOf(path);
    if (format == Format::Text) {
        return orRejection([&] { return readToolOutput(path, progress); });
    }
    if (format == Format::NcuReport) {
        return importReport(path, {"--csv", "--page", "raw", "--print-units", "base"}, progress);
    }
    if (role != Role::Sass) {
        return runTool(Tool::Cuobjdump, {"--dump-resource-usage", normalPath(path)}, path, progress);
    }
    // Only nvdisasm prints line information, and it takes only cubins.
    return format == Format::Cubin && findTool(Tool::Nvdisasm)
               ? runTool(Tool::Nvdisasm, {"--print-code", "--print-line-info", normalPath(path)}, path, progress)
               : runTool(Tool::Cuobjdump, {"-sass", normalPath(path)}, path, progress);
}

} // namespace assay::spill
