// The report of a study as JSON. It holds nothing of the machine or the day, so equal input gives equal bytes.
#pragma once

#include "analysis/spill/study/analysis.h"

namespace assay::spill {

inline constexpr std::string_view kReportSchema = "assay.spill-report/1";
/// Keys that end so hold prose, which a later release may word differently.
inline constexpr std::string_view kProseSuffix = "reason";

[[nodiscard]] Json toJson(const StudyAnalysis& analysis);

} // namespace assay::spill
