#include "analysis/plan/layout/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bitset>

namespace assay::plan {

namespace {

constexpr auto kReductions = std::to_array<std::string_view>({"sum", "avg", "max", "min", "prod", "all"});

} // namespace

std::string_view nameOf(Reduction reduction)
{
    return reduction == Reduction::Unknown ? "?" : kReductions[static_cast<std::size_t>(reduction)];
}

Reduction reductionNamed(std::string_view name)
{
    return static_cast<Reduction>(std::ranges::find(kReductions, name) - kReductions.begin());
}

bool Layout::isSharded() const
{
    return !std::ranges::all_of(map, &Axes::empty);
}

Layout replicated(std::size_t dimensionCount)
{
    return {std::vector<Axes>(dimensionCount), {}};
}

Layout withoutUnitAxes(Layout layout, const Mesh& mesh)
{
    const auto isUnit = [&](Axis axis) { return mesh.shape[axis] == 1; };
    for (Axes& axes : layout.map) {
        std::erase_if(axes, isUnit);
    }
    std::erase_if(layout.partial, [&](const auto& entry) { return isUnit(entry.first); });
    return layout;
}

std::vector<Placement> placementsOf(const Layout& layout, const Mesh& mesh)
{
    std::vector<Placement> placements(mesh.axisCount());
    for (std::size_t dimension = 0; dimension < layout.map.size(); ++dimension) {
        for (const Axis axis : layout.map[dimension]) {
            placements[axis] = {.kind = Placement::Kind::Shard, .dimension = dimension};
        }
    }
    for (const auto& [axis, reduction] : layout.partial) {
        placements[axis] = {.kind = Placement::Kind::Partial, .reduction = reduction};
    }
    return placements;
}

Layout layoutOf(std::span<const Placement> placements, std::size_t dimensionCount)
{
    Layout layout = replicated(dimensionCount);
    for (Axis axis = 0; axis < placements.size(); ++axis) {
        const Placement& placement = placements[axis];
        if (placement.kind == Placement::Kind::Shard) {
            layout.map.resize(std::max(layout.map.size(), placement.dimension + 1));
            layout.map[placement.dimension].push_back(axis);
        } else if (placement.kind == Placement::Kind::Partial) {
            layout.partial[axis] = placement.reduction;
        }
    }
    return layout;
}

bool isInMeshOrder(const Layout& layout)
{
    return std::ranges::all_of(layout.map, [](const Axes& axes) { return std::ranges::is_sorted(axes); });
}

std::optional<LayoutFault> axisFault(const Layout& layout, const Mesh& mesh)
{
    std::bitset<kMostAxes> used;
    const auto use = [&](Axis axis, std::optional<std::size_t> dimension) -> std::optional<LayoutFault> {
        if (axis >= mesh.axisCount()) {
            return LayoutFault{LayoutFault::Kind::UnknownAxis, dimension};
        }
        if (used[axis]) {
            return LayoutFault{LayoutFault::Kind::AxisTwice, dimension, axis};
        }
        used.set(axis);
        return std::nullopt;
    };
    for (std::size_t dimension = 0; dimension < layout.map.size(); ++dimension) {
        for (const Axis axis : layout.map[dimension]) {
            if (const auto fault = use(axis, dimension)) {
                return fault;
            }
        }
    }
    for (const auto& [axis, reduction] : layout.partial) {
        if (const auto fault = use(axis, std::nullopt)) {
            return fault;
        }
        if (reduction == Reduction::Unknown) {
            return LayoutFault{LayoutFault::Kind::UnknownReduction};
        }
    }
    return std::nullopt;
}

std::optional<LayoutFault> layoutFault(const Layout& layout, const Shape& shape, const Mesh& mesh)
{
    if (layout.map.size() != shape.size()) {
        return LayoutFault{LayoutFault::Kind::Length};
    }
    if (const auto fault = axisFault(layout, mesh)) {
        return fault;
    }
    for (std::size_t dimension = 0; dimension < shape.size(); ++dimension) {
        if (!layout.map[dimension].empty() && shape[dimension] % mesh.blockCount(layout.map[dimension]) != 0) {
            return LayoutFault{LayoutFault::Kind::Uneven, dimension};
        }
    }
    return std::nullopt;
}

std::string describe(const LayoutFault& fault, std::string_view name, const Layout& layout, const Shape& shape,
                     const Mesh& mesh)
{
    switch (fault.kind) {
    case LayoutFault::Kind::Length:
        return fmt::format("the length of the tensor map of {} should be {}, but got {}", name, shape.size(),
                           layout.map.size());
    case LayoutFault::Kind::UnknownAxis:
        return fmt::format("each mesh axis of {} should be one of {}, but got another", name,
                           fmt::join(mesh.names, ", "));
    case LayoutFault::Kind::UnknownReduction:
        return fmt::format("the Partial operation of {} should be one of {}, but got another", name,
                           fmt::join(kReductions, ", "));
    case LayoutFault::Kind::AxisTwice:
        return fmt::format("mesh axis {} should be used once in {}, but got two uses", mesh.names[fault.axis], name);
    case LayoutFault::Kind::Uneven:
        break;
    }
    const std::size_t dimension = fault.dimension.value_or(0);
    return fmt::format("dimension {} of {} should be a multiple of its {} blocks, but got {}", dimension, name,
                       mesh.blockCount(layout.map[dimension]), shape[dimension]);
}

Block blockOf(Rank rank, const Layout& layout, const Shape& shape, const Mesh& mesh)
{
    Block block;
    for (std::size_t dimension = 0; dimension < shape.size(); ++dimension) {
        block.shape.push_back(shape[dimension] / mesh.blockCount(layout.map[dimension]));
        block.begin.push_back(block.shape.back() * mesh.blockOf(rank, layout.map[dimension]));
    }
    return block;
}

} // namespace assay::plan
