// Rules P01 to P19 and the warnings W01 to W03, for a plan that Assay drafted or that a person wrote.
#pragma once

#include "analysis/core/diagnostic.h"

namespace assay::plan {

inline constexpr std::string_view kOpenItemRule = "W01";

/// In the order of their lines. `file` gives its name for P01, and is not read.
[[nodiscard]] std::vector<Diagnostic> checkPlan(std::string_view text, const std::filesystem::path& file);

} // namespace assay::plan
