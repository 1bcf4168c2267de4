#include "analysis/core/io/files.h"

#include "analysis/core/io/file_saver.h"
#include "analysis/core/io/input_file.h"
#include "analysis/core/string_pool.h"
#include "analysis/core/text.h"

#include <QFile>
#include <QStandardPaths>
#include <QStringDecoder>

#include <fmt/format.h>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace assay {

namespace {

std::filesystem::path userFolder(QStandardPaths::StandardLocation location)
{
    return std::filesystem::path(QFile::encodeName(QStandardPaths::writableLocation(location)).toStdString()) / "assay";
}

} // namespace

bool isFolder(const std::filesystem::path& path)
{
    std::error_code missing;
    return std::filesystem::is_directory(path, missing);
}

bool isRegularFile(const std::filesystem::path& path)
{
    std::error_code missing;
    return std::filesystem::is_regular_file(path, missing);
}

std::filesystem::path normalPath(const std::filesystem::path& path)
{
    std::error_code error;
    const std::filesystem::path absolute = std::filesystem::absolute(path, error);
    const std::filesystem::path normal =
        isFolder(absolute) ? std::filesystem::canonical(absolute, error)
                           : std::filesystem::weakly_canonical(absolute.parent_path(), error) / absolute.filename();
    return error ? absolute.lexically_normal() : normal;
}

Result<std::string> readBytes(const std::filesystem::path& path, std::size_t limitBytes)
{
    constexpr std::size_t kStepBytes = std::size_t{64} << 10;

    const auto file = InputFile::open(path, {});
    if (!file) {
        return Failure(file.error());
    }
    std::string bytes;
    while (bytes.size() <= limitBytes) {
        const std::size_t had = bytes.size();
        bytes.resize(had + kStepBytes);
        const Result<std::size_t> count = (*file)->read(std::span(bytes).subspan(had));
        if (!count) {
            return Failure(count.error());
        }
        bytes.resize(had + *count);
        if (*count == 0) {
            return bytes;
        }
    }
    return failure("too_large", path, fmt::format("The file is over the limit of {} MiB.", limitBytes >> 20));
}

Result<std::string> decodeText(const std::filesystem::path& path, std::string_view bytes)
{
    QStringDecoder decode(QStringDecoder::encodingForData(bytes).value_or(QStringDecoder::Utf8));
    const QString text = decode(bytes);
    if (decode.hasError()) {
        return failure("encoding", path, "The file is not valid UTF-8 text. Save it as UTF-8.");
    }
    return text.toStdString();
}

Result<std::string> readTextFile(const std::filesystem::path& path)
{
    return readBytes(path).and_then([&](std::string_view bytes) { return decodeText(path, bytes); });
}

Result<> saveFile(const std::filesystem::path& path, std::string_view content)
{
    FileSaver saver(path);
    saver.write(content);
    return saver.commit();
}

Result<> saveIfUnchanged(const std::filesystem::path& path, std::string_view expected, std::string_view content)
{
    if (isRegularFile(path) && readTextFile(path) != expected) {
        return failure("changed", path, "Another program has changed the file, so it was left alone.");
    }
    return makeFolder(path.parent_path()).and_then([&] { return saveFile(path, content); });
}

Result<> saveExport(const std::filesystem::path& path, std::string_view content,
                    const std::vector<std::filesystem::path>& captures)
{
    return mayReplace(path, captures).and_then([&] { return saveFile(path, content); });
}

Result<> makeFolder(const std::filesystem::path& folder)
{
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    return error ? Result<>(systemFailure(folder, "make the folder", error.value())) : Result<>();
}

FolderLock::FolderLock(const std::filesystem::path& folder)
    : m_descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC))
{
    flock(m_descriptor, LOCK_EX); // where a file system has no locks, each save still compares first
}

FolderLock::~FolderLock()
{
    close(m_descriptor);
}

std::vector<std::filesystem::path> filesIn(const std::filesystem::path& folder, std::string_view extension)
{
    std::vector<std::filesystem::path> files;
    std::error_code missing;
    for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder, missing)) {
        if (lowerCased(entry.path().extension().string()) == extension) {
            files.push_back(entry.path());
        }
    }
    std::ranges::sort(files);
    return files;
}

std::filesystem::path configFolder()
{
    return userFolder(QStandardPaths::GenericConfigLocation);
}

std::filesystem::path cacheFolder()
{
    return userFolder(QStandardPaths::GenericCacheLocation);
}

std::filesystem::path dataFolder()
{
    return userFolder(QStandardPaths::GenericDataLocation);
}

std::string sideFileName(const std::filesystem::path& path)
{
    constexpr std::size_t kNameBytes = 100;

    // The hash finds the file again. The name is for people, and safe in any encoding.
    std::string name = path.filename().string().substr(0, kNameBytes);
    std::ranges::replace_if(name, [](char c) { return c <= ' ' || c > '~'; }, '_');
    return fmt::format("{}.{:016x}", name, hashText(path.string()));
}

} // namespace assay
