#include "analysis/trace/trace.h"

namespace assay::trace {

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
