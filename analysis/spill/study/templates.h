// Studies to start from, with kernels that run as they are and no results.
#pragma once

#include "analysis/core/diagnostic.h"

namespace assay::spill {

struct Template {
    std::string name;
    std::string description;
};

/// The last is `empty`, for a study that is put together from files.
[[nodiscard]] const std::vector<Template>& templates();

/// Into a folder that is new or empty. Without `arch` it is that of this machine's GPU, or else the template's own.
/// Gives the study's file.
[[nodiscard]] Result<std::filesystem::path> writeTemplate(std::string_view name, const std::filesystem::path& folder,
                                                          std::string arch = {});

} // namespace assay::spill
