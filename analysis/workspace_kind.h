// A workspace as one document: it is checked, and reported, part by part, whichever areas those are of.
#pragma once

#include "analysis/core/documents/document_kind.h"

namespace assay {

/// A report folder is not of this kind, although it has an assay.json.
[[nodiscard]] DocumentKind workspaceKind();

} // namespace assay
