// An open trace: its analysis, what is selected in it, and the results that follow from that, computed in the
// background.
#pragma once

#include "analysis/core/details.h"
#include "analysis/trace/gpu/idle_gaps.h"
#include "analysis/trace/gpu/kernel_summary.h"
#include "analysis/trace/open_trace.h"
#include "models/slice_search.h"
#include "models/view_state_keeper.h"

namespace assay::trace {

/// All that the first frame needs.
struct LoadedTrace {
    OpenedTrace opened;
    KernelGroupsPtr groups;
    KernelSummary kernels; ///< of the whole trace
    Table steps;
};

/// Runs on another thread.
[[nodiscard]] Result<LoadedTrace> loadTrace(const std::filesystem::path& path, bool usesCache,
                                            const Progress& progress);

class TraceDocument : public QObject {
    Q_OBJECT

public:
    /// `remembersView` says whether zoom, pins and marks are restored and saved.
    TraceDocument(JobRunner& jobs, LoadedTrace loaded, bool remembersView);

    [[nodiscard]] JobRunner& jobs() const { return m_jobs; }
    [[nodiscard]] const LoadedTrace& loaded() const { return m_loaded; }
    [[nodiscard]] const AnalysisPtr& analysis() const { return m_loaded.opened.analysis; }
    [[nodiscard]] const std::vector<Diagnostic>& problems() const { return m_problems; }

    [[nodiscard]] History& history() { return m_history; }
    [[nodiscard]] Selection& selection() { return m_selection; }
    [[nodiscard]] TimelineState& timeline() { return m_timeline; }
    [[nodiscard]] SliceSearch& search() { return m_search; }

    /// Of the selected event, or else of the trace.
    [[nodiscard]] const Details& details() const { return m_details; }

    /// Selecting a range or picking an annotation sets the scope, and it stays while one looks at what is in it.
    [[nodiscard]] const Scope& scope() const { return m_scoped.scope; }
    [[nodiscard]] const KernelSummary& kernels() const { return m_scoped.kernels; }
    void scopeTo(EventId slice);
    void clearScope();

Q_SIGNALS:
    void problemsChanged();
    void detailsChanged();
    void scopeChanged();
    void annotationPicked();

private:
    /// What a scope is made from: nothing, a range or a slice.
    using Subject = std::variant<std::monostate, Interval, EventId>;

    struct Scoped {
        Scope scope;
        KernelSummary kernels;
    };

    [[nodiscard]] ViewState restoreView();
    void reportUnsavedView(const Diagnostic& problem);
    void inspectSelection();
    void setSubject(const Subject& subject);

    JobRunner& m_jobs;
    LoadedTrace m_loaded;
    std::vector<Diagnostic> m_problems;
    std::optional<std::filesystem::path> m_viewFile; ///< nothing if the view is not remembered
    History m_history;
    Selection m_selection;
    TimelineState m_timeline;
    SliceSearch m_search;
    std::optional<ViewStateKeeper> m_keeper;
    Details m_details;
    Subject m_subject;
    Scoped m_scoped;
    JobSlot m_inspecting;
    JobSlot m_scoping;
    JobSlot m_caching;
};

} // namespace assay::trace
