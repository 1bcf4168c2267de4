// The page `summary`: the verdict on a study, what can be done next, and its files with their standing.
#pragma once

#include "ui/ppu/study_host.h"
#include "views/summary_view.h"

namespace assay::ppu {

void fillSummary(SummaryView& page, const StudyHost& host, const StudyPtr& study);

} // namespace assay::ppu
