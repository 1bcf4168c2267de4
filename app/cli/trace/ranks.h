// `trace ranks`, which assay-mpi offers too. They differ only in who summarises the files.
#pragma once

#include "analysis/trace/ranks/study.h"
#include "app/cli/command.h"

namespace assay::cli {

[[nodiscard]] Command ranksCommand(const trace::ranks::Summariser& summarise);

} // namespace assay::cli
