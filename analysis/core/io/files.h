// Small files, read whole and saved atomically, and the folders in which Assay keeps its own.
#pragma once

#include "analysis/core/diagnostic.h"

namespace assay {

inline constexpr std::size_t kDocumentLimitBytes = std::size_t{64} << 20;

/// The file as UTF-8 text. It may be saved as UTF-8, or as UTF-16 or UTF-32 with a byte order mark.
[[nodiscard]] Result<std::string> readTextFile(const std::filesystem::path& path);

/// Replaces the file in one step, or leaves it as it was.
[[nodiscard]] Result<> saveFile(const std::filesystem::path& path, std::string_view content);

/// The same for a path that the user chose. It refuses to replace one of `captures`, by any of its names.
[[nodiscard]] Result<> saveExport(const std::filesystem::path& path, std::string_view content,
                                  const std::vector<std::filesystem::path>& captures);

/// Derived data, which can be deleted at any time.
[[nodiscard]] std::filesystem::path cacheFolder();
/// What the user made and expects to find again, such as marks.
[[nodiscard]] std::filesystem::path dataFolder();

} // namespace assay
