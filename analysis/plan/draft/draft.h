// Drafts a plan from the names of an operator. The same inputs give the same bytes.
#pragma once

#include "analysis/core/progress.h"
#include "analysis/plan/ops/catalogue.h"
#include "analysis/plan/sources/checkouts.h"
#include "analysis/plan/text/wording.h"

namespace assay::plan {

struct DraftRequest {
    std::vector<Interface> interfaces;
    std::string opName; ///< by default, from the first interface
    Wording wording;
    OperatorPtr op; ///< a description, or the user's pick; by default, what the interfaces mean
    Attributes attributes;
    std::vector<Shape> shapes;     ///< by default, those of the operator's example
    bool isScopeConfirmed = false; ///< the user has said that the other platform is left out
};

struct PlanDraft {
    std::string opName;
    std::string text;
    std::vector<Diagnostic> warnings;

    [[nodiscard]] std::string fileName() const;
};

/// The catalogue's operators that the interfaces may mean. If there are several, the user must pick one.
[[nodiscard]] std::vector<OperatorPtr> rulesFor(const Survey& survey);
/// "Both platforms · rule sort · SortExt, sort, sort.stable · registered already".
[[nodiscard]] std::string summaryOf(const Survey& survey);
[[nodiscard]] std::string defaultOpName(std::span<const Interface> interfaces);

[[nodiscard]] Result<PlanDraft> draftPlan(const DraftRequest& request, const Checkouts& checkouts,
                                          const Progress& progress = {});

enum class IfExisting : std::uint8_t { Refuse, Replace };

/// Makes the folder if need be, and returns the file. The refusal has the rule `exists`.
[[nodiscard]] Result<std::filesystem::path> savePlan(const PlanDraft& draft, const std::filesystem::path& folder,
                                                     IfExisting ifExisting);

} // namespace assay::plan
