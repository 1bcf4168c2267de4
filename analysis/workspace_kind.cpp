#include "analysis/workspace_kind.h"

#include "analysis/core/io/files.h"
#include "analysis/core/markdown_text.h"
#include "analysis/core/report/safe_markdown.h"
#include "analysis/core/text.h"
#include "analysis/findings/layout.h"
#include "analysis/findings/publish/report.h"
#include "analysis/kinds.h"
#include "analysis/trace/open_trace.h"

#include <fmt/format.h>
#include <re2/re2.h>

namespace assay {

namespace fs = std::filesystem;

namespace {

bool recognises(const fs::path& path)
{
    const fs::path folder = isFolder(path) ? path : normalPath(path).parent_path();
    return isWorkspace(path) && (!isFolder(path) || hasWorkspace(path)) && !findings::isReportFolder(folder);
}

/// Null for a trace. A workspace within a workspace is not followed, as it could lead back.
const DocumentKind* kindOfPart(const fs::path& path)
{
    return recognises(path) ? nullptr : kindOf(path);
}

std::vector<Diagnostic> check(const DocumentRequest& request)
{
    const Result<Workspace> workspace = readWorkspace(request.path);
    if (!workspace) {
        return {workspace.error()};
    }
    std::vector<Diagnostic> problems = verifyCaptures(workspace->captures, request.progress);
    for (const Capture& capture : workspace->captures) {
        if (const DocumentKind* kind = kindOfPart(capture.path)) {
            std::ranges::move(kind->check({.path = capture.path, .progress = request.progress}),
                              std::back_inserter(problems));
        }
    }
    return problems;
}

Result<Report> draftedFindings(const fs::path& file, const Progress& progress)
{
    using namespace trace;
    const Result<OpenedTrace> opened = openTrace(file, std::nullopt, progress);
    const Result<CatalogPtr> catalog = Catalog::ofUser({});
    if (!opened || !catalog) {
        return Failure(opened ? catalog.error() : opened.error());
    }
    SheetSource source{opened->analysis, *catalog, Scope(*opened->analysis, {})};
    return analyseOperators(source.analysis, *catalog, {.callStacks = true, .prunesFrames = true}, std::nullopt,
                            progress)
        .and_then([&](const OperatorsPtr& operators) { return scopeOperators(operators, source.scope, {}); })
        .and_then([&](const OpScopePtr& operators) {
            source.operators = operators;
            return findings::reportOf(source, progress);
        });
}

Result<Report> reportOfPart(const fs::path& path, const Progress& progress)
{
    const DocumentKind* kind = kindOfPart(path);
    if (kind == nullptr) {
        return draftedFindings(path, progress);
    }
    if (kind->report) {
        return kind->report({.path = path, .progress = progress});
    }
    return Report{.summary = fmt::format("# {}\n\nThis is {}, which has no report.\n",
                                         escaped(path.filename().string()), kind->name),
                  .problems = kind->check({.path = path, .progress = progress})};
}

/// Closed on its own, so that a fence which an author left open cannot swallow the next part, and with its own anchors.
std::string textOfPart(std::string_view markdown, std::size_t number)
{
    static const RE2 kBeforeAnchor(R"re((\]\(#|<a id="))re");
    std::string text = SafeMarkdown(markdown).toMarkdown();
    RE2::GlobalReplace(&text, kBeforeAnchor, fmt::format(R"(\1part-{}-)", number));
    return text;
}

void addPart(Report part, std::size_t number, Report& whole)
{
    whole.summary += fmt::format("## Part {}\n\n{}\n", number, textOfPart(part.summary, number));
    if (!part.details.empty()) {
        whole.details += fmt::format("## Part {} in detail\n\n{}\n", number, textOfPart(part.details, number));
    }
    for (Figure& figure : part.figures) {
        whole.figures.emplace_back(std::move(figure)).title.insert(0, fmt::format("Part {}: ", number));
    }
    for (Sheet& sheet : part.sheets) {
        whole.sheets.emplace_back(std::move(sheet)).name.insert(0, fmt::format("{} ", number));
    }
    for (const auto artifacts : {&Report::captures, &Report::files}) {
        for (const Artifact& artifact : part.*artifacts) {
            (whole.*artifacts)
                .push_back({normalPath(part.root / artifact.path).lexically_relative(whole.root), artifact.sha256});
        }
    }
    for (const std::string& applied : part.checks) {
        whole.checks.push_back(fmt::format("Part {}: {}", number, applied));
    }
    std::ranges::move(part.problems, std::back_inserter(whole.problems));
}

Result<Report> report(const DocumentRequest& request)
{
    const Result<Workspace> workspace = readWorkspace(request.path);
    if (!workspace) {
        return Failure(workspace.error());
    }
    Report whole{.title = workspace->title.empty() ? workspace->folder.filename().string() : workspace->title,
                 .root = workspace->folder,
                 .problems = verifyCaptures(workspace->captures, request.progress)};
    std::vector<TextRow> parts{{"Part", "Subject", "Errors", "Warnings"}};
    for (const Capture& capture : workspace->captures) {
        const Result<Report> made = reportOfPart(capture.path, request.progress);
        if (request.progress.isCancelled()) {
            return cancelled();
        }
        const Report part =
            made ? *made
                 : Report{.summary = "It could not be read, so nothing is known of it.\n", .problems = {made.error()}};
        parts.push_back({std::to_string(parts.size()),
                         escaped(capture.title.empty() ? capture.path.filename().string() : capture.title),
                         std::to_string(part.count(Severity::Error)), std::to_string(part.count(Severity::Warning))});
        addPart(part, parts.size() - 1, whole);
    }
    whole.summary = fmt::format("# {}\n\nThis workspace has {}.\n\n{}\n\n{}{}", escaped(whole.title),
                                countOf(workspace->captures.size(), "part"), tableText(parts), whole.summary,
                                whole.figures.empty() ? "" : "## Figures\n");
    return whole;
}

} // namespace

DocumentKind workspaceKind()
{
    return {"a workspace", recognises, check, report};
}

} // namespace assay
