#include "analysis/ppu/kinds.h"

#include "analysis/core/io/files.h"
#include "analysis/core/workspace.h"
#include "analysis/ppu/present/study.h"

namespace assay::ppu {

namespace fs = std::filesystem;

namespace {

Result<Study> studyFor(const DocumentRequest& request)
{
    return openStudy(request.path, request.progress, request.option("--workspace").value_or(""));
}

} // namespace

std::vector<DocumentKind> kinds()
{
    return {{"PPU evidence",
             [](const fs::path& path) {
                 return isFolder(path) ? !hasWorkspace(path) && studyOf(path) : roleOf(path).has_value();
             },
             [](const DocumentRequest& request) {
                 const Result<Study> study = studyFor(request);
                 return study ? study->problems() : std::vector{study.error()};
             },
             [](const DocumentRequest& request) { return studyFor(request).map(reportOf); },
             {{"--workspace", "The folder that holds the evidence, if the file is elsewhere", "DIR"}}}};
}

} // namespace assay::ppu
