// audit.<arch>.json: upstream's form, with what Assay adds.
#pragma once

#include "analysis/llk/audit/audit.h"

namespace assay::llk {

inline constexpr int kAuditFormat = 1;

[[nodiscard]] std::string auditName(Arch arch);
[[nodiscard]] bool looksLikeAudit(std::string_view head);

/// `folder` is where the text will lie.
[[nodiscard]] std::string auditText(const Audit& audit, const std::filesystem::path& folder);
/// It refuses to replace a review, one of the audit's inputs, or one of the further `inputs`.
[[nodiscard]] Result<> saveAudit(const Audit& audit, const std::filesystem::path& file,
                                 std::vector<std::filesystem::path> inputs = {});
[[nodiscard]] Result<Audit> readAudit(const std::filesystem::path& file);

/// SARIF 2.1.0, in which the notes are the tool's notifications. `prefix` leads from the repository's root to the
/// paths.
[[nodiscard]] std::string sarifOf(const Audit& audit, const Audit* baseline = nullptr, std::string_view prefix = {});

/// How a file in `folder` names `path`; empty for an empty path.
[[nodiscard]] std::string relativeName(const std::filesystem::path& path, const std::filesystem::path& folder);
/// The other way round.
[[nodiscard]] std::filesystem::path pathNamed(std::string_view name, const std::filesystem::path& folder);

} // namespace assay::llk
