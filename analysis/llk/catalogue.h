// What a reviewer is told about each class, checker and row of seams. The texts are in resources/llk/.
#pragma once

#include "analysis/llk/words.h"

namespace assay::llk {

struct ClassText {
    std::string_view surface;
    std::string_view guidance;
};

struct CheckerText {
    std::string_view description;
    std::string_view blindSpots;
};

struct SeamText {
    std::string_view assumption;
    std::string_view dischargedBy;
    std::string_view toProve;
    std::string_view topic;
};

inline constexpr std::string_view kBlindToAll =
    "Every checker follows the text of one function. None sees branches, loops, callers or callees.";
inline constexpr std::string_view kNoPattern = "no known pattern matched";

[[nodiscard]] ClassText textOf(HazardClass hazard);
[[nodiscard]] CheckerText textOf(Checker checker);
[[nodiscard]] SeamText textOf(SeamRow row);

[[nodiscard]] HazardClass classOf(Checker checker);
/// The class of those of a seam's sites that are no candidates.
[[nodiscard]] HazardClass classOf(SeamRow row);
[[nodiscard]] std::vector<Checker> checkersOf(HazardClass hazard);
/// Those of all its checkers.
[[nodiscard]] std::string blindSpotsOf(HazardClass hazard);

/// A file of resources/llk/.
[[nodiscard]] std::string_view builtIn(std::string_view name);

} // namespace assay::llk
