// A cluster at a glance: the straggler, each rank's time, and the bandwidth of its collectives.
#pragma once

#include "models/trace/ranks_document.h"
#include "views/summary_view.h"

namespace assay::trace::ranks {

class RanksPage : public SummaryView {
    Q_OBJECT

public:
    RanksPage(const Theme& theme, RanksDocument& document);

Q_SIGNALS:
    void sheetWanted(const QString& name);

private:
    void addFigures();
    void addHeatMap();
    void addLateness();
    void addCharts();

    const Theme& m_theme;
    RanksDocument& m_document;
};

} // namespace assay::trace::ranks
