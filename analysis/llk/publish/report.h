// The six-part report of a run, and all that is wrong with it.
#pragma once

#include "analysis/core/report/report.h"
#include "analysis/llk/publish/worklist.h"

namespace assay::llk {

/// The violations, stale citations, missing inputs, rules that were not checked, and the audit's caveats.
[[nodiscard]] std::vector<Diagnostic> problemsOf(const Run& run);

[[nodiscard]] Result<Report> reportOf(const RunState& state, const Progress& progress = {});

/// The files that it rests on.
[[nodiscard]] std::vector<std::filesystem::path> evidenceOf(const Run& run);

} // namespace assay::llk
