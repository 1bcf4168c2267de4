// Every area's kinds of document.
#pragma once

#include "analysis/core/documents/document_kind.h"

namespace assay {

[[nodiscard]] std::span<const DocumentKind> documentKinds();
/// The first that recognises the file or folder; null if none does.
[[nodiscard]] const DocumentKind* kindOf(const std::filesystem::path& path);

} // namespace assay
