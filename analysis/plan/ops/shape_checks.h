// Checks and arithmetic on shapes that several families share. A check that fails throws IllegalCall.
#pragma once

#include "analysis/plan/ops/operator.h"

namespace assay::plan {

using Shapes = std::vector<Shape>;

void expectShape(const Call& call, std::size_t input, bool isRight, std::string_view expected);
/// An optional input that the call lacks passes.
void expectBroadcast(const Call& call, std::size_t input, const Shape& target);

[[nodiscard]] Shape resized(Shape shape, std::size_t dimension, std::int64_t size);
/// The marked dimensions go, or stay with size 1.
[[nodiscard]] Shape without(const Shape& shape, const std::vector<bool>& marks, bool keepsDimensions);
/// The same for `dim` of the first input.
[[nodiscard]] Shape withoutDim(const Call& call, bool keepsDimension);
[[nodiscard]] Shape broadcastShape(std::span<const Shape> shapes);
/// Without its last `count` dimensions.
[[nodiscard]] Shape leading(const Shape& shape, std::size_t count);
[[nodiscard]] Shape joined(Shape first, std::span<const std::int64_t> second);

/// The results of the families that only move or select values.
[[nodiscard]] Shapes movedShapes(const Call& call);

} // namespace assay::plan
