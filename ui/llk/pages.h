// The pages of a run. Each follows the document for itself, and only while it is on screen.
#pragma once

#include "ui/llk/parts.h"

namespace assay::llk {

[[nodiscard]] QWidget* makePreflightPage(const PageContext& context);
[[nodiscard]] QWidget* makeOverviewPage(const PageContext& context, DocumentView& view);
[[nodiscard]] QWidget* makeWorklistPage(const PageContext& context);
[[nodiscard]] QWidget* makeGraphPage(const PageContext& context);
[[nodiscard]] QWidget* makeConfirmationsPage(const PageContext& context);
[[nodiscard]] QWidget* makeCoveragePage(const PageContext& context);
[[nodiscard]] QWidget* makeComparePage(const PageContext& context);

} // namespace assay::llk
