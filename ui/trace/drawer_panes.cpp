#include "ui/trace/drawer_panes.h"

#include "analysis/trace/gpu/gpu_timeline.h"
#include "models/qt_text.h"

namespace assay::trace {

void DeferredTable::invalidate()
{
    m_isStale = !isVisible();
    if (!m_isStale) {
        refresh();
    }
}

void DeferredTable::showEvent(QShowEvent* /*event*/)
{
    if (std::exchange(m_isStale, false)) {
        refresh();
    }
}

SelectionPane::SelectionPane(const Theme& theme, TraceDocument& document)
    : DeferredTable(theme, document.jobs(), "Selection")
    , m_document(document)
{
    Selection& selection = document.selection();
    leadTo(selection);
    connect(&selection, &Selection::rangeChanged, this, [this, &selection] {
        m_range = selection.range();
        invalidate();
    });
    connect(&selection, &Selection::cleared, this, [this] {
        m_range.reset();
        invalidate();
    });
    connect(&selection, &Selection::picked, this, [this](SliceId slice) {
        const Slices& events = m_document.analysis()->trace->events;
        const bool isDrawn = events.track[slice] != TrackId::None;
        m_range = isDrawn ? std::optional<TrackRange>({events.span(slice), {events.track[slice]}}) : std::nullopt;
        invalidate();
    });
}

void SelectionPane::refresh()
{
    if (!m_range) {
        m_summing.abandon();
        setTable({}, {}, "Drag across the timeline to see what ran there, by name.");
        return;
    }
    const QString caption =
        toQt(formatExact(m_range->time.length()) + " on " + countOf(m_range->tracks.size(), "track") +
             " · slices count with their part inside the range");
    const auto summarize = [tracks = m_document.analysis()->tracks, range = *m_range](const Progress& progress) {
        return summarizeRange(tracks, range, progress);
    };
    m_document.jobs().run(m_summing, "Summing the range", summarize, [this, caption](const Result<Table>& table) {
        setTable(table.value_or(Table()), caption,
                 table ? "No slices lie in this range." : toQt(table.error().message));
    });
}

GpuTimePane::GpuTimePane(const Theme& theme, TraceDocument& document)
    : DeferredTable(theme, document.jobs(), "GPU timeline")
    , m_document(document)
{
    connect(&document, &TraceDocument::scopeChanged, this, &GpuTimePane::invalidate);
}

void GpuTimePane::refresh()
{
    const Scope& scope = m_document.scope();
    setTable(gpuTimelineTable(m_document.analysis(), scope), toShown(scope.label(), 200), "There is no GPU work here.");
}

IdleGapsPane::IdleGapsPane(const Theme& theme, TraceDocument& document)
    : DeferredTable(theme, document.jobs(), "Idle gaps")
    , m_document(document)
{
    connect(&document, &TraceDocument::scopeChanged, this, &IdleGapsPane::invalidate);
    leadTo(document.selection());
}

void IdleGapsPane::refresh()
{
    const auto find = [analysis = m_document.analysis(), scope = m_document.scope()](const Progress&) {
        return Result<IdleGaps>(findIdleGaps(analysis, scope));
    };
    m_document.jobs().run(m_finding, "Finding idle gaps", find, [this](const Result<IdleGaps>& gaps) {
        if (!gaps) {
            setTable({}, {}, toQt(gaps.error().message));
        } else if (m_document.analysis()->devices.empty()) {
            setTable({}, {}, "This trace has no GPU work.");
        } else {
            setTable(gaps->table, toShown(describe(*gaps) + " · " + m_document.scope().label(), 200),
                     "There is no gap between the GPU work here.");
        }
    });
}

} // namespace assay::trace
