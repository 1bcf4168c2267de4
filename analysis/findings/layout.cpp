#include "analysis/findings/layout.h"

#include "analysis/core/io/files.h"

#include <fmt/format.h>

namespace assay::findings {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view kFindingsEnding = "_findings.md";

} // namespace

std::optional<DocumentRole> documentRoleOf(const fs::path& file)
{
    std::error_code ignored;
    const fs::path folder = fs::absolute(file, ignored).lexically_normal().parent_path();
    const std::string name = file.filename().string();
    if (name == kReportFile) {
        return DocumentRole{.reportFolder = folder};
    }
    if (!name.ends_with(kFindingsEnding)) {
        return std::nullopt;
    }
    const std::string category = name.substr(0, name.size() - kFindingsEnding.size());
    const bool isAmongSystem = folder.filename() == folderOf(Tier::System) && category != kFusionKey;
    return DocumentRole{isAmongSystem ? Tier::System : tierOf(category), category, folder.parent_path()};
}

bool isReportFolder(const fs::path& folder)
{
    std::error_code missing;
    return fs::exists(folder / kManifestFile, missing);
}

Tier tierOf(std::string_view category)
{
    if (category == kFusionKey) {
        return Tier::Fusion;
    }
    return category == kIdleKey || category == kTransfersKey ? Tier::System : Tier::Compute;
}

std::string_view folderOf(Tier tier)
{
    return tier == Tier::Compute ? "category_findings" : "system_findings";
}

fs::path metricsFileOf(std::string_view category)
{
    return fmt::format("category_data/{}_metrics.json", category);
}

fs::path findingsFileOf(std::string_view category)
{
    return fmt::format("{}/{}{}", folderOf(tierOf(category)), category, kFindingsEnding);
}

std::vector<fs::path> findingsFilesIn(const fs::path& folder)
{
    std::vector<fs::path> files;
    for (const Tier tier : {Tier::Compute, Tier::System}) {
        for (const fs::path& file : filesIn(folder / folderOf(tier), ".md")) {
            if (file.string().ends_with(kFindingsEnding)) {
                files.push_back(folderOf(tier) / file.filename());
            }
        }
    }
    return files;
}

std::vector<std::string> categoriesOf(const Metrics& metrics)
{
    std::vector<std::string> keys;
    std::ranges::transform(metrics.categories, std::back_inserter(keys), &CategoryMetrics::key);
    for (const std::string_view key : {kFusionKey, kIdleKey, kTransfersKey}) {
        keys.emplace_back(key);
    }
    return keys;
}

} // namespace assay::findings
