// Finds and reads what an audit needs, and asks git what changed.
#include "analysis/core/documents/field.h"
#include "analysis/core/io/files.h"
#include "analysis/core/io/process.h"
#include "analysis/core/text.h"
#include "analysis/llk/check/run_audit.h"
#include "analysis/llk/extract/extract.h"

#include <fmt/format.h>

namespace assay::llk {

namespace fs = std::filesystem;

namespace {

/// The names that a git command lists.
Texts askGit(const fs::path& folder, const Texts& arguments, const Progress& progress)
{
    // A repository's own settings could name a program to run for the first.
    ProcessRequest request{{"git", "-c", "core.fsmonitor=false", "--no-optional-locks"}, folder};
    request.argv.insert(request.argv.end(), arguments.begin(), arguments.end());
    const ProcessOutcome outcome = orReject(runProcess(request, progress));
    if (!outcome.succeeded()) {
        reject(kBadBase, folder,
               fmt::format("git cannot list the changed files: {}",
                           printable(outcome.err.substr(0, outcome.err.find('\n')))));
    }
    const std::vector<std::string_view> names = split(outcome.out, '\0');
    return {names.begin(), names.end()};
}

Texts changedSince(const AuditRequest& request, const FactBase& facts, const Progress& progress)
{
    const fs::path folder = request.inputs.source.empty() ? "." : request.inputs.source;
    if (request.base.starts_with('-')) {
        reject(kBadBase, folder, fmt::format("\"{}\" is no revision.", printable(request.base)));
    }
    const fs::path top = std::string(trimmed(askGit(folder, {"rev-parse", "--show-toplevel"}, progress).at(0)));
    askGit(top, {"rev-parse", "--verify", request.base + "^{commit}"}, progress);
    Texts names = askGit(top, {"ls-files", "-z", "--others", "--exclude-standard"}, progress);
    for (const std::string& against : {request.base + "...HEAD", std::string("--cached"), std::string("--no-color")}) {
        std::ranges::move(
            askGit(top, {"diff", "-z", "--name-only", "--no-renames", "--no-ext-diff", against, "--"}, progress),
            std::back_inserter(names));
    }
    Audit listed;
    std::ranges::transform(facts.files, std::back_inserter(listed.files),
                           [](const FileFacts& f) { return AuditedFile{f.path}; });
    const Texts roots = listed.roots();
    std::error_code unknown;
    const std::string root =
        request.inputs.root.empty() ? fs::canonical(folder, unknown).string() : request.inputs.root;
    Texts changed;
    for (const std::string& name : names) {
        // Facts name a file from the root, or else in full.
        for (const std::string& path : {normalisedPath((top / name).string(), root), (top / name).string()}) {
            const auto holdsIt = [&](const std::string& each) {
                return each == "." ? !contains(path, "/") : path.starts_with(each + '/');
            };
            if (std::ranges::any_of(roots, holdsIt)) {
                changed.push_back(path);
            }
        }
    }
    return changed;
}

void findBesideFacts(AuditInputs& inputs, Arch arch)
{
    for (const fs::path& facts : inputs.facts) {
        const auto offer = [&](fs::path& input, const std::string& name) {
            if (const fs::path file = facts.parent_path() / name; input.empty() && isRegularFile(file)) {
                input = file;
            }
        };
        offer(inputs.defines, definesName(arch));
        offer(inputs.coverage, coverageName(arch));
    }
}

} // namespace

Result<MadeAudit> auditFiles(AuditRequest request, const Progress& progress)
{
    return orRejection([&] {
        AuditInputs& inputs = request.inputs;
        findBesideFacts(inputs, request.arch);
        const Registry registry = orReject(loadRegistry(inputs.registry));
        inputs.registry = registry.userFile;
        const Defines defines = inputs.defines.empty() ? Defines() : orReject(readDefines(inputs.defines));
        request.options.kernelHoles = inputs.coverage.empty() ? 0 : holesIn(orReject(readCoverage(inputs.coverage)));
        MadeAudit made{.facts = orReject(loadFacts(inputs.facts, request.arch, inputs.root, progress))};
        if (std::optional<Texts>& changed = request.options.changedFiles; !request.base.empty()) {
            changed = changedSince(request, made.facts, progress);
        } else if (changed) {
            for (std::string& path : *changed) {
                path = normalisedPath(path, inputs.root);
            }
        }
        progress.report("Running the checkers");
        made.audit = runAudit(made.facts, registry, defines, request.options);
        made.audit.inputs = inputs;
        return made;
    });
}

AuditRequest requestBehind(const Audit& audit)
{
    AuditRequest request{audit.arch, audit.inputs, {.changedFiles = audit.changedFiles}};
    std::erase_if(request.options.checkers, [&](Checker checker) { return !audit.wasRun[checker]; });
    return request;
}

} // namespace assay::llk
