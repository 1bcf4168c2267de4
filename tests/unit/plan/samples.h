// Small stand-ins for the three checkouts, and short ways to state a case.
#pragma once

#include "analysis/plan/draft/draft.h"
#include "analysis/plan/layout/notation.h"
#include "tests/support/catch.h"
#include "tests/support/scratch.h"

namespace assay::test {

/// They are synthetic, and share one folder.
inline plan::CheckoutPaths sampleCheckouts()
{
    const std::filesystem::path root = sourceFile("tests/data/plan/checkouts");
    return {root, root, root};
}

inline std::vector<plan::Interface> interfacesOf(const std::string& names)
{
    return plan::parseInterfaces(std::vector{names}).value();
}

inline plan::Call callOf(std::string_view op, std::string_view shapes = {}, std::string_view attributes = {})
{
    return plan::changed(plan::exampleCall(plan::findOperator(op)), plan::parseAttributes(attributes).value(),
                         plan::parseShapes(shapes).value())
        .value();
}

inline std::vector<plan::Layout> mapsOf(std::string_view text, const plan::Mesh& mesh)
{
    return plan::parseTensorMaps(text, mesh).value();
}

inline plan::PlanDraft draftOf(const std::string& names, plan::DraftRequest request = {})
{
    request.interfaces = interfacesOf(names);
    return plan::draftPlan(request, plan::indexCheckouts(sampleCheckouts()).value()).value();
}

} // namespace assay::test
