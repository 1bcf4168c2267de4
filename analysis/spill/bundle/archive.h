// A bundle as one .tar.zst, with its manifest first and no dates or owners.
#pragma once

#include "analysis/core/progress.h"

namespace assay::spill {

/// An archive that unpacks to more is refused.
inline constexpr std::uint64_t kMostUnpackedBytes = std::uint64_t{16} << 30;
inline constexpr std::uint64_t kMostUnpackedFiles = 200'000;

[[nodiscard]] bool isArchiveName(const std::filesystem::path& path);
[[nodiscard]] Result<> packFolder(const std::filesystem::path& folder, const std::filesystem::path& file,
                                  const Progress& progress);
/// It refuses all but plain files and folders that stay inside `folder`.
[[nodiscard]] Result<> unpackInto(const std::filesystem::path& file, const std::filesystem::path& folder,
                                  const Progress& progress);
/// Whether it has a manifest at its top, or in a folder there.
[[nodiscard]] bool holdsManifest(const std::filesystem::path& file);

} // namespace assay::spill
