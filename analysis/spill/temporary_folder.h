// A new, empty folder that is removed with all it holds, unless it has been moved.
#pragma once

#include "analysis/core/diagnostic.h"

#include <memory>

namespace assay::spill {

using TemporaryFolder = std::shared_ptr<const std::filesystem::path>;

/// In the system's temporary folder if `parent` is empty.
[[nodiscard]] Result<TemporaryFolder> makeTemporaryFolder(const std::filesystem::path& parent = {});

} // namespace assay::spill
