// A run as tables and sentences, for the window, the terminal and the report alike.
#pragma once

#include "analysis/core/table.h"
#include "analysis/core/verdict.h"
#include "analysis/llk/audit/compare.h"
#include "analysis/llk/publish/worklist.h"
#include "analysis/llk/review/drift.h"

namespace assay::llk {

using Headline = assay::Verdict;

/// What is left to do, and what was found.
struct Tally {
    std::uint64_t candidates = 0;
    std::uint64_t unreviewed = 0;
    std::uint64_t carried = 0;
    std::uint64_t races = 0;   ///< entries of effective rank 3
    std::uint64_t flagged = 0; ///< and of rank 1 or 2
    std::uint64_t seams = 0;
    std::uint64_t openSeams = 0;
    std::uint64_t annotations = 0;
    std::uint64_t unconfirmed = 0;
    std::uint64_t openBounds = 0;
    std::uint64_t files = 0;
    std::uint64_t unopenedFiles = 0;
};

[[nodiscard]] Tally tallyOf(const RunState& state);
/// It starts with DEGRADED if the audit is, and never says that anything is clean.
[[nodiscard]] Headline headlineOf(const RunState& state);
/// "3 candidates without a verdict, …", each part even if it is 0.
[[nodiscard]] std::string residueOf(const Tally& tally);
/// A sentence for each group of classes that lacks an authority.
[[nodiscard]] Texts limitsOf(Arch arch, std::span<const SourceStatus> sources, const Registry& registry);
/// What the reviewer loses without it.
[[nodiscard]] std::string boundedBy(const std::string& source, Arch arch, const Registry& registry);

/// The candidates of each checker, by hint.
[[nodiscard]] Table hintTable(const Audit& audit);
/// A row for each class, in their order.
[[nodiscard]] Table classTable(const RunState& state);
/// These have a row for each of the state's items, seams, annotations and second checks, in their order.
[[nodiscard]] Table workTable(const RunState& state);
[[nodiscard]] Table seamTable(const RunState& state);
[[nodiscard]] Table annotationTable(const RunState& state);
[[nodiscard]] Table secondCheckTable(const RunState& state);
/// And these for each of the review's.
[[nodiscard]] Table sourceTable(const RunState& state);
[[nodiscard]] Table boundTable(const RunState& state);
[[nodiscard]] Table ledgerTable(const RunState& state);
[[nodiscard]] Table reconcileTable(const RunState& state, std::span<const ReconcileRow> rows);
/// Live entries by class and their own verdict.
[[nodiscard]] Table totalsTable(const RunState& state);

[[nodiscard]] Table driftTable(std::vector<Drift> drift);
[[nodiscard]] Table changeTable(std::span<const Change> changes);

/// The candidates of one function in each run, side by side: like ones share a row.
[[nodiscard]] Table acrossTable(std::span<const RunState* const> runs, std::string_view function);
/// Each function that has candidates, with their number in each run.
[[nodiscard]] Table functionTable(std::span<const RunState* const> runs);

} // namespace assay::llk
