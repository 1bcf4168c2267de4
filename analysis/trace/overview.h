// A trace at a glance, in the words and figures that the window and the CLI both show.
#pragma once

#include "analysis/core/details.h"
#include "analysis/core/verdict.h"
#include "analysis/trace/gpu/kernel_summary.h"

namespace assay::trace {

struct BreakdownPart {
    std::string_view name;
    Series colour;
    Nanoseconds Breakdown::* timeNs;
};

/// They add up to the window.
inline constexpr auto kBreakdownParts = std::to_array<BreakdownPart>({
    {"Computation", Series::Compute, &Breakdown::computationNs},
    {"Exposed communication", Series::Communication, &Breakdown::exposedCommNs},
    {"Exposed copies", Series::Memory, &Breakdown::exposedMemcpyNs},
    {"Idle time", Series::Idle, &Breakdown::idleNs},
});

/// Where the GPU's time went.
[[nodiscard]] Verdict verdictOf(const TraceAnalysis& analysis);

struct KeyFigures {
    KeyFigure events;
    KeyFigure kernels;
    KeyFigure busy;
    KeyFigure idle;
    std::optional<KeyFigure> memory; ///< the highest on any GPU, if allocations were recorded
};

[[nodiscard]] KeyFigures keyFiguresOf(const TraceAnalysis& analysis);

/// A bar for each device, in percent of its window.
[[nodiscard]] Figure breakdownFigure(const TraceAnalysis& analysis);

/// A bar for each of the first `count` rows.
[[nodiscard]] Figure topKernelsFigure(const KernelGroups& groups, const KernelSummary& summary, std::size_t count);

/// The file, its devices and all of its top-level keys.
[[nodiscard]] Details describeTrace(const TraceAnalysis& analysis);

} // namespace assay::trace
