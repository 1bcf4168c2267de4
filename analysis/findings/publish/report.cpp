#include "analysis/findings/publish/report.h"

#include "analysis/core/documents/language.h"
#include "analysis/core/io/files.h"
#include "analysis/core/io/sha256.h"
#include "analysis/core/report/safe_markdown.h"
#include "analysis/core/text.h"
#include "analysis/findings/check/evidence.h"
#include "analysis/findings/draft/draft.h"
#include "analysis/findings/layout.h"
#include "analysis/findings/measure.h"
#include "analysis/findings/publish/workbook_sheets.h"
#include "analysis/findings/text/outline.h"

#include <fmt/format.h>

namespace assay::findings {

namespace fs = std::filesystem;

namespace {

/// `documents` names those that were checked, of which `text` is the one that is exported.
std::vector<std::string> checksOf(std::string_view documents, std::string_view text, bool withProse)
{
    const auto isMarked = [](std::string_view line) { return contains(line, kUnchecked); };
    const auto marked = static_cast<std::uint64_t>(std::ranges::count_if(split(text, '\n'), isMarked));
    std::vector<std::string> checks{fmt::format(
        "Structure, scores, tables and wording of {}, against the metrics (rules A, F, M, T and W)", documents)};
    if (withProse) {
        checks.push_back(
            "Times, shares and rates in the prose, against the metrics (N01)" +
            (marked > 0 ? fmt::format(", except on {} marked as unchecked", countOf(marked, "line")) : ""));
    }
    return checks;
}

void append(std::vector<Diagnostic>& to, const std::vector<Diagnostic>& more)
{
    to.insert(to.end(), more.begin(), more.end());
}

Report withText(std::string_view text)
{
    const Outline outline(text);
    const Section* summary = outline.section(kExecutiveSummary);
    const std::size_t cut = summary != nullptr ? outline.bytesOf(summary->lines).end : text.size();
    const std::vector<Passage> headings = SafeMarkdown(text.substr(0, cut)).headings();
    return {.title = headings.empty() ? "Findings" : headings.front().text,
            .summary = std::string(text.substr(0, cut)),
            .details = std::string(text.substr(cut))};
}

Report withFigures(std::string_view text, const Metrics& metrics, const Files& findingsFiles)
{
    Report report = withText(text);
    report.figures = {prioritiesFigure(metrics), timeFigure(metrics)};
    std::erase_if(report.figures, [](const Figure& figure) { return figure.categories.empty(); });
    report.sheets = workbookSheets(metrics, listCards(metrics, findingsFiles, text));
    return report;
}

void addTraces(Report& report, const std::vector<Capture>& traces)
{
    for (const Capture& trace : traces) {
        report.captures.push_back({trace.path.lexically_relative(report.root), trace.sha256});
    }
}

/// Those that exist.
Result<> addFiles(Report& report, const std::vector<fs::path>& files)
{
    for (const fs::path& file : files) {
        if (isRegularFile(report.root / file)) {
            const Result<std::string> hash = sha256OfFile(report.root / file);
            if (!hash) {
                return Failure(hash.error());
            }
            report.files.push_back({file, *hash});
        }
    }
    return {};
}

Result<Report> finish(Report report, const fs::path& folder, const std::vector<fs::path>& files,
                      const Progress& progress)
{
    report.root = normalPath(folder);
    addTraces(report, tracesOfReport(folder).value_or(std::vector<Capture>()));
    if (!report.captures.empty()) {
        report.checks.emplace_back("The hash of each trace against the one that was analysed");
    }
    append(report.problems, verifyTraces(folder, progress));
    return progress.isCancelled() ? cancelled() : addFiles(report, files).map([&] { return report; });
}

/// analysis.md as it would be after the plan.
Result<std::string> reportTextAfter(const FolderPlan& plan, const fs::path& folder)
{
    const auto newer = std::ranges::find(plan.writes, kReportFile, &FileChange::path);
    return newer != plan.writes.end() ? newer->content : readTextFile(folder / kReportFile);
}

Result<Report> reportOfFolder(const fs::path& folder, const Progress& progress)
{
    Result<Metrics> read = readMetrics(folder);
    if (!read) {
        return Failure(read.error());
    }
    const auto metrics = std::make_shared<const Metrics>(std::move(*read));
    const Result<Files> findingsFiles = readFindingsFiles(folder);
    const Result<FolderPlan> plan = findingsFiles.and_then(
        [&](const Files& files) { return isAssembled(folder) ? planAssembly(*metrics, files, folder) : FolderPlan(); });
    const Result<std::string> text =
        plan.and_then([&](const FolderPlan& made) { return reportTextAfter(made, folder); });
    if (!text) {
        return Failure(text.error());
    }
    Report report = withFigures(*text, *metrics, *findingsFiles);
    report.checks =
        checksOf("analysis.md and " + countOf(findingsFiles->size(), "findings file"), *text, isAssembled(folder));
    report.checks.emplace_back("Agreement of the categories, findings files and priorities (rules B)");
    report.problems = checkFolder(metrics, folder);
    std::erase_if(report.problems, [&](const Diagnostic& problem) { return problem.file == folder / kReportFile; });
    append(report.problems, checkText(*text, *evidenceInFolder(metrics, folder, kReportFile)));
    append(report.problems, plan->conflicts);

    std::vector<fs::path> files = findingsFilesIn(folder);
    files.insert(files.begin(), kReportFile);
    files.insert(files.end(), {kManifestFile, kPrioritiesFile, kModelFile});
    std::ranges::transform(categoriesOf(*metrics), std::back_inserter(files), metricsFileOf);
    return finish(std::move(report), folder, files, progress);
}

Report reportOfDraft(const MetricsPtr& metrics, const std::vector<Capture>& traces)
{
    const std::string text = assembleReport(*metrics);
    Report report = withFigures(text, *metrics, {});
    report.root = traces.empty() ? normalPath(".") : traces.front().path.parent_path();
    addTraces(report, traces);
    report.checks = checksOf("the draft", text, false);
    report.problems = checkText(text, *evidenceFrom(metrics, kReportFile));
    return report;
}

} // namespace

Result<Report> reportOf(const fs::path& path, const Progress& progress)
{
    if (isFolder(path)) {
        return reportOfFolder(path, progress);
    }
    const DocumentRole kind =
        documentRoleOf(path).value_or(DocumentRole{.reportFolder = normalPath(path).parent_path()});
    return readTextFile(path).and_then([&](const std::string& text) {
        if (path.filename() == kReportFile) {
            return reportOfFolder(kind.reportFolder, progress);
        }
        Report report = withText(text);
        const EvidencePtr evidence = loadEvidence(path);
        report.checks = checksOf(path.filename().string(), text, evidence->isDrafted);
        report.problems = checkText(text, *evidence);
        const fs::path own = normalPath(path).lexically_relative(normalPath(kind.reportFolder));
        return finish(std::move(report), kind.reportFolder, {own, metricsFileOf(kind.category)}, progress);
    });
}

Result<Report> reportOf(const trace::SheetSource& source, const Progress& progress)
{
    return measureTrace(source, progress).and_then([&](Metrics metrics) {
        return identifyTraces(source, progress).map([&](const std::vector<Capture>& traces) {
            return reportOfDraft(std::make_shared<const Metrics>(std::move(metrics)), traces);
        });
    });
}

std::vector<Diagnostic> checkReport(const fs::path& folder, const Progress& progress)
{
    std::vector<Diagnostic> problems = checkFolder(folder);
    append(problems, verifyTraces(folder, progress));
    return problems;
}

} // namespace assay::findings
