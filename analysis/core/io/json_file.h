// The small JSON documents that Assay stores. Each carries a format version.
#pragma once

#include "analysis/core/diagnostic.h"

#include <nlohmann/json_fwd.hpp>

#include <functional>

namespace assay {

/// Parses the file and hands its top-level object to `read`, which may use nlohmann's throwing accessors: a missing
/// key or a wrong type becomes an error. So does a "format" above `newestFormat`.
[[nodiscard]] Result<> readVersionedJson(const std::filesystem::path& path, int newestFormat,
                                         const std::function<void(const nlohmann::json&)>& read);

} // namespace assay
