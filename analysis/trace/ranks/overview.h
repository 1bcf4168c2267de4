// A cluster at a glance, in the words that the window, the CLI and the reports share.
#pragma once

#include "analysis/core/verdict.h"
#include "analysis/trace/ranks/study.h"

namespace assay::trace::ranks {

[[nodiscard]] Verdict verdictOf(const Study& study);

struct KeyFigures {
    KeyFigure ranks;
    KeyFigure collectives;
    KeyFigure waiting;
    KeyFigure bandwidth;
};

[[nodiscard]] KeyFigures keyFiguresOf(const Cluster& cluster);

/// How the clocks were aligned, and what rests on that.
[[nodiscard]] std::string describeClocks(const Cluster& cluster);
[[nodiscard]] std::string describeClocksBriefly(const Cluster& cluster);

/// The verdict, the figures and the clocks, for a terminal.
[[nodiscard]] std::string toPlainText(const Study& study);

} // namespace assay::trace::ranks
