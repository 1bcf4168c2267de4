#include "analysis/core/resource.h"

#include "analysis/core/text.h"

#include <algorithm>

namespace assay {

std::string_view resourceText(std::span<const Resource> resources, std::string_view name)
{
    return std::ranges::find_if(resources, [name](const Resource& each) { return each.path.ends_with(name); })->text;
}

std::vector<std::vector<std::string_view>> tabbedRows(std::string_view text)
{
    std::vector<std::vector<std::string_view>> rows;
    for (const std::string_view line : split(text, '\n')) {
        if (!line.empty() && !line.starts_with('#')) {
            rows.push_back(split(line, '\t'));
        }
    }
    return rows;
}

} // namespace assay
