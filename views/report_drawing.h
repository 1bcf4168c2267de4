// The parts of exporting a report that need Qt's GUI. They use the light theme, whatever the window's.
#pragma once

#include "analysis/core/report/export.h"
#include "views/theme.h"

namespace assay {

/// With pictures and a PDF printer. Call it on the UI thread, and what it returns on any.
[[nodiscard]] std::function<ExportOptions()> drawnOptions(const Report& report, bool isDraft);

/// For SafeMarkdown's HTML in a QTextDocument.
[[nodiscard]] QString richTextStyle(const Colours& colours);

} // namespace assay
