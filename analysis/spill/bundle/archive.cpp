#include "analysis/spill/bundle/archive.h"

#include "analysis/core/documents/field.h"
#include "analysis/core/io/files.h"
#include "analysis/core/io/input_file.h"
#include "analysis/core/text.h"
#include "analysis/spill/bundle/bundle.h"
#include "analysis/spill/paths.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

namespace assay::spill {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t kBlockBytes = 1 << 16;
constexpr std::string_view kBadArchive = "bad_archive";

class Archive {
public:
    Archive(archive* handle, fs::path file)
        : m_handle(handle, archive_free)
        , m_file(std::move(file))
    {
    }

    [[nodiscard]] archive* get() const { return m_handle.get(); }

    /// A warning is for such things as a name outside the locale, whose bytes are kept all the same.
    void check(std::int64_t status) const
    {
        if (status < ARCHIVE_WARN || status == ARCHIVE_RETRY) {
            const char* cause = archive_error_string(get());
            reject(kBadArchive, m_file,
                   fmt::format("The archive cannot be used: {}.", cause != nullptr ? cause : "it is damaged"));
        }
    }

    /// Null after the last.
    [[nodiscard]] archive_entry* next() const
    {
        archive_entry* entry = nullptr;
        const int status = archive_read_next_header(get(), &entry);
        check(status);
        return status == ARCHIVE_EOF ? nullptr : entry;
    }

private:
    std::unique_ptr<archive, decltype(&archive_free)> m_handle;
    fs::path m_file;
};

Archive openArchive(const fs::path& file)
{
    Archive reader(archive_read_new(), file);
    reader.check(archive_read_support_filter_zstd(reader.get()));
    reader.check(archive_read_support_format_tar(reader.get()));
    reader.check(archive_read_open_filename(reader.get(), file.c_str(), kBlockBytes));
    return reader;
}

fs::path nameOf(archive_entry* entry)
{
    const char* name = archive_entry_pathname(entry);
    return fs::path(name != nullptr ? name : "").lexically_normal();
}

void addFile(const Archive& writer, const fs::path& folder, const fs::path& name, const Progress& progress)
{
    std::error_code unknown;
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(), archive_entry_free);
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
    archive_entry_set_size(entry.get(), static_cast<std::int64_t>(fs::file_size(folder / name, unknown)));
    writer.check(archive_write_header(writer.get(), entry.get()));
    const std::unique_ptr<InputFile> input = orReject(InputFile::open(folder / name, progress));
    std::vector<char> block(kBlockBytes);
    while (const std::size_t count = orReject(input->read(block))) {
        writer.check(archive_write_data(writer.get(), block.data(), count) < 0 ? ARCHIVE_FATAL : ARCHIVE_OK);
    }
}

} // namespace

bool isArchiveName(const fs::path& path)
{
    return lowerCased(path.native()).ends_with(".tar.zst");
}

Result<> packFolder(const fs::path& folder, const fs::path& file, const Progress& progress)
{
    return orRejection([&] {
        progress.report("Packing");
        std::vector<fs::path> names = filesBelow(folder);
        std::ranges::stable_partition(names, [](const fs::path& name) { return name == kManifestName; });
        const Archive writer(archive_write_new(), file);
        writer.check(archive_write_add_filter_zstd(writer.get()));
        writer.check(archive_write_set_format_gnutar(writer.get()));
        writer.check(archive_write_open_filename(writer.get(), file.c_str()));
        std::ranges::for_each(names, [&](const fs::path& name) { addFile(writer, folder, name, progress); });
        writer.check(archive_write_close(writer.get()));
    });
}

Result<> unpackInto(const fs::path& file, const fs::path& folder, const Progress& progress)
{
    return orRejection([&] {
        progress.report("Unpacking");
        std::error_code unknown;
        const std::uint64_t room =
            std::min<std::uint64_t>(kMostUnpackedBytes, fs::space(folder, unknown).available / 2);
        const Archive reader = openArchive(file);
        std::uint64_t bytes = 0;
        std::uint64_t count = 0;
        while (archive_entry* entry = reader.next()) {
            orReject(progress.isCancelled() ? cancelled() : Result<>());
            const fs::path name = nameOf(entry);
            bytes += std::min(static_cast<std::uint64_t>(archive_entry_size(entry)), room + 1);
            if (bytes > room || ++count > kMostUnpackedFiles) {
                reject("too_large", file,
                       fmt::format("The archive unpacks to over {} or {}.", formatBytes(static_cast<double>(room)),
                                   countOf(kMostUnpackedFiles, "file")));
            }
            if (archive_entry_filetype(entry) == AE_IFDIR) {
                continue;
            }
            if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry) != nullptr ||
                !staysInside(folder, name)) {
                reject(kBadArchive, file,
                       fmt::format("\"{}\" is no plain file inside the bundle.", printable(name.native())));
            }
            archive_entry_set_pathname(entry, (folder / name).c_str());
            archive_entry_set_perm(entry, 0644);
            reader.check(archive_read_extract(reader.get(), entry, 0) == ARCHIVE_OK ? ARCHIVE_OK : ARCHIVE_FATAL);
        }
    });
}

bool holdsManifest(const fs::path& file)
{
    const auto holds = [&] {
        const Archive reader = openArchive(file);
        for (std::uint64_t count = 0; archive_entry* entry = count < kMostUnpackedFiles ? reader.next() : nullptr;
             ++count) {
            if (const fs::path name = nameOf(entry);
                name.filename() == kManifestName && !name.parent_path().has_parent_path()) {
                return true;
            }
        }
        return false;
    };
    // One that cannot be read is claimed too, so that its fault is named.
    return orRejection(holds).value_or(true);
}

} // namespace assay::spill
