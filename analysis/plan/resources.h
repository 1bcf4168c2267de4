// The tables of resources/plan/, which are built into the programs.
#pragma once

#include <string_view>
#include <vector>

namespace assay::plan {

[[nodiscard]] std::vector<std::vector<std::string_view>> resourceRows(std::string_view name);

} // namespace assay::plan
