// Small files, read whole and saved atomically, and the folders in which Assay keeps its own.
#pragma once

#include "analysis/core/diagnostic.h"

namespace assay {

inline constexpr std::size_t kDocumentLimitBytes = std::size_t{64} << 20;

[[nodiscard]] bool isFolder(const std::filesystem::path& path);
[[nodiscard]] bool isRegularFile(const std::filesystem::path& path);
/// Absolute, with the links among its folders resolved. A link that it ends in stays.
[[nodiscard]] std::filesystem::path normalPath(const std::filesystem::path& path);

[[nodiscard]] Result<std::string> readBytes(const std::filesystem::path& path,
                                            std::size_t limitBytes = kDocumentLimitBytes);
/// As UTF-8 text. The bytes may be UTF-8, or UTF-16 or UTF-32 with a byte order mark. `path` is for messages.
[[nodiscard]] Result<std::string> decodeText(const std::filesystem::path& path, std::string_view bytes);
[[nodiscard]] Result<std::string> readTextFile(const std::filesystem::path& path);

/// Replaces the file in one step, or leaves it as it was.
[[nodiscard]] Result<> saveFile(const std::filesystem::path& path, std::string_view content);

/// The same, unless the file is there and no longer has the text `expected`.
[[nodiscard]] Result<> saveIfUnchanged(const std::filesystem::path& path, std::string_view expected,
                                       std::string_view content);
/// The same for a path that the user chose. It refuses to replace one of `captures`, by any of its names.
[[nodiscard]] Result<> saveExport(const std::filesystem::path& path, std::string_view content,
                                  const std::vector<std::filesystem::path>& captures);

[[nodiscard]] Result<> makeFolder(const std::filesystem::path& folder);

/// Makes other instances wait, for as long as it lives or its process does. It leaves nothing in the folder.
class FolderLock {
public:
    explicit FolderLock(const std::filesystem::path& folder);
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;
    ~FolderLock();

private:
    int m_descriptor;
};

/// Those of the folder with this extension in any case, by name. None if there is no such folder.
[[nodiscard]] std::vector<std::filesystem::path> filesIn(const std::filesystem::path& folder,
                                                         std::string_view extension);

/// Derived data, which can be deleted at any time.
[[nodiscard]] std::filesystem::path cacheFolder();
/// Where the user keeps files that extend Assay.
[[nodiscard]] std::filesystem::path configFolder();
/// What the user made and expects to find again, such as marks.
[[nodiscard]] std::filesystem::path dataFolder();
/// For what is kept there about the file at `path`, without an extension.
[[nodiscard]] std::string sideFileName(const std::filesystem::path& path);

} // namespace assay
