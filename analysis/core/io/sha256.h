// The hash that identifies a capture wherever it is kept.
#pragma once

#include "analysis/core/progress.h"

namespace assay {

/// Lower-case hexadecimal.
[[nodiscard]] Result<std::string> sha256OfFile(const std::filesystem::path& path, const Progress& progress = {});

} // namespace assay
