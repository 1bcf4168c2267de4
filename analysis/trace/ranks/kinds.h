// A folder of ranks for `check` and `export`, and its report.
#pragma once

#include "analysis/core/documents/document_kind.h"

namespace assay::trace::ranks {

struct Study;

/// It hashes every trace, and fails if one has changed since it was read.
[[nodiscard]] Result<Report> reportOf(const Study& study, const std::filesystem::path& folder,
                                      const Progress& progress = {});

[[nodiscard]] std::vector<DocumentKind> kinds();

} // namespace assay::trace::ranks
