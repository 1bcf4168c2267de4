#include "analysis/spill/kinds.h"

#include "analysis/core/io/files.h"
#include "analysis/spill/bundle/bundle.h"
#include "analysis/spill/present/kernel_sheets.h"
#include "analysis/spill/present/reports.h"

namespace assay::spill {

namespace fs = std::filesystem;

namespace {

using Problems = std::vector<Diagnostic>;

/// The problems of what was read, or why it could not be.
template <typename T>
Problems problemsIn(const Result<T>& read, const auto& problemsOf)
{
    return read ? Problems(std::invoke(problemsOf, *read)) : Problems{read.error()};
}

DocumentKind bundleKind()
{
    return {"a reproduction bundle", looksLikeBundle,
            [](const DocumentRequest& request) {
                return problemsIn(verifyBundle(request.path, request.progress), &VerifiedBundle::problems);
            },
            [](const DocumentRequest& request) {
                return verifyBundle(request.path, request.progress).and_then([&](const VerifiedBundle& bundle) {
                    return reportOf(bundle, request.path, request.progress);
                });
            }};
}

DocumentKind studyKind()
{
    return {"a spill study", [](const fs::path& path) { return looksLikeStudy(studyFileAt(path)); },
            [](const DocumentRequest& request) {
                return problemsIn(analyseFile(request.path, request.progress), &StudyAnalysis::problems);
            },
            [](const DocumentRequest& request) {
                return analyseFile(request.path, request.progress).and_then([&](const AnalysisPtr& analysis) {
                    return reportOf(analysis, request.progress);
                });
            }};
}

DocumentKind capsuleKind()
{
    const auto report = [](const DocumentRequest& request) {
        return capsuleReport(request.path, request.option("--previous").value_or(""));
    };
    return {"a capsule",
            looksLikeCapsule,
            [report](const DocumentRequest& request) { return problemsIn(report(request), &Report::problems); },
            report,
            {{"--previous", "The earlier version, to check that the record has only grown", "FILE"}}};
}

DocumentKind captureKind()
{
    return {"the output of ptxas, cuobjdump or ncu", looksLikeCapture,
            [](const DocumentRequest& request) {
                return problemsIn(readKernels({request.path}, {}, request.progress), &KernelSet::problems);
            },
            [](const DocumentRequest& request) {
                return readKernels({request.path}, {}, request.progress).and_then([&](const KernelSetPtr& set) {
                    return reportOf(set, nullptr, request.progress);
                });
            }};
}

} // namespace

std::vector<DocumentKind> kinds()
{
    return {bundleKind(), studyKind(), capsuleKind(), captureKind()};
}

} // namespace assay::spill
