// A study's results in words, the same in the window, on the command line and in reports.
#pragma once

#include "analysis/core/details.h"
#include "analysis/core/verdict.h"
#include "analysis/spill/study/analysis.h"

namespace assay::spill {

inline constexpr std::string_view kIntervalCaveat = "Intervals cover noise within a run, not between sessions.";

[[nodiscard]] Verdict verdictOf(const StudyAnalysis& analysis);
[[nodiscard]] Verdict verdictOnAdmission(const StudyAnalysis& analysis);
[[nodiscard]] Verdict verdictOn(const StudyAnalysis& analysis, std::size_t sweep);
/// Of the pairs together, with K007 for each backend.
[[nodiscard]] Verdict verdictOnPairs(const StudyAnalysis& analysis);
[[nodiscard]] Verdict verdictOnLocalUse(const StudyAnalysis& analysis);
[[nodiscard]] Verdict verdictOnCapability(const StudyAnalysis& analysis);
[[nodiscard]] Verdict verdictOnMotifs(const StudyAnalysis& analysis);
[[nodiscard]] std::string describePair(const StudyAnalysis& analysis, std::size_t pair);
/// Such as "onset, fastest"; empty for most points.
[[nodiscard]] std::string noteOn(const SweepResult& sweep, std::size_t point);
/// "acc=64 unroll=2".
[[nodiscard]] std::string describe(const Settings& settings);

/// Admitted variants, those that spill, good timings, and hypotheses.
[[nodiscard]] std::array<KeyFigure, 4> keyFiguresOf(const StudyAnalysis& analysis);
[[nodiscard]] Details detailsOf(const StudyAnalysis& analysis, VariantId id);

} // namespace assay::spill
