// Writing a manifest and its correctness file for a buffer, so that nobody types a hash, a launch or a writer's place.
#pragma once

#include "analysis/ppu/evidence/examiner.h"

namespace assay::ppu {

struct ManifestRequest {
    std::filesystem::path raw;
    std::filesystem::path kernel; ///< free of probes
    std::vector<std::filesystem::path> sources;
    std::vector<std::filesystem::path> binaries;
    std::vector<std::filesystem::path> workloadInputs;
    std::vector<std::string> passedChecks;
    std::string kernelName;
    std::string specialization;
    std::string workload;
    std::int64_t device = 0;
    std::string runtime;
    std::string cachePolicy;
    std::string clockConfiguration;
    std::string captureMode;
    std::string rationale;
    double durationNs = 0;
};

/// Writes PREFIX.manifest.json and PREFIX.correctness.json, neither of which may exist, and returns them.
/// The grade is decision if a binary and a workload are given.
[[nodiscard]] std::vector<std::filesystem::path> draftManifest(Examiner& examiner, const ManifestRequest& request,
                                                               const std::filesystem::path& prefix);

} // namespace assay::ppu
