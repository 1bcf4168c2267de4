#include "analysis/core/documents/json_file.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace assay {

void requireFormat(const Field& root, int newestFormat)
{
    if (const double format = root["format"].number(); format > newestFormat) {
        reject(
            "newer_format", root.file(),
            fmt::format("The file has format {}, and this Assay reads up to {}. Update Assay.", format, newestFormat));
    }
}

std::string stringIfAny(const Field& field)
{
    return field ? field.string() : std::string();
}

std::vector<std::string> stringsIfAny(const Field& list)
{
    std::vector<std::string> strings;
    std::ranges::transform(list.itemsIfAny(), std::back_inserter(strings), &Field::string);
    return strings;
}

Json textOrNull(std::string_view text)
{
    return text.empty() ? Json() : Json(text);
}

} // namespace assay
