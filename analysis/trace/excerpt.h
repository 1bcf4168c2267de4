// A part of a trace as a trace of its own, in Chrome's JSON, which Perfetto and Assay both open.
#pragma once

#include "analysis/trace/gpu/scope.h"

namespace assay::trace {

/// The slices that touch `range`, whole and with their arguments; the launches of its GPU work, with the operators
/// around those; its instants and counters; and the names of threads and devices. Times stay as they are.
[[nodiscard]] std::string excerptOf(const TraceAnalysis& analysis, Interval range);

/// The time that a scope covers, on the host and on the devices.
[[nodiscard]] Interval timeOf(const TraceAnalysis& analysis, const Scope& scope);

} // namespace assay::trace
