// A trace's tables in the drawer. Each is computed only while it is on screen.
#pragma once

#include "models/trace/trace_document.h"
#include "views/data_table.h"

namespace assay::trace {

class DeferredTable : public DataTable {
    Q_OBJECT

public:
    using DataTable::DataTable;

protected:
    /// Calls refresh() now if the table is on screen, and otherwise when it next is.
    void invalidate();
    virtual void refresh() = 0;
    void showEvent(QShowEvent* event) override;

private:
    bool m_isStale = true;
};

/// What ran in the selected range or slice, by name.
class SelectionPane : public DeferredTable {
    Q_OBJECT

public:
    SelectionPane(const Theme& theme, TraceDocument& document);

private:
    void refresh() override;

    TraceDocument& m_document;
    std::optional<TrackRange> m_range;
    JobSlot m_summing;
};

/// The sheet `gpu_timeline` for the current scope.
class GpuTimePane : public DeferredTable {
    Q_OBJECT

public:
    GpuTimePane(const Theme& theme, TraceDocument& document);

private:
    void refresh() override;

    TraceDocument& m_document;
};

/// The idle gaps of the current scope, longest first.
class IdleGapsPane : public DeferredTable {
    Q_OBJECT

public:
    IdleGapsPane(const Theme& theme, TraceDocument& document);

private:
    void refresh() override;

    TraceDocument& m_document;
    JobSlot m_finding;
};

} // namespace assay::trace
