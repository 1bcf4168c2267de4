// The files of a study or a bundle, which must stay inside its folder.
#pragma once

#include "analysis/core/diagnostic.h"

namespace assay::spill {

/// False if `relative` is absolute or, with its links resolved, leads out of `folder`. It need not exist.
[[nodiscard]] bool staysInside(const std::filesystem::path& folder, const std::filesystem::path& relative);
[[nodiscard]] bool isNewOrEmpty(const std::filesystem::path& folder);
/// All that is not a folder, from `folder` and in order. Links are listed and not followed.
[[nodiscard]] std::vector<std::filesystem::path> filesBelow(const std::filesystem::path& folder);
/// Makes the folders that `to` needs. It replaces nothing.
[[nodiscard]] Result<> copyFile(const std::filesystem::path& from, const std::filesystem::path& to);
/// Makes the folders that `path` needs.
[[nodiscard]] Result<> saveWithFolders(const std::filesystem::path& path, std::string_view content);

} // namespace assay::spill
