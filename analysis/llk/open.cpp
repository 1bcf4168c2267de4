#include "analysis/llk/open.h"

#include "analysis/core/documents/document_kind.h"
#include "analysis/core/documents/field.h"
#include "analysis/core/io/files.h"
#include "analysis/llk/audit/audit_file.h"
#include "analysis/llk/check/run_audit.h"
#include "analysis/llk/extract/extract.h"

namespace assay::llk {

namespace fs = std::filesystem;

namespace {

Result<Run> runOfFacts(const fs::path& path, Arch arch, RunFiles files, const Progress& progress)
{
    return auditFiles({arch, {.facts = {path}}}, progress).and_then([&](MadeAudit made) {
        return runOf(std::make_shared<const Audit>(std::move(made.audit)), std::move(files));
    });
}

fs::path freeFile(const fs::path& usual)
{
    fs::path file = usual;
    for (int number = 2; isRegularFile(file); ++number) {
        file = fs::path(usual).replace_extension(std::to_string(number) + usual.extension().string());
    }
    return file;
}

AuditInputs extractFor(const NewRun& request, Texts& failures, const Progress& progress)
{
    AuditInputs inputs{.source = request.tree, .hardware = request.hardware, .log = request.log};
    const auto extract = [&](const auto& from, const fs::path& input, const std::string& name) {
        const Result<Extraction> made =
            from({request.arch, input, request.folder / name, request.hardware, {}, {}, request.usesCache}, progress);
        if (!made && request.goesOnByHand && !progress.isCancelled()) {
            failures.push_back("EXTRACTION_FAILED: " + made.error().message);
            return fs::path();
        }
        inputs.facts.push_back(request.folder / name);
        return orReject(made).source;
    };
    if (!request.facts.empty()) {
        inputs.facts.push_back(request.facts);
        inputs.defines = request.hardware.empty() ? "" : request.hardware / "cfg_defines.h";
    } else if (!request.tree.empty()) {
        extract(extractTree, request.tree, factsName(request.arch));
    }
    if (!request.log.empty()) {
        const fs::path folder = extract(extractBuildLog, request.log, "kernel_" + factsName(request.arch));
        inputs.source = inputs.source.empty() ? folder : inputs.source;
    }
    return inputs;
}

} // namespace

bool isRunFile(const fs::path& path)
{
    const std::string head = headOf(path);
    return looksLikeReview(head) || looksLikeAudit(head) || archOfFacts(path);
}

Result<Run> openAny(const fs::path& named, RunFiles files, const Progress& progress, std::vector<Diagnostic>* faults)
{
    const fs::path path = runFileAt(named).value_or(named);
    const std::string head = headOf(path);
    if (const std::optional<Arch> arch = looksLikeReview(head) ? std::nullopt : archOfFacts(path)) {
        return runOfFacts(path, *arch, std::move(files), progress);
    }
    (looksLikeAudit(head) && !looksLikeReview(head) ? files.audit : files.review) = path;
    return openRun(std::move(files), faults);
}

Result<Run> withAudit(Run run)
{
    if (!run.audit) {
        return failure("no_audit", run.files.review,
                       "The review's audit was not found. Put it beside the review as audit.<arch>.json, or name it "
                       "with --audit.");
    }
    return run;
}

Run withItsReview(Run run)
{
    if (run.review || run.files.audit.empty()) {
        return run;
    }
    const Result<Run> reviewed = openRun({run.files.audit.parent_path() / reviewName(run.audit->arch)});
    std::error_code missing;
    return reviewed && fs::equivalent(reviewed->files.audit, run.files.audit, missing) ? *reviewed : run;
}

std::optional<fs::path> runFileAt(const fs::path& path)
{
    if (!isFolder(path)) {
        return isRunFile(path) ? std::optional(path) : std::nullopt;
    }
    for (const auto nameOf : {reviewName, auditName, factsName}) {
        for (const Arch arch : every<Arch>()) {
            if (isRunFile(path / nameOf(arch))) {
                return path / nameOf(arch);
            }
        }
    }
    return {};
}

std::vector<fs::path> siblingsOf(const fs::path& file, Arch arch)
{
    const std::string name = file.filename().string();
    const std::size_t at = name.find(wordOf(arch));
    std::vector<fs::path> files;
    for (const Arch other : every<Arch>()) {
        if (other != arch && at != std::string::npos) {
            const fs::path like =
                file.parent_path() / std::string(name).replace(at, wordOf(arch).size(), wordOf(other));
            files.push_back(isRegularFile(like) ? like : file.parent_path() / auditName(other));
        }
    }
    std::erase_if(files, std::not_fn(isRegularFile));
    return files;
}

fs::path freeReviewFile(const fs::path& folder, Arch arch)
{
    return freeFile(folder / reviewName(arch));
}

Result<Run> moveRun(const Run& run, RunFiles files)
{
    return orRejection([&] {
        if (files.review.empty() || (files.review != run.files.review && isRegularFile(files.review))) {
            reject("would_replace", files.review, "The review needs a file of its own, which does not exist yet.");
        }
        files.audit = run.files.audit.empty() ? freeFile(files.review.parent_path() / auditName(run.audit->arch))
                                              : run.files.audit;
        Run moved = orReject(runOf(run.audit, files));
        if (run.files.audit.empty()) {
            orReject(saveAudit(*run.audit, files.audit));
        }
        moved.review = run.review;
        return moved;
    });
}

Result<fs::path> prepareRun(const NewRun& request, const Progress& progress)
{
    return orRejection([&] {
        const RunFiles files{
            request.folder / reviewName(request.arch), request.folder / auditName(request.arch), {}, request.prior};
        if (request.folder.empty() || (request.tree.empty() && request.log.empty() && request.facts.empty())) {
            reject("usage", {}, "Name something to audit, and a folder for the run.");
        }
        if (request.options.checkers.empty()) {
            reject("usage", {}, "Choose at least one checker.");
        }
        if (request.options.changedFiles && !request.base.empty()) {
            reject("usage", {}, "Give either a git revision or a list of changed files, not both.");
        }
        if (isRegularFile(files.review) || isRegularFile(files.audit)) {
            reject("would_replace", request.folder,
                   "The folder holds a run of this architecture. A new run needs its own.");
        }
        Texts failures;
        Audit audit =
            orReject(auditFiles({request.arch, extractFor(request, failures, progress), request.options, request.base},
                                progress))
                .audit;
        audit.degraded.insert(audit.degraded.end(), failures.begin(), failures.end());
        Run run = orReject(runOf(std::make_shared<const Audit>(std::move(audit)), files));
        orReject(saveAudit(*run.audit, files.audit));
        orReject(commit(run, alignWithAudit));
        return files.review;
    });
}

} // namespace assay::llk
