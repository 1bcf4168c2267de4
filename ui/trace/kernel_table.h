// The kernels of the current scope. Its current row follows the selection.
#pragma once

#include "models/trace/trace_document.h"
#include "views/data_table.h"

namespace assay::trace {

class KernelTable : public DataTable {
    Q_OBJECT

public:
    KernelTable(const Theme& theme, TraceDocument& document, const QString& name);

private:
    void showScope();
    void followSelection();

    TraceDocument& m_document;
};

/// The row of the selected kernel in the document's kernels.
[[nodiscard]] std::optional<std::size_t> selectedKernelRow(TraceDocument& document);

} // namespace assay::trace
