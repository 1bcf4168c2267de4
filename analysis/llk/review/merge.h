// Two reviewers' files for one run become one, and nothing of either is lost.
#pragma once

#include "analysis/llk/review/run.h"

namespace assay::llk {

/// Entries and join records are united; one of theirs whose id names another record of ours gets a new id. Where the
/// format holds one value, the more cautious seam, the closed bound and the file that got more attention win, and the
/// other decision goes to the history. An entry that now rests on a seam without authority is escalated.
[[nodiscard]] Edit mergeIn(Review theirs);

} // namespace assay::llk
