#include "analysis/trace/gpu/gpu_timeline.h"

namespace assay::trace {

namespace {

struct Row {
    std::string_view type;
    Nanoseconds timeNs;
    Cell percent;
    StringId device;
    StringId stream;
};

class RowWriter {
public:
    RowWriter(const Scope& scope, const GpuTimelineOptions& options)
        : m_scope(scope)
        , m_options(options)
    {
    }

    void addTimeline(const Activity& activity, const Windows& windows, std::size_t deviceIndex, StringId device,
                     StringId stream)
    {
        Interval window = m_options.spansAllEvents ? windows.all : windows.linked;
        window = m_scope.isWhole() ? window : m_scope.window(deviceIndex);
        if (window.isNothing()) {
            return;
        }
        const Breakdown time = breakdownOf(activity, window);
        const auto add = [&](std::string_view type, Nanoseconds timeNs) {
            rows.push_back({type, timeNs, percentOrBlank(timeNs, time.totalNs), device, stream});
        };
        add("computation_time", time.computationNs);
        add("exposed_comm_time", time.exposedCommNs);
        add("exposed_memcpy_time", time.exposedMemcpyNs);
        add("busy_time", time.busyNs);
        if (m_options.microIdleNs) {
            Nanoseconds microNs = 0;
            for (const Interval gap : activity.busy->gaps(window)) {
                microNs += gap.length() < m_options.microIdleNs ? gap.length() : 0;
            }
            add("micro_idle_time", microNs);
            add("macro_idle_time", time.idleNs - microNs);
        } else {
            add("idle_time", time.idleNs);
        }
        add("total_time", time.totalNs);
        add("total_comm_time", time.totalCommNs);
        add("total_memcpy_time", time.totalMemcpyNs);
        if (m_scope.isWhole() && time.outsideWindowNs > 0) {
            rows.push_back({"outside_window_time", time.outsideWindowNs, Cell(), device, stream});
        }
    }

    std::vector<Row> rows;

private:
    const Scope& m_scope;
    const GpuTimelineOptions& m_options;
};

} // namespace

Table gpuTimelineTable(const AnalysisPtr& analysis, const Scope& scope, const GpuTimelineOptions& options)
{
    const Trace& trace = *analysis->trace;
    RowWriter writer(scope, options);
    for (std::size_t index = 0; index < analysis->devices.size(); ++index) {
        const Device& device = analysis->devices[index];
        if (!options.perStream) {
            writer.addTimeline(device.activity, device.windows, index, device.pid, StringId::None);
            continue;
        }
        std::map<TrackId, std::vector<EventId>> byStream;
        for (const EventId event : device.events) {
            byStream[trace.events.track[event]].push_back(event);
        }
        for (const TrackId stream : device.streams) {
            const std::vector<EventId>& events = byStream[stream];
            writer.addTimeline(measureActivity(trace, analysis->traits, events),
                               windowsOf(trace, analysis->tree, events), index, device.pid, trace.tracks[stream].label);
        }
    }

    TableBuilder table(std::move(writer.rows));
    table.add({.name = "type", .label = "Kind of time", .isTitle = true}, &Row::type);
    table.add({.name = "time ms", .label = "Time", .unit = Unit::Milliseconds, .isCost = true}, &Row::timeNs);
    table.add({.name = "percent", .label = "Share", .unit = Unit::Percent, .blankMeans = "Not a part of the window"},
              &Row::percent);
    if (analysis->devices.size() > 1 || options.perStream) {
        table.add({.name = "device", .label = "Device"},
                  [analysis](const Row& row) { return analysis->trace->text(row.device); });
    }
    if (options.perStream) {
        table.add({.name = "stream", .label = "Stream"},
                  [analysis](const Row& row) { return analysis->trace->text(row.stream); });
    }
    return table.finish();
}

} // namespace assay::trace
