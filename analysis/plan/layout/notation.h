// The spellings of a layout. On the mesh (2,2) dp,tp, these three say the same:
//
//     tensor map    (1,-1) Partial(tp:sum)     an entry a dimension; axes count from the last one
//     placements    (Shard(0), Partial(sum))   an entry a mesh axis
//     brief         S(0) P(sum)
#pragma once

#include "analysis/plan/layout/layout.h"

namespace assay::plan {

[[nodiscard]] std::string tensorMapText(const Layout& layout, const Mesh& mesh);
/// Joined by `;`, or a dash for none.
[[nodiscard]] std::string tensorMapsText(std::span<const Layout> layouts, const Mesh& mesh);
[[nodiscard]] std::string placementsText(const Layout& layout, const Mesh& mesh);
[[nodiscard]] std::string briefText(const Placement& placement);
/// The tensor map, if placements cannot say it.
[[nodiscard]] std::string briefText(const Layout& layout, const Mesh& mesh);
/// "dp", "dp then tp", or "none".
[[nodiscard]] std::string axesText(const Axes& axes, const Mesh& mesh);

/// An axis that the mesh lacks is kept as one past its last, for axisFault to find.
[[nodiscard]] std::optional<Layout> parseTensorMap(std::string_view text, const Mesh& mesh);
[[nodiscard]] std::optional<std::vector<Layout>> parseTensorMaps(std::string_view text, const Mesh& mesh);
/// Long or brief.
[[nodiscard]] std::optional<std::vector<Placement>> parsePlacements(std::string_view text);
/// "[(Shard(0), Replicate()), …]".
[[nodiscard]] std::optional<std::vector<std::vector<Placement>>> parsePlacementLists(std::string_view text);
/// In any of the three spellings.
[[nodiscard]] Result<Layout> parseLayout(std::string_view text, const Mesh& mesh, std::size_t dimensionCount);

} // namespace assay::plan
