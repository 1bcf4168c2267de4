// A Presentation as a page that scrolls.
#pragma once

#include "ui/ppu/study_host.h"
#include "views/summary_view.h"

namespace assay::ppu {

/// Its cards lead to the evidence of `file`. `centrepiece`, if given, follows them.
[[nodiscard]] SummaryView* makePresentationView(const StudyHost& host, const Presentation& shown, const Examined& file,
                                                QWidget* centrepiece = nullptr);

/// A card that is as tall as the table's rows, up to a limit.
[[nodiscard]] QWidget* makeExhibit(const StudyHost& host, const Exhibit& exhibit, const QString& caption);

} // namespace assay::ppu
