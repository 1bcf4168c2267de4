// Two audits, compared by the ids of their candidates.
#pragma once

#include "analysis/llk/audit/audit.h"

namespace assay::llk {

enum class ChangeKind : std::uint8_t { New, Changed, Gone, Same };
constexpr auto wordsOf(ChangeKind /*tag*/)
{
    return wordList("new", "changed", "gone", "same");
}

struct Change {
    ChangeKind kind = ChangeKind::Same;
    const Finding* before = nullptr; ///< null if it is new
    const Finding* after = nullptr;  ///< null if it is gone

    [[nodiscard]] const Finding& finding() const { return after != nullptr ? *after : *before; }
    /// Whether it closes the gate: it is new, or it has lost what guarded it.
    [[nodiscard]] bool isRegression() const;
};

/// By kind. What `after` did not look at, for its scope or its checkers, is left out rather than gone.
[[nodiscard]] Result<std::vector<Change>> compareAudits(const Audit& before, const Audit& after);

} // namespace assay::llk
