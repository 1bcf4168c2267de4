// What the capsule's two sets of rules share.
#pragma once

#include "analysis/core/text.h"
#include "analysis/spill/capsule/capsule.h"

namespace assay::spill {

class RuleList {
public:
    void error(std::string_view rule, const Field& place, std::string_view message)
    {
        m_problems.push_back(place.under(rule).problem(printable(message)));
    }

    void warn(std::string_view rule, const Field& place, std::string_view message)
    {
        m_problems.push_back(place.under(rule).problem(printable(message), Severity::Warning));
    }

    /// A value of the wrong type ends only the rule that meets it.
    void apply(const std::function<void()>& rule)
    {
        if (const Result<> outcome = orRejection(rule); !outcome) {
            m_problems.push_back(outcome.error());
        }
    }

    [[nodiscard]] std::vector<Diagnostic> finish() { return std::move(m_problems); }

private:
    std::vector<Diagnostic> m_problems;
};

/// The place of the capsule's stage in a plan; nothing if it is not in it.
[[nodiscard]] std::optional<std::size_t> stageIn(const Capsule& plan, const Capsule& capsule);
/// A real YYYY-MM-DD.
[[nodiscard]] bool isDate(std::string_view text);

} // namespace assay::spill
