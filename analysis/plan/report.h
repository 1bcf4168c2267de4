// Plans and descriptions as `check` and the exporter take them.
#pragma once

#include "analysis/core/report/report.h"

namespace assay::plan {

/// By its name or, as that may be the fault, by its title.
[[nodiscard]] bool isPlanFile(const std::filesystem::path& file);
[[nodiscard]] bool isDescriptionFile(const std::filesystem::path& file);

/// D01 to D04, and an error for each case on a mesh of two ranks that the labels allow and simulation disproves.
[[nodiscard]] std::vector<Diagnostic> checkDescription(std::string_view text, const std::filesystem::path& file);

/// The plan, under a line that gives its state and its hash.
[[nodiscard]] Result<Report> reportOfPlan(const std::filesystem::path& file);

} // namespace assay::plan
