#include "analysis/core/io/files.h"
#include "analysis/core/report/seal.h"
#include "analysis/core/text.h"
#include "analysis/core/workspace.h"
#include "analysis/kinds.h"
#include "app/cli/documents.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::cli {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view kWorkspaceOption = "--workspace";

ExitStatus checkExport(const DocumentRequest& request, Output& output)
{
    const Result<Verification> verified =
        verifyExport(request.path, request.option(kWorkspaceOption), request.progress);
    if (!verified) {
        return output.reject(verified.error());
    }
    const Seal& seal = verified->seal;
    return output.finish(verified->problems,
                         {{"report_unchanged", verified->isUnchanged},
                          {"evidence_files", seal.artifacts.size()},
                          {"evidence_unchanged", verified->unchangedArtifacts},
                          {"draft", seal.isDraft},
                          {"assay_version", seal.version},
                          {"checks", seal.checks}},
                         fmt::format("The report {} since Assay {} exported it. Of its {}, {} found unchanged.\n",
                                     verified->isUnchanged ? "is unchanged" : "has changed", printable(seal.version),
                                     countOf(seal.artifacts.size(), "evidence file"),
                                     verified->unchangedArtifacts == 1
                                         ? "1 was"
                                         : fmt::format("{} were", verified->unchangedArtifacts)));
}

Diagnostic whyUnknown(const fs::path& path)
{
    const Result<> readable = isFolder(path) ? Result<>() : readBytes(path).map([](std::string_view) {});
    return readable ? failure(isFolder(path) ? "not_a_workspace" : "unknown_document", path,
                              "This is nothing that Assay checks.")
                          .value()
                    : readable.error();
}

ExitStatus runCheck(const DocumentArguments& arguments, Output& output)
{
    const DocumentRequest request = arguments.request(output);
    const bool isExport = !isWorkspace(request.path) && isExportedReport(request.path);
    const DocumentKind* kind = isExport ? nullptr : kindOf(request.path);
    if (std::string misfit = arguments.misfit(kind, kWorkspaceOption); !misfit.empty()) {
        return output.refuseUsage(std::move(misfit));
    }
    if (isExport) {
        return checkExport(request, output);
    }
    if (kind == nullptr) {
        return output.reject(whyUnknown(request.path));
    }
    const std::vector<Diagnostic> problems = kind->check(request);
    return output.finish(problems, Json::object(),
                         fmt::format("{}: {}\n", printable(arguments.path), tallyOf(problems)));
}

} // namespace

Command checkCommand()
{
    const auto arguments = std::make_shared<DocumentArguments>();
    return {"check", "Validate a document, a folder of evidence, a workspace or an exported report",
            arguments->addTo({{"PATH", "A file or folder of any area, or a file that was exported", &arguments->path}}),
            [arguments](const CommonOptions&, Output& output) { return runCheck(*arguments, output); }};
}

} // namespace assay::cli
