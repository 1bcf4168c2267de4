#include "analysis/plan/resources.h"

#include "analysis/core/resource.h"

#include <array>

namespace assay::plan {

std::vector<std::vector<std::string_view>> resourceRows(std::string_view name)
{
    static constexpr auto kResources = std::to_array<Resource>({
#include "generated/plan_resources.inc"
    });
    return tabbedRows(resourceText(kResources, name));
}

} // namespace assay::plan
