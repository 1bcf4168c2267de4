// A conclusion that is worth keeping: what was found, in which scope, on what evidence, and what would void it.
#pragma once

#include "analysis/ppu/evidence/evidence.h"

#include <set>

namespace assay::ppu {

inline constexpr std::string_view kRowsKey = "accepted_ppu_diagnostics";
inline constexpr auto kScopeKeys = std::to_array<std::string_view>(
    {"kernel_specialization", "workload_identity", "device_identity", "launch_topology", "control_pipeline_identity"});
inline constexpr auto kScopeLabels =
    std::to_array<std::string_view>({"Specialization", "Workload", "Device", "Launch topology", "Control pipeline"});

using ScopeTexts = std::array<std::string, kScopeKeys.size()>;

struct JournalRow {
    std::string route;
    std::string question;
    ScopeTexts scope;
    std::string finding;
    std::string decisionImpact;
    std::vector<std::string> conditions; ///< each would void it

    std::string artifact; ///< from the workspace
    std::string sha256;
    std::string schema;
    std::string evidenceId;

    [[nodiscard]] Json json() const;
    friend bool operator==(const JournalRow&, const JournalRow&) = default;
};

/// JR-ROW.
[[nodiscard]] JournalRow rowIn(const Field& entry);

/// With all that the evidence can tell; the rest is a person's to write.
[[nodiscard]] JournalRow draftRow(const Evidence& evidence, const std::filesystem::path& workspace);

enum class Reuse : std::uint8_t { Stale, Review, Reusable };
inline constexpr auto kReuseWords = std::to_array<std::string_view>({"stale", "review", "reusable"});

/// How things stand now, in a person's words.
struct Present {
    ScopeTexts scope; ///< a blank one is unknown, which keeps a row under review
    std::set<std::string> metConditions;
    std::set<std::string> clearedConditions;
    std::string kernelSha256; ///< may be empty
};

struct ReuseCheck {
    Reuse state = Reuse::Review;
    std::string reason;
    bool hasArtifact = false;
    std::optional<bool> isOfKernel; ///< unknown without the artifact, or without a kernel
};

/// The state comes from the row alone, so it needs no evidence at hand.
[[nodiscard]] ReuseCheck checkReuse(const JournalRow& row, const Present& present,
                                    const std::filesystem::path& workspace);

} // namespace assay::ppu
