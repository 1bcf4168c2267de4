#pragma once

#include <filesystem>
#include <string>

namespace assay {

/// A file: URI, or a relative reference for a relative path.
[[nodiscard]] std::string uriOf(const std::filesystem::path& path);

} // namespace assay
