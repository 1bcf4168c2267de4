// Looking at single events: finding them, and saying all that is known of one.
#pragma once

#include "analysis/core/details.h"
#include "analysis/core/tracks/matches.h"
#include "analysis/trace/analysis.h"

namespace assay::trace {

struct Inspection {
    Details details;
    std::vector<Flow> arrows;
};

/// Times, arguments, and the way from a kernel to its launch, operator and Python stack. Any event can be inspected,
/// one that was set aside too.
[[nodiscard]] Inspection inspect(const TraceAnalysis& analysis, EventId event);

/// The slices whose name or arguments contain `text` in any case. An integer argument matches only as a whole.
[[nodiscard]] Result<Matches> search(const TraceAnalysis& analysis, std::string_view text,
                                     const Progress& progress = {});

/// The same, as a flag for each event.
[[nodiscard]] Column<std::uint8_t, EventId> flagMatches(const Trace& trace, std::string_view text,
                                                        const Progress& progress);

} // namespace assay::trace
