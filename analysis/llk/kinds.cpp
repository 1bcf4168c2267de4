#include "analysis/llk/kinds.h"

#include "analysis/core/workspace.h"
#include "analysis/llk/open.h"
#include "analysis/llk/publish/report.h"

namespace assay::llk {

namespace {

Result<Run> runFor(const DocumentRequest& request, std::vector<Diagnostic>* faults = nullptr)
{
    const auto path = [&](std::string_view option) { return request.option(option).value_or(""); };
    return openAny(request.path, {{}, path("--audit"), path("--source"), path("--prior"), path("--previous")},
                   request.progress, faults);
}

std::vector<Diagnostic> check(const DocumentRequest& request)
{
    std::vector<Diagnostic> faults;
    const Result<Run> run = runFor(request, &faults);
    if (run) {
        return problemsOf(*run);
    }
    return faults.empty() ? std::vector{run.error()} : faults;
}

Result<Report> report(const DocumentRequest& request)
{
    return runFor(request).and_then(withAudit).and_then(
        [&](Run run) { return reportOf(RunState(std::move(run)), request.progress); });
}

} // namespace

std::vector<DocumentKind> kinds()
{
    return {{"an LLK fact base, audit or review",
             [](const std::filesystem::path& path) { return !hasWorkspace(path) && runFileAt(path); },
             check,
             report,
             {{"--audit", "The audit of an LLK review, in place of the one that it names", "FILE"},
              {"--source", "The source tree that it cites", "DIR"},
              {"--prior", "The review of an earlier run, to reconcile with", "FILE"},
              {"--previous", "An earlier saved state of the same document", "FILE"}}}};
}

} // namespace assay::llk
