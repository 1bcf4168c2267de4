// A study's results as charts. They show admitted variants only.
#pragma once

#include "analysis/spill/study/analysis.h"

namespace assay::spill {

struct StudyFigure {
    std::string name; ///< of its file
    Figure figure;
    std::vector<VariantId> variants; ///< those that it shows; for bars, one to a category
};

/// Registers, spills, occupancy and time against the knob. A point's id is its variant.
[[nodiscard]] std::array<StudyFigure, 4> sweepFigures(const StudyAnalysis& analysis, std::size_t sweep);
/// A point's id is its pair.
[[nodiscard]] StudyFigure forestFigure(const StudyAnalysis& analysis);
/// What share of each variant's local traffic is spilling: by counters, and in the code. Only those that have any.
[[nodiscard]] std::vector<StudyFigure> localFigures(const StudyAnalysis& analysis);
/// All that have something to show.
[[nodiscard]] std::vector<StudyFigure> figuresOf(const StudyAnalysis& analysis);

[[nodiscard]] bool showsAnything(const Figure& figure);

} // namespace assay::spill
