// What the manual says of a diagnostic's rule. Its tables are built into the programs, so each is explained once.
#pragma once

#include "analysis/core/details.h"

#include <string_view>

namespace assay {

/// A section for each table that lists the rule, in any letter case. There are two where two areas use one id.
[[nodiscard]] std::vector<DetailSection> explainRule(std::string_view rule);

} // namespace assay
