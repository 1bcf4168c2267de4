#include "analysis/findings/kinds.h"

#include "analysis/core/io/files.h"
#include "analysis/core/text.h"
#include "analysis/findings/layout.h"
#include "analysis/findings/metrics/words.h"
#include "analysis/findings/publish/report.h"

namespace assay::findings {

namespace fs = std::filesystem;

namespace {

/// An assay.json stands for its folder.
fs::path folderNamedBy(const fs::path& path)
{
    return isFolder(path) ? path : normalPath(path).parent_path();
}

DocumentKind folderKind()
{
    return {"a report folder",
            [](const fs::path& path) { return isWorkspace(path) && isReportFolder(folderNamedBy(path)); },
            [](const DocumentRequest& request) { return checkReport(folderNamedBy(request.path), request.progress); },
            [](const DocumentRequest& request) { return reportOf(folderNamedBy(request.path), request.progress); }};
}

DocumentKind fileKind()
{
    const auto check = [](const DocumentRequest& request) {
        return checkFile(request.path, {fromWord<Tier>(request.option("--tier").value_or("")),
                                        fromWord<ComparisonScope>(request.option("--scope").value_or("")),
                                        request.option("--workspace")});
    };
    return {"a findings file",
            [](const fs::path& path) { return lowerCased(path.extension().string()) == ".md"; },
            check,
            [](const DocumentRequest& request) { return reportOf(request.path, request.progress); },
            {{"--tier", "The tier of a findings file, in place of its folder's", "", {"compute", "fusion", "system"}},
             {"--scope", "Its scope, in place of that of its metrics", "", {"standalone", "comparative"}},
             {"--workspace", "The folder that holds the evidence, if the file is elsewhere", "DIR"}}};
}

} // namespace

std::vector<DocumentKind> kinds()
{
    return {folderKind(), fileKind()};
}

} // namespace assay::findings
