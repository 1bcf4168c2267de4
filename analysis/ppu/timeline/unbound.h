// A Perfetto file or a canonical file with no receipt. It can be looked at, and nothing vouches for it.
#pragma once

#include "analysis/core/progress.h"
#include "analysis/ppu/timeline/timeline.h"

namespace assay::ppu {

/// Times come from each event's own nanoseconds, never from where Perfetto would draw it. It may be compressed.
[[nodiscard]] Timeline readUnboundTimeline(const std::filesystem::path& file, const Progress& progress);

/// The content of a file that may be compressed, up to a limit.
[[nodiscard]] Result<std::string> inflatedStartOf(const std::filesystem::path& file, std::size_t mostBytes,
                                                  const Progress& progress = {});

} // namespace assay::ppu
