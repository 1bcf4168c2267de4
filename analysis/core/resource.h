// Files of resources/ that are built into the programs. `assay_embed_texts` makes the list for an area.
#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace assay {

struct Resource {
    std::string_view path; ///< below resources/
    std::string_view text;
};

/// That of the one whose path ends so, which must be there.
[[nodiscard]] std::string_view resourceText(std::span<const Resource> resources, std::string_view name);

/// The lines of a text, split at tabs. Comments and empty lines are left out.
[[nodiscard]] std::vector<std::vector<std::string_view>> tabbedRows(std::string_view text);

} // namespace assay
