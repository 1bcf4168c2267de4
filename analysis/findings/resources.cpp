#include "analysis/findings/resources.h"

#include "analysis/core/resource.h"

#include <array>

namespace assay::findings {

namespace {

constexpr auto kResources = std::to_array<Resource>({
#include "generated/findings_resources.inc"
});

} // namespace

std::vector<std::vector<std::string_view>> resourceTable(std::string_view name)
{
    return tabbedRows(resourceText(kResources, name));
}

} // namespace assay::findings
