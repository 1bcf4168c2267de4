#include "analysis/plan/kinds.h"

#include "analysis/core/io/files.h"
#include "analysis/plan/gate.h"
#include "analysis/plan/report.h"

namespace assay::plan {

namespace {

std::vector<Diagnostic> checkPlanFile(const DocumentRequest& request)
{
    const Result<Gate> gate = readGate(request.path);
    return gate ? gate->problems : std::vector{gate.error()};
}

std::vector<Diagnostic> checkDescriptionFile(const DocumentRequest& request)
{
    const Result<std::string> text = readTextFile(request.path);
    return text ? checkDescription(*text, request.path) : std::vector{text.error()};
}

} // namespace

std::vector<DocumentKind> kinds()
{
    return {{"an operator plan", isPlanFile, checkPlanFile,
             [](const DocumentRequest& request) { return reportOfPlan(request.path); }},
            {"an operator description", isDescriptionFile, checkDescriptionFile}};
}

} // namespace assay::plan
