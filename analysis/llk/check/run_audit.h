// From facts to an Audit.
#pragma once

#include "analysis/llk/audit/audit.h"
#include "analysis/llk/facts/defines.h"
#include "analysis/llk/facts/fact_base.h"
#include "analysis/llk/registry.h"

namespace assay::llk {

struct AuditOptions {
    std::vector<Checker> checkers = listOfEvery<Checker>();
    std::optional<Texts> changedFiles;
    std::uint64_t kernelHoles = 0;
};

[[nodiscard]] Audit runAudit(const FactBase& facts, const Registry& registry, const Defines& defines,
                             const AuditOptions& options = {});

struct AuditRequest {
    Arch arch = Arch::Wormhole;
    AuditInputs inputs;
    AuditOptions options;
    /// If given, the changed files are those that git lists against it, in the source tree or the current folder.
    std::string base;
};

struct MadeAudit {
    Audit audit;
    FactBase facts;
};

/// Reads the inputs. Defines and kernel coverage that are not named are looked for beside the facts.
[[nodiscard]] Result<MadeAudit> auditFiles(AuditRequest request, const Progress& progress = {});

/// The request that gives this audit again, with the registry as it now is.
[[nodiscard]] AuditRequest requestBehind(const Audit& audit);

/// The rule of the error for a base that git cannot resolve.
inline constexpr std::string_view kBadBase = "bad_base";

} // namespace assay::llk
