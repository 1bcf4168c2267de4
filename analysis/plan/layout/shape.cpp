#include "analysis/plan/layout/shape.h"

#include "analysis/core/text.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

namespace assay::plan {

namespace {

constexpr std::string_view kBadShape = "bad_shape";

} // namespace

std::int64_t elementCount(std::span<const std::int64_t> shape)
{
    std::int64_t count = 1;
    for (const std::int64_t size : shape) {
        count = size > 0 && count > kCountless / size ? kCountless : count * size;
    }
    return count;
}

std::string listText(std::span<const std::int64_t> numbers)
{
    return fmt::format("[{}]", fmt::join(numbers, ", "));
}

std::optional<std::vector<std::int64_t>> parseList(std::string_view text)
{
    text = trimmed(text);
    if ((text.starts_with('[') && text.ends_with(']')) || (text.starts_with('(') && text.ends_with(')'))) {
        text = trimmed(text.substr(1, text.size() - 2));
    }
    std::vector<std::int64_t> numbers;
    for (const std::string_view item : split(text, ',')) {
        const std::optional<std::int64_t> number = toInteger(trimmed(item));
        if (!number || *number > kLargestSize || *number < -kLargestSize) {
            return std::nullopt;
        }
        numbers.push_back(*number);
    }
    return numbers;
}

Result<> checkShape(const Shape& shape)
{
    if (shape.size() > kMostDimensions) {
        return failure(kBadShape, {},
                       fmt::format("A tensor may have {} dimensions, not {}.", kMostDimensions, shape.size()));
    }
    if (std::ranges::any_of(shape, [](std::int64_t size) { return size < 1 || size > kLargestSize; }) ||
        elementCount(shape) == kCountless) {
        return failure(
            kBadShape, {},
            fmt::format("The shape {} needs sizes from 1 to 2^31, and fewer than 2^62 elements.", listText(shape)));
    }
    return {};
}

Result<Shape> parseShape(std::string_view text)
{
    static const RE2 kTimes("[xX×，]");
    std::string list(text);
    RE2::GlobalReplace(&list, kTimes, ",");
    const std::optional<Shape> shape = parseList(list);
    if (!shape) {
        return failure(kBadShape, {},
                       fmt::format("\"{}\" is not a shape. Write it as [4,6], or [] for a scalar.", printable(text)));
    }
    return checkShape(*shape).map([&] { return *shape; });
}

Result<std::vector<Shape>> parseShapes(std::string_view text)
{
    static const RE2 kBetween(R"(([\])])[\s,，]*([\[(]))");
    std::string joined(trimmed(text));
    RE2::GlobalReplace(&joined, kBetween, R"(\1;\2)");
    std::vector<Shape> shapes;
    for (const std::string_view item : split(joined, ';')) {
        const Result<Shape> shape = parseShape(item);
        if (!shape) {
            return Failure(shape.error());
        }
        shapes.push_back(*shape);
    }
    return shapes;
}

std::string shapesText(std::span<const Shape> shapes)
{
    std::string text;
    for (const Shape& shape : shapes) {
        text += fmt::format("{}[{}]", text.empty() ? "" : " ", fmt::join(shape, ","));
    }
    return text;
}

} // namespace assay::plan
