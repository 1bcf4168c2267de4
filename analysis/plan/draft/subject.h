// All that is known of an operator before its plan is written, and the three chapters that are written from it.
#pragma once

#include "analysis/plan/draft/draft.h"
#include "analysis/plan/ops/base_class.h"
#include "analysis/plan/text/scenario_rows.h"

namespace assay::plan {

/// What follows from an operator's rule.
struct Study {
    Call call;
    Labelling labelling;
    std::vector<Scenario> scenarios;
    std::vector<Scenario> disproved;
    std::vector<RefusalId> constraints;
};

[[nodiscard]] Result<Study> studyCall(const Call& call, const Progress& progress = {});

struct Subject {
    std::string opName;
    std::string op; ///< in snake case
    Wording wording;
    Survey survey;
    bool isScopeConfirmed = false;
    bool hasRegistry = false;
    std::optional<Study> study; ///< absent without a rule

    /// Both platforms are in scope, and their keyword-only parameters differ.
    [[nodiscard]] bool needsRouting() const;
    /// Whether every interface of the platform has been read.
    [[nodiscard]] bool isRead(Platform platform) const;
    /// The open item that stands for all that a rule would have given.
    [[nodiscard]] std::string withoutRule() const { return wording.open({OpenCode::NoRule, opName}); }
    [[nodiscard]] std::string heading(Part part) const { return headingOf(part, wording) + "\n\n"; }
};

struct Constraint {
    std::string rule;
    std::string check;
    std::string message; ///< a part of the refusal's, in backquotes
};

[[nodiscard]] Constraint constraintOf(RefusalId id, const Operator& op, const Wording& wording);
/// Why the plain local call is wrong, and what is done about it.
[[nodiscard]] std::string explainExpand(const Operator& op, const Wording& wording);

/// The names under which an interface is registered. Primitives that fall under another rule are left out.
[[nodiscard]] std::vector<std::string> registeredNames(const Subject& subject, const Signature& signature);
/// An open item for each interface that means another operator than the one that is planned.
[[nodiscard]] std::string disagreements(const Subject& subject);

[[nodiscard]] std::string interfacesChapter(const Subject& subject);
[[nodiscard]] std::string layoutChapter(const Subject& subject);
[[nodiscard]] std::string filesChapter(const Subject& subject);

} // namespace assay::plan
