// Finds the annotations that mark a program's steps, and those that a user names.
#pragma once

#include "analysis/core/table.h"
#include "analysis/trace/gpu/scope.h"

namespace assay::trace {

/// The first annotation with this name, on the host if there is one there.
[[nodiscard]] Result<EventId> findAnnotation(const TraceAnalysis& analysis, std::string_view name);

/// In time order: the iterations of an inference server; failing those the profiler's steps; failing those the host
/// annotations that lie in no other.
[[nodiscard]] std::vector<EventId> findSteps(const TraceAnalysis& analysis);
[[nodiscard]] std::vector<EventId> findSteps(const TraceAnalysis& analysis, Phase phase);

/// All three kinds, with their durations; a row leads to its annotation.
[[nodiscard]] Table outlineTable(const AnalysisPtr& analysis);

/// What has this Scope::label, or the whole trace if that is empty. Nothing unless there is exactly one.
[[nodiscard]] std::optional<ScopeSubject> subjectLabelled(const TraceAnalysis& analysis, const std::string& label);

/// The same part of another trace: the same offsets from its start, the same phase, the slice of the same name that
/// has as many of that name before it, or else the step of the same number.
[[nodiscard]] Result<ScopeSubject> counterpartOf(const ScopeSubject& subject, const TraceAnalysis& own,
                                                 const TraceAnalysis& other);

} // namespace assay::trace
