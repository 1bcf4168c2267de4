#include "analysis/spill/resources.h"

#include <array>

namespace assay::spill {

std::string_view resource(std::string_view name)
{
    static constexpr auto kResources = std::to_array<Resource>({
#include "generated/spill_resources.inc"
    });
    return resourceText(kResources, name);
}

} // namespace assay::spill
