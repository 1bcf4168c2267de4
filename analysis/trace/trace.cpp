#include "analysis/trace/trace.h"

#include "analysis/core/sort_runs.h"

namespace assay::trace {

std::string_view nameOf(Format format)
{
    constexpr auto kNames = std::to_array<std::string_view>(
        {"Kineto or Chrome JSON", "rocprofv3 JSON", "rocprofv3 CSV", "rocpd", "Perfetto", "Nsight Systems", "XProf"});
    return kNames.at(static_cast<std::size_t>(format));
}

std::vector<EventId> Trace::eventsOfKind(EventKind wanted) const
{
    std::vector<EventId> found;
    for (const EventKind* at = kind.begin(); (at = std::find(at, kind.end(), wanted)) != kind.end(); ++at) {
        found.push_back(idAt<EventId>(static_cast<std::size_t>(at - kind.begin())));
    }
    sortRuns(found.begin(), found.end(), [this](EventId a, EventId b) { return events.comesBefore(a, b); });
    return found;
}

std::vector<Argument> Trace::argumentsOf(EventId event) const
{
    ArgsStore::Reader reader(args);
    std::vector<Argument> arguments = reader.of(event);
    if (const Flow* pair = std::ranges::lower_bound(ends, event, {}, &Flow::from);
        pair != ends.end() && pair->from == event) {
        mergeArguments(arguments, reader.of(pair->to));
    }
    return arguments;
}

} // namespace assay::trace
