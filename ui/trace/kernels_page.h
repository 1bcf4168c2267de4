// The page `kernels`: the kernel table, and below it the durations and calls of the selected row, or of the first.
#pragma once

#include "models/trace/trace_document.h"
#include "views/figure_view.h"

#include <QSplitter>

namespace assay::trace {

class KernelsPage : public QSplitter {
    Q_OBJECT

public:
    KernelsPage(const Theme& theme, TraceDocument& document);

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// Put off while the page is hidden.
    void refreshCalls();

    TraceDocument& m_document;
    QSplitter* m_lower;
    FigureView* m_histogram;
    DataTable* m_calls;
    KernelGroupId m_listed = KernelGroupId::None;
    JobSlot m_listing;
};

} // namespace assay::trace
