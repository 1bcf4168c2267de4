// The pages of a study that scroll. Each is filled afresh from an analysis when it is next shown.
#pragma once

#include "analysis/spill/study/analysis.h"
#include "ui/spill/parts.h"
#include "views/summary_view.h"

namespace assay::spill {

struct PageContext {
    const Services& services;
    AnalysisPtr analysis;
    std::function<void(VariantId)> showVariant;
    std::function<void(const QString& page)> showPage;
    std::function<void(std::size_t sweep)> showSweep;
};

/// `problems` are the study's, with any of its bundle.
void fillSummary(SummaryView& page, const PageContext& context, std::span<const Diagnostic> problems);
void fillSweep(SummaryView& page, const PageContext& context, std::size_t sweep);
void fillPairs(SummaryView& page, const PageContext& context);
void fillLocalMemory(SummaryView& page, const PageContext& context);
void fillHardware(SummaryView& page, const PageContext& context);
void fillMotifs(SummaryView& page, const PageContext& context);

} // namespace assay::spill
