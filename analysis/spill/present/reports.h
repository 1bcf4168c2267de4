// Studies and capsules for the shared exporter, and for the editor's preview.
#pragma once

#include "analysis/core/report/report.h"
#include "analysis/spill/bundle/bundle.h"
#include "analysis/spill/capsule/capsule.h"

namespace assay::spill {

/// Markdown: the verdict, and what each sweep and pair shows.
[[nodiscard]] std::string summaryOf(const StudyAnalysis& analysis);
[[nodiscard]] Result<Report> reportOf(const AnalysisPtr& analysis, const Progress& progress = {});
/// That of its study, with what its verification found.
[[nodiscard]] Result<Report> reportOf(const VerifiedBundle& bundle, const std::filesystem::path& path,
                                      const Progress& progress);

/// A row for each item.
[[nodiscard]] Table ledgerTable(const Capsule& capsule, Ledger ledger);
/// Markdown.
[[nodiscard]] std::string summaryOf(const Capsule& capsule);
/// `previous` may be empty.
[[nodiscard]] Result<Report> capsuleReport(const std::filesystem::path& file, const std::filesystem::path& previous);

} // namespace assay::spill
