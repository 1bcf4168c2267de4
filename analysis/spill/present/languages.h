// How the editor checks and previews a study and a capsule.
#pragma once

#include "analysis/core/documents/language.h"

namespace assay::spill {

/// It reads the study's files for each text once, so make another when they change.
[[nodiscard]] Language studyLanguage(const std::filesystem::path& file);
/// `previous` may be empty.
[[nodiscard]] Language capsuleLanguage(const std::filesystem::path& file, const std::filesystem::path& previous);

} // namespace assay::spill
