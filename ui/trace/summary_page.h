// The page `summary`: the verdict, the key figures, what was repaired, then where the time went.
// It always covers the whole trace.
#pragma once

#include "models/trace/trace_document.h"
#include "views/summary_view.h"

namespace assay::trace {

class SummaryPage : public SummaryView {
    Q_OBJECT

public:
    SummaryPage(const Theme& theme, TraceDocument& document);

Q_SIGNALS:
    void pageWanted(const QString& page);

private:
    void addFigures();
    void addCharts(const Theme& theme);

    TraceDocument& m_document;
};

} // namespace assay::trace
