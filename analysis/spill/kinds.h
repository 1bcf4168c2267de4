// The files and folders of this area that `check` and `export` take.
#pragma once

#include "analysis/core/documents/document_kind.h"

namespace assay::spill {

[[nodiscard]] std::vector<DocumentKind> kinds();

} // namespace assay::spill
