// Finding a part of a checkout, whichever of its folders the user has named.
#pragma once

#include "analysis/core/diagnostic.h"

namespace assay::plan {

/// `given` joined with the first of `parts`, or with an end of one, that exists. `project` is for the error.
[[nodiscard]] Result<std::filesystem::path> locate(const std::filesystem::path& given, std::string_view project,
                                                   std::initializer_list<std::filesystem::path> parts);

} // namespace assay::plan
