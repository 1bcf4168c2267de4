#include "analysis/trace/ranks/kinds.h"

#include "analysis/core/io/files.h"
#include "analysis/core/io/sha256.h"
#include "analysis/core/markdown_text.h"
#include "analysis/core/report/markdown_table.h"
#include "analysis/core/workspace.h"
#include "analysis/trace/ranks/overview.h"
#include "analysis/trace/ranks/pictures.h"
#include "analysis/trace/ranks/sheets.h"

#include <fmt/format.h>

namespace assay::trace::ranks {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t kShownRows = 32;

Result<Artifact> artifactOf(const Rank& rank, const fs::path& root, const Progress& progress)
{
    return sha256OfFile(rank.file, progress).and_then([&](std::string hash) {
        return ensureUnchanged(rank).map(
            [&] { return Artifact{normalPath(rank.file).lexically_relative(root), std::move(hash)}; });
    });
}

std::string summaryOf(const Study& study, std::string_view title)
{
    const Verdict verdict = verdictOf(study);
    std::string text =
        fmt::format("# {}\n\n**{}** {}\n\n", escaped(title), escaped(verdict.headline), escaped(verdict.explanation));
    const KeyFigures figures = keyFiguresOf(*study.cluster);
    for (const KeyFigure& figure : {figures.ranks, figures.collectives, figures.waiting, figures.bandwidth}) {
        text += fmt::format("- {}: {} ({})\n", figure.label, figure.value, figure.note);
    }
    return text + fmt::format("\n{}\n", escaped(describeClocks(*study.cluster)));
}

} // namespace

Result<Report> reportOf(const Study& study, const fs::path& folder, const Progress& progress)
{
    const Cluster& cluster = *study.cluster;
    Report report{
        .root = normalPath(isFolder(folder) ? folder / "." : folder),
        .checks = {"The ranks were checked for gaps, duplicates and damage, and their collectives for agreement."},
        .problems = study.problems};
    report.root = report.root.has_filename() ? report.root : report.root.parent_path();
    report.title = "Ranks of " + report.root.filename().string();
    report.root = isFolder(report.root) ? report.root : report.root.parent_path(); // one trace of several GPUs
    report.summary = summaryOf(study, report.title);
    report.figures = {breakdownBars(cluster).figure, bandwidthFigure(cluster)};
    std::erase_if(report.figures, [](const Figure& figure) { return figure.series.empty() && figure.curves.empty(); });
    for (auto& [sheet, title, leadOf] : sheetsOf(study)) {
        const bool isSummary = sheet.name.starts_with("straggler_") || sheet.name.starts_with("nccl_summary_");
        if (sheet.table.rowCount > 0 && isSummary && sheet.name != "nccl_summary_long") {
            report.details += fmt::format("## {}\n\n{}\n", title, markdownTable(sheet.table, kShownRows));
        }
        if (sheet.table.rowCount > 0) {
            report.sheets.push_back(std::move(sheet));
        }
    }
    for (const Rank& rank : cluster.ranks) {
        if (&rank != cluster.ranks.data() && (&rank - 1)->file == rank.file) {
            continue;
        }
        Result<Artifact> artifact = artifactOf(rank, report.root, progress);
        if (!artifact) {
            return Failure(artifact.error());
        }
        report.captures.push_back(std::move(*artifact));
    }
    return report;
}

std::vector<DocumentKind> kinds()
{
    const auto study = [](const DocumentRequest& request) {
        return studyRanks({&request.path, 1}, {}, {}, request.progress);
    };
    return {{"a folder of ranks", [](const fs::path& path) { return !hasWorkspace(path) && seemsToHoldRanks(path); },
             [study](const DocumentRequest& request) {
                 const Result<Study> made = study(request);
                 return made ? made->problems : std::vector{made.error()};
             },
             [study](const DocumentRequest& request) {
                 return study(request).and_then(
                     [&](const Study& made) { return reportOf(made, request.path, request.progress); });
             }}};
}

} // namespace assay::trace::ranks
