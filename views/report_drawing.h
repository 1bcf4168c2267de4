// The parts of exporting a report that need Qt's GUI. They use the light theme, whatever the window's.
#pragma once

#include "analysis/core/report/export.h"
#include "views/theme.h"

namespace assay {

/// With pictures and a PDF printer. On the UI thread; the options then serve on any.
[[nodiscard]] ExportOptions drawnOptions(const Report& report, bool isDraft);

/// For SafeMarkdown's HTML in a QTextDocument.
[[nodiscard]] QString richTextStyle(const Colours& colours);

} // namespace assay
