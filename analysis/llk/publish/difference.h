// What has become of cited lines.
#pragma once

#include "analysis/llk/review/source_tree.h"

namespace assay::llk {

/// The lines of `before` that `after` lacks with "- " in front, those that are new with "+ ", and the rest with spaces.
[[nodiscard]] std::string lineDifference(std::string_view before, std::string_view after);

/// For each stale citation, its name and the difference to the lines that are now most like it. Empty if none is stale.
[[nodiscard]] std::string changesTo(std::span<const Citation> cites, const SourceTree& source);

} // namespace assay::llk
