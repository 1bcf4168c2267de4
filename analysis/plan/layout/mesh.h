// Devices arranged in a grid with named axes. Ranks are numbered row-major.
#pragma once

#include "analysis/plan/layout/shape.h"

namespace assay::plan {

/// A mesh axis, counted from the first.
using Axis = std::size_t;
using Axes = std::vector<Axis>;
using Rank = std::int64_t;

inline constexpr std::size_t kMostAxes = 8;
inline constexpr Rank kMostRanks = Rank{1} << 20;

struct Mesh {
    Shape shape;
    std::vector<std::string> names;

    [[nodiscard]] std::size_t axisCount() const { return shape.size(); }
    [[nodiscard]] Rank rankCount() const { return elementCount(shape); }
    /// axisCount() if there is none of that name.
    [[nodiscard]] Axis axisNamed(std::string_view name) const;
    /// How far apart the ranks are that are neighbours along `axis`.
    [[nodiscard]] Rank strideOf(Axis axis) const;
    [[nodiscard]] std::int64_t coordinateOf(Rank rank, Axis axis) const;
    /// Into how many blocks these axes cut a dimension.
    [[nodiscard]] std::int64_t blockCount(const Axes& axes) const;
    /// Which of them `rank` holds. The first axis counts most.
    [[nodiscard]] std::int64_t blockOf(Rank rank, const Axes& axes) const;

    friend bool operator==(const Mesh&, const Mesh&) = default;
};

/// Refuses a mesh past the limits. Without names, the axes get the usual ones: dp, tp, cp and so on.
[[nodiscard]] Result<Mesh> makeMesh(Shape shape, std::vector<std::string> names = {});

enum class AxisNames : std::uint8_t { Optional, Required };

/// "(2,2) dp,tp", "2x2" or "dp=2,tp=2".
[[nodiscard]] Result<Mesh> parseMesh(std::string_view text, AxisNames names = AxisNames::Optional);
/// "(2,2) dp,tp".
[[nodiscard]] std::string meshText(const Mesh& mesh);

/// As Python writes a tuple: "(a,)" for one item.
[[nodiscard]] std::string tupleText(std::span<const std::string> items, std::string_view separator = ",");

} // namespace assay::plan
