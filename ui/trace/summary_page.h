// The page `summary`: the verdict, the key figures, what was repaired, then where the time went.
// It always covers the whole trace.
#pragma once

#include "models/trace/trace_document.h"
#include "views/theme.h"

#include <QScrollArea>

class QVBoxLayout;

namespace assay::trace {

class SummaryPage : public QScrollArea {
    Q_OBJECT

public:
    SummaryPage(const Theme& theme, TraceDocument& document);

Q_SIGNALS:
    void pageWanted(const QString& page);
    void drawerWanted(const QString& page);

private:
    void addFigures(QVBoxLayout& layout);
    void addNotices(QVBoxLayout& layout, Severity severity);
    void addCharts(QVBoxLayout& layout);

    const Theme& m_theme;
    TraceDocument& m_document;
};

} // namespace assay::trace
