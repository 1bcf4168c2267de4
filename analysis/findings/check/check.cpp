#include "analysis/findings/check/check.h"

#include "analysis/core/io/files.h"
#include "analysis/findings/check/checker.h"
#include "analysis/findings/helpers.h"
#include "analysis/findings/layout.h"
#include "analysis/findings/metrics/metrics_files.h"

#include <tbb/parallel_for.h>

#include <cmath>

namespace assay::findings {

namespace fs = std::filesystem;

namespace {

constexpr double kMostTimeGapPercent = 10;
constexpr double kRollupTolerance = 0.02 + 1e-9;

/// Empty if there is none.
std::string faultOf(const Priorities& priorities)
{
    const auto scoreOf = [](const RankedFinding& ranked) { return ranked.finding.impact.mid; };
    const auto rollupOf = [](const Priority& priority) { return priority.impact.value_or(Impact()).mid; };
    if (!std::ranges::is_sorted(priorities.findings, std::greater(), scoreOf) ||
        !std::ranges::is_sorted(priorities.categories, std::greater(), rollupOf)) {
        return "The findings or the priorities are not sorted by score.";
    }
    const auto countsUp = [](const auto& items, const auto& rankOf) {
        return std::ranges::equal(items, std::views::iota(std::size_t{1}, items.size() + 1), {}, rankOf);
    };
    if (!countsUp(priorities.findings, &RankedFinding::globalRank) ||
        !countsUp(priorities.categories, &Priority::rank)) {
        return "The ranks are not 1, 2, 3 and so on.";
    }
    for (const Priority& priority : priorities.categories) {
        const double sum = sumOf(priorities.findings, [&](const RankedFinding& ranked) {
            return ranked.category == priority.category ? scoreOf(ranked) : 0;
        });
        if (std::abs(sum - rollupOf(priority)) > kRollupTolerance) {
            return fmt::format("{} has the score {}, and its findings add up to {:.2f}.", priority.category,
                               rollupOf(priority), sum);
        }
    }
    return {};
}

std::vector<Diagnostic> checkAcrossFiles(const Metrics& metrics, const fs::path& folder)
{
    std::vector<Diagnostic> diagnostics;
    const double kernelMs = sumOf(metrics.manifest.categories, &ManifestEntry::kernelMs);
    if (const double computationMs = metrics.manifest.utilization.computationMs();
        shareOf(std::abs(kernelMs - computationMs), computationMs) > kMostTimeGapPercent) {
        diagnostics.push_back(
            breach("B01", folder / kManifestFile,
                   fmt::format("The categories add up to {:.3f} ms, and the GPU computed for {:.3f} ms.", kernelMs,
                               computationMs)));
    }
    for (const ManifestEntry& entry : metrics.manifest.categories) {
        if (std::error_code missing; !fs::exists(folder / findingsFileOf(entry.key), missing)) {
            diagnostics.push_back(breach("B02", folder / findingsFileOf(entry.key), "This findings file is missing."));
        }
    }
    if (std::string fault = faultOf(metrics.priorities); !fault.empty()) {
        diagnostics.push_back(breach("B03", folder / kPrioritiesFile, std::move(fault)));
    }
    return diagnostics;
}

std::vector<Diagnostic> checkOnDisk(const Evidence& evidence)
{
    const Result<std::string> text = readTextFile(evidence.file);
    return text ? checkText(*text, evidence) : std::vector{text.error()};
}

} // namespace

std::vector<Diagnostic> checkText(std::string_view text, const Evidence& evidence)
{
    Checker checker(text, evidence);
    // A system file has no number that only its metrics could confirm.
    if (!evidence.isUsable() && evidence.tier != Tier::System) {
        checker.report("F16", 0, "The numbers cannot be checked against their metrics. " + evidence.whyUnusable);
    }
    if (checker.isReport()) {
        checkReport(checker);
    } else {
        checkStructure(checker);
        checkEntries(checker);
    }
    checkTables(checker);
    checkWording(checker);
    checkMarkers(checker);
    if (evidence.isUsable() && evidence.isDrafted) {
        checkNumbers(checker);
    }
    return std::move(checker).finish();
}

std::vector<Diagnostic> checkFile(const fs::path& file, const CheckOptions& options)
{
    return checkOnDisk(*loadEvidence(file, options));
}

EvidencePtr evidenceInFolder(const MetricsPtr& metrics, const fs::path& folder, const fs::path& document)
{
    const fs::path file = folder / document;
    const std::string category = documentRoleOf(file).value_or(DocumentRole()).category;
    const bool isRead =
        category.empty() || (metrics->manifest.entryOf(category) != nullptr && findingsFileOf(category) == document);
    return isRead ? evidenceFrom(metrics, file) : loadEvidence(file, {.scope = metrics->manifest.scope});
}

std::vector<Diagnostic> checkFolder(const fs::path& folder)
{
    Result<Metrics> read = readMetrics(folder);
    return read ? checkFolder(std::make_shared<const Metrics>(std::move(*read)), folder) : std::vector{read.error()};
}

std::vector<Diagnostic> checkFolder(const MetricsPtr& metrics, const fs::path& folder)
{
    std::vector<fs::path> files = findingsFilesIn(folder);
    files.emplace_back(kReportFile);
    std::vector<std::vector<Diagnostic>> byFile(files.size());
    tbb::parallel_for(std::size_t{0}, files.size(),
                      [&](std::size_t at) { byFile[at] = checkOnDisk(*evidenceInFolder(metrics, folder, files[at])); });
    byFile.push_back(checkAcrossFiles(*metrics, folder));
    const auto all = byFile | std::views::join;
    return {all.begin(), all.end()};
}

} // namespace assay::findings
