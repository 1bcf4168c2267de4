// What the rules share while they look at one plan.
#pragma once

#include "analysis/plan/text/outline.h"

namespace assay::plan {

struct Checker {
    const Outline& outline;
    const std::filesystem::path& file;
    Result<Call> call; ///< of the `assay-op` line
    std::vector<Diagnostic> problems;

    /// A rule that starts with P is an error, one with W a warning, and any other a note.
    Diagnostic& report(std::string_view rule, std::uint64_t line, std::string message);
    [[nodiscard]] std::string token(std::string_view english) const { return outline.wording.token(english); }
};

/// P01 to P06, P19 and the warnings.
void checkStructure(Checker& checker);
/// P07 to P10 and P18.
void checkLayoutRules(Checker& checker);
/// P11 to P17.
void checkFiles(Checker& checker);

} // namespace assay::plan
