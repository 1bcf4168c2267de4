// A whole study: its verdict, its results, what binds what, and its report.
#pragma once

#include "analysis/core/details.h"
#include "analysis/core/graph.h"
#include "analysis/core/report/report.h"
#include "analysis/ppu/present/presentation.h"

namespace assay::ppu {

using StudyPtr = std::shared_ptr<const Study>;

[[nodiscard]] Verdict verdictOf(const Study& study);
/// A row for each of its `files`.
[[nodiscard]] Table resultTable(const StudyPtr& study);

/// A node's id is the path of its file. Unless `showsEveryFile`, those that are unchanged and bind nothing are left
/// out.
[[nodiscard]] Graph evidenceGraph(const Study& study, bool showsEveryFile);
[[nodiscard]] Details detailsOf(const Study& study, const std::filesystem::path& file);

[[nodiscard]] Report reportOf(const Study& study);

} // namespace assay::ppu
