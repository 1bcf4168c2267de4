// How a tensor lies over a mesh. Each mesh axis shards one dimension, or holds partial results, or replicates.
#pragma once

#include "analysis/plan/layout/mesh.h"

#include <map>

namespace assay::plan {

/// Unknown stands for a name that is none of these, until rule L01 refuses it.
enum class Reduction : std::uint8_t { Sum, Avg, Max, Min, Prod, All, Unknown };

[[nodiscard]] std::string_view nameOf(Reduction reduction);
[[nodiscard]] Reduction reductionNamed(std::string_view name);

struct Layout {
    std::vector<Axes> map;             ///< for each dimension, the axes that cut it; their order matters
    std::map<Axis, Reduction> partial; ///< over these axes, the true value is the reduction of the ranks' values

    [[nodiscard]] bool isSharded() const;

    friend bool operator==(const Layout&, const Layout&) = default;
};

[[nodiscard]] Layout replicated(std::size_t dimensionCount);
/// An axis of size 1 cuts nothing and reduces nothing.
[[nodiscard]] Layout withoutUnitAxes(Layout layout, const Mesh& mesh);

/// What one mesh axis does to a tensor.
struct Placement {
    enum class Kind : std::uint8_t { Replicate, Shard, Partial };

    Kind kind = Kind::Replicate;
    std::size_t dimension = 0;
    Reduction reduction = Reduction::Sum;

    friend bool operator==(const Placement&, const Placement&) = default;
};

/// One for each mesh axis. They cannot tell in which order two axes cut one dimension.
[[nodiscard]] std::vector<Placement> placementsOf(const Layout& layout, const Mesh& mesh);
/// Axes that share a dimension cut it in mesh order. A dimension past `dimensionCount` lengthens the map.
[[nodiscard]] Layout layoutOf(std::span<const Placement> placements, std::size_t dimensionCount);
/// Whether its placements say all there is to say.
[[nodiscard]] bool isInMeshOrder(const Layout& layout);

/// Why a layout does not suit its tensor.
struct LayoutFault {
    enum class Kind : std::uint8_t { Length, UnknownAxis, UnknownReduction, AxisTwice, Uneven };

    Kind kind = Kind::Length;
    std::optional<std::size_t> dimension;
    Axis axis = 0;
};

/// The faults that need no shape: an axis that is unknown or used twice, or an unknown reduction.
[[nodiscard]] std::optional<LayoutFault> axisFault(const Layout& layout, const Mesh& mesh);
/// Those, a wrong length, and last of all a size that its block count does not divide.
[[nodiscard]] std::optional<LayoutFault> layoutFault(const Layout& layout, const Shape& shape, const Mesh& mesh);
/// "<what> should be <expected>, but got <actual>", of the tensor called `name`.
[[nodiscard]] std::string describe(const LayoutFault& fault, std::string_view name, const Layout& layout,
                                   const Shape& shape, const Mesh& mesh);

struct Block {
    Index begin;
    Shape shape;
};

/// The part of the tensor that `rank` holds. The layout must have no fault.
[[nodiscard]] Block blockOf(Rank rank, const Layout& layout, const Shape& shape, const Mesh& mesh);

} // namespace assay::plan
