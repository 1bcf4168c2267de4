// The layouts that TraceLens gives the sheets of rocprofv3's JSON, which knows kernels by their names alone.
#pragma once

#include "analysis/core/table.h"
#include "analysis/trace/gpu/scope.h"

namespace assay::trace {

/// `gpu_timeline`, against the profiler's whole session.
[[nodiscard]] Table rocprofTimeline(const AnalysisPtr& analysis, const Scope& scope);
/// `kernel_summary`.
[[nodiscard]] Table kernelsByName(const AnalysisPtr& analysis, const Scope& scope);
/// `kernel_summary_by_category`: what the names suggest.
[[nodiscard]] Table kernelsByCategory(const AnalysisPtr& analysis, const Scope& scope);
/// `short_kernels_summary`.
[[nodiscard]] Table shortKernelsByName(const AnalysisPtr& analysis, const Scope& scope, Nanoseconds shorterThanNs);

} // namespace assay::trace
