// A set of kernels as people read it. The tables keep their sets alive.
#pragma once

#include "analysis/core/details.h"
#include "analysis/core/report/report.h"
#include "analysis/core/verdict.h"
#include "analysis/spill/kernels/kernel_set.h"

namespace assay::spill {

[[nodiscard]] Verdict verdictOf(const KernelSet& set);
/// A row for each kernel.
[[nodiscard]] Table kernelTable(const KernelSetPtr& set);
/// A row for each launch, with every key.
[[nodiscard]] Table launchTable(const KernelSetPtr& set);
/// The metrics of a launch of one kernel.
[[nodiscard]] Table metricTable(const KernelSetPtr& set, std::size_t kernel, std::size_t launch);
/// Over all launches, the metrics whose name or section contains `pattern`, in any case.
[[nodiscard]] Table findMetrics(const KernelSetPtr& set, std::string_view pattern);
[[nodiscard]] Table changeTable(const KernelSetPtr& before, const KernelSetPtr& after);
/// Local loads and stores by source line, for the kernels that have line information.
[[nodiscard]] Table sourceLineTable(const KernelSetPtr& set);

/// The figures of one kernel, each under the file that it comes from.
[[nodiscard]] std::vector<DetailSection> sectionsOf(const Evidence& evidence, const Measures& measures);
[[nodiscard]] Details detailsOf(const Kernel& kernel);
/// "3 loads (12 B), 1 store (4 B)".
[[nodiscard]] std::string describe(const LocalAccesses& accesses);

/// `baseline` may be null.
[[nodiscard]] Result<Report> reportOf(const KernelSetPtr& set, const KernelSetPtr& baseline, const Progress& progress);

} // namespace assay::spill
