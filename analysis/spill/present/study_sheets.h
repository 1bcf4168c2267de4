// A study's results as tables, which keep the analysis alive. Rows are in the order of the study's own lists.
#pragma once

#include "analysis/core/graph.h"
#include "analysis/core/matrix.h"
#include "analysis/spill/study/analysis.h"

namespace assay::spill {

[[nodiscard]] Table variantTable(const AnalysisPtr& analysis);
[[nodiscard]] Table sweepTable(const AnalysisPtr& analysis);
/// A row for each point of one sweep, or of all of them.
[[nodiscard]] Table pointTable(const AnalysisPtr& analysis, std::optional<std::size_t> sweep = {});
[[nodiscard]] Table pairTable(const AnalysisPtr& analysis);
[[nodiscard]] Table localTable(const AnalysisPtr& analysis);
[[nodiscard]] Table capabilityTable(const AnalysisPtr& analysis);
[[nodiscard]] Table hardwareTable(const AnalysisPtr& analysis);
[[nodiscard]] Table motifTable(const AnalysisPtr& analysis);
[[nodiscard]] Table hypothesisTable(const AnalysisPtr& analysis);

struct StudySheet {
    std::string name; ///< of its file
    std::string title;
    Table table;
    std::vector<VariantId> variants; ///< whose files it rests on
};

/// Those that have rows, and the variants' in any case.
[[nodiscard]] std::vector<StudySheet> sheetsOf(const AnalysisPtr& analysis);

/// A row for each key, and a column for each set-up.
[[nodiscard]] Matrix capabilityMatrix(const AnalysisPtr& analysis);
/// From sweeps through motifs to operators. A node's id is "sweep", "motif" or "variant", a space, and its index.
[[nodiscard]] Graph motifGraph(const StudyAnalysis& analysis);

} // namespace assay::spill
