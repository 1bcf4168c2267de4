// The sizes of a tensor, and a place in one.
#pragma once

#include "analysis/core/diagnostic.h"

namespace assay::plan {

using Shape = std::vector<std::int64_t>;
using Index = std::vector<std::int64_t>;

inline constexpr std::size_t kMostDimensions = 16;
/// Of one dimension, and of any number in an attribute. The product of two such fits 64 bits.
inline constexpr std::int64_t kLargestSize = std::int64_t{1} << 31;
/// What elementCount gives for this many elements or more.
inline constexpr std::int64_t kCountless = std::int64_t{1} << 62;

[[nodiscard]] std::int64_t elementCount(std::span<const std::int64_t> shape);

/// "[4, 6]".
[[nodiscard]] std::string listText(std::span<const std::int64_t> numbers);
/// "4,6", "[4, 6]", "(4,)" or "[]". Nothing if an item is not a whole number within kLargestSize.
[[nodiscard]] std::optional<std::vector<std::int64_t>> parseList(std::string_view text);

/// Refuses a tensor that is empty or past the limits.
[[nodiscard]] Result<> checkShape(const Shape& shape);
/// A list, or "4x6".
[[nodiscard]] Result<Shape> parseShape(std::string_view text);
/// "[4,6] [6,8]", or shapes joined by `;`.
[[nodiscard]] Result<std::vector<Shape>> parseShapes(std::string_view text);
[[nodiscard]] std::string shapesText(std::span<const Shape> shapes);

} // namespace assay::plan
