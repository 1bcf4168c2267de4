// Putting a study together without typing JSON. Each function gives the study's new text, which is valid, and keeps the
// keys that it does not know.
#pragma once

#include "analysis/spill/study/study.h"

namespace assay::spill {

/// What the files cannot say of the variants that they start. Each may be empty.
struct NewVariants {
    std::string kernel; ///< needed if a file has several
    std::string workload;
    Backend backend = Backend::Cuda;
    /// Its value is the last number in each variant's id, and the variants join a sweep of that name.
    std::string knob;
    Value threads;
};

/// The JSON that a timing harness prints.
[[nodiscard]] bool looksLikeTimings(const std::filesystem::path& file);
[[nodiscard]] std::string emptyStudy(std::string_view name);

/// Files whose names agree up to the extensions, as cap64.ptxas.log and cap64.csv do, belong to one variant of that id.
/// The JSON that a timing harness prints gives its timings. Files from elsewhere are copied into the study's folder.
[[nodiscard]] Result<std::string> withFiles(const Study& study, const std::vector<std::filesystem::path>& files,
                                            const NewVariants& choices, const Progress& progress = {});

/// Without a factor, it is the one in which the two differ.
[[nodiscard]] Result<std::string> withPair(const Study& study, const std::string& a, const std::string& b,
                                           const std::string& factor = {});

/// The keys are those of `environment`; any in capitals is a variable. An empty text removes a key, and unsets a
/// variable.
[[nodiscard]] Result<std::string> withEnvironment(const Study& study, const Settings& settings);

} // namespace assay::spill
