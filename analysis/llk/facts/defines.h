// The addresses and masks of an architecture's configuration fields.
#pragma once

#include "analysis/core/diagnostic.h"

#include <map>

namespace assay::llk {

using Defines = std::map<std::string, std::uint64_t, std::less<>>;

/// From cfg_defines.h, or from a sheet with the columns `name` and `value`.
[[nodiscard]] Result<Defines> readDefines(const std::filesystem::path& file);

} // namespace assay::llk
