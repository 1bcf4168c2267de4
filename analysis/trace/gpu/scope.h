// The part of a trace that a table is about: all of it, a range of time, or what some host slice launched.
// Zooming never changes a scope.
#pragma once

#include "analysis/core/table.h"
#include "analysis/trace/analysis.h"

namespace assay::trace {

class Scope {
public:
    /// The whole trace.
    explicit Scope(const TraceAnalysis& analysis);
    /// The GPU work that starts in `range`, whole, so that adjoining ranges add up.
    Scope(const TraceAnalysis& analysis, Interval range);
    /// For a slice on a device, what starts on that device while it lasts. For a host slice, what was launched while it
    /// lasted, wherever that ran: by its own thread, or for an annotation by its whole process, since autograd has
    /// threads of its own. An annotation also takes in the unlinked work that ran among its launches.
    Scope(const TraceAnalysis& analysis, EventId slice);

    [[nodiscard]] bool isWhole() const { return m_kind == Kind::Whole; }
    /// "ProfilerStep#3", or "1.2 ms to 5 ms", or "whole trace".
    [[nodiscard]] const std::string& label() const { return m_label; }

    [[nodiscard]] bool includes(const TraceAnalysis& analysis, std::size_t device, EventId gpuEvent) const;
    /// What a device's time is measured against; nothing if the scope leaves the device out.
    [[nodiscard]] Interval window(std::size_t device) const { return m_windows[device]; }

private:
    enum class Kind : std::uint8_t { Whole, Started, LaunchedByThread, LaunchedByProcess };

    [[nodiscard]] bool includesLaunch(const Trace& trace, EventId launch) const;

    Kind m_kind = Kind::Whole;
    Interval m_time;
    TrackId m_track = TrackId::None;
    std::vector<Interval> m_windows;
    std::string m_label = "whole trace";
};

/// The first annotation with this name, on the host if there is one there.
[[nodiscard]] Result<EventId> findAnnotation(const TraceAnalysis& analysis, std::string_view name);

/// The profiler's steps, and the host annotations that lie in no other, in time order.
[[nodiscard]] std::vector<EventId> findSteps(const TraceAnalysis& analysis);

/// The same with their durations; a row leads to its annotation.
[[nodiscard]] Table stepsTable(const AnalysisPtr& analysis);

} // namespace assay::trace
