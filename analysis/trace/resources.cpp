#include "analysis/trace/resources.h"

#include <array>

namespace assay::trace {

namespace {

constexpr auto kResources = std::to_array<Resource>({
#include "generated/trace_resources.inc"
});

} // namespace

std::vector<Resource> resourcesAt(std::string_view prefix)
{
    std::vector<Resource> found;
    for (const Resource& resource : kResources) {
        if (resource.path.substr(resource.path.find('/') + 1).starts_with(prefix)) {
            found.push_back(resource);
        }
    }
    return found;
}

std::vector<std::vector<std::string_view>> resourceRows(std::string_view name)
{
    return tabbedRows(resourcesAt(name).at(0).text);
}

} // namespace assay::trace
