// K008: all that is needed to reproduce a study's report, as a folder or as one .tar.zst. Equal input gives equal
// bytes, the plots aside.
#pragma once

#include "analysis/spill/study/analysis.h"
#include "analysis/spill/temporary_folder.h"

#include <set>

namespace assay::spill {

inline constexpr std::string_view kBundleSchema = "assay.spill-bundle/1";
inline constexpr std::string_view kManifestName = "manifest.json";
inline constexpr std::string_view kReportName = "report.json";

/// Those that the study names, from its folder; a folder stands for the files below it.
[[nodiscard]] std::set<std::filesystem::path> filesOf(const Study& study);

/// RB01 to RB03.
[[nodiscard]] std::vector<Diagnostic> bundleObjections(const StudyAnalysis& analysis);

/// `target` is a folder that is new or empty, or a new file whose name ends in .tar.zst. It appears whole or not at
/// all. Gives remarks, or the first objection.
[[nodiscard]] Result<std::vector<Diagnostic>>
writeBundle(const AnalysisPtr& analysis, const std::filesystem::path& target, const Progress& progress = {});

/// Its folder, its manifest or its archive.
[[nodiscard]] bool looksLikeBundle(const std::filesystem::path& path);

struct VerifiedBundle {
    TemporaryFolder unpacked; ///< of an archive
    AnalysisPtr analysis;     ///< null if its study cannot be read
    std::vector<Diagnostic> problems;
};

/// RB01 to RB05. It fails only if there is no manifest to check against.
[[nodiscard]] Result<VerifiedBundle> verifyBundle(const std::filesystem::path& path, const Progress& progress = {});

} // namespace assay::spill
