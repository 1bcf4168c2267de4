// Where things are in a report folder. Paths are relative to it.
#pragma once

#include "analysis/findings/metrics/metrics.h"

namespace assay::findings {

inline constexpr std::string_view kReportFile = "analysis.md";
inline constexpr std::string_view kManifestFile = "category_data/category_manifest.json";
inline constexpr std::string_view kPrioritiesFile = "priority_data.json";
inline constexpr std::string_view kModelFile = "metadata/model_info.json";
/// Holds each document as Assay last drafted it, which tells a person's edits from the draft's own words.
inline constexpr std::string_view kDraftsFolder = ".drafts";

struct DocumentRole {
    std::optional<Tier> tier; ///< none for analysis.md
    std::string category;     ///< its key; empty for analysis.md
    std::filesystem::path reportFolder;
};

/// By its name and that of its folder. Nothing if it is neither a findings file nor analysis.md.
[[nodiscard]] std::optional<DocumentRole> documentRoleOf(const std::filesystem::path& file);
/// Whether it has a manifest.
[[nodiscard]] bool isReportFolder(const std::filesystem::path& folder);

[[nodiscard]] Tier tierOf(std::string_view category);
[[nodiscard]] std::string_view folderOf(Tier tier);
[[nodiscard]] std::filesystem::path metricsFileOf(std::string_view category);
[[nodiscard]] std::filesystem::path findingsFileOf(std::string_view category);
/// Those that exist, compute ones first.
[[nodiscard]] std::vector<std::filesystem::path> findingsFilesIn(const std::filesystem::path& folder);

/// The keys of all that have a findings file, in the order of the tiers.
[[nodiscard]] std::vector<std::string> categoriesOf(const Metrics& metrics);

} // namespace assay::findings
