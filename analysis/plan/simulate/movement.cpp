#include "analysis/plan/ops/arguments.h"
#include "analysis/plan/simulate/kernels.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace assay::plan {

namespace {

std::int64_t checkedIndex(double value, std::int64_t size)
{
    if (value < 0 || value >= static_cast<double>(size) || value != std::floor(value)) {
        refuseCall("an index", fmt::format("in [0, {})", size), fmt::format("{}", value));
    }
    return static_cast<std::int64_t>(value);
}

/// The result, where `edit(index)` turns the place of one of its elements into that element's place in x.
Tensor picked(const Work& work, const auto& edit)
{
    const Tensor& x = work.inputs[0];
    const Strides strides = stridesOf(x.shape);
    Index source;
    return generated(work.shapes[0], [&](const Index& index) {
        source = index;
        edit(source);
        return x.at(offsetOf(source, strides));
    });
}

Tensor concat(const Work& work)
{
    const std::size_t dimension = dimensionOf(work.call);
    Tensor y = filled(work.shapes[0]);
    const Strides strides = stridesOf(y.shape);
    std::int64_t start = 0;
    for (const Tensor& x : work.inputs) {
        forEachIndex(x.shape, [&](const Index& index, std::int64_t offset) {
            y.at(start + offsetOf(index, strides)) = x.at(offset);
        });
        start += x.shape[dimension] * strides[dimension];
    }
    return y;
}

/// For split and unbind.
Tensors parts(const Work& work)
{
    const Tensor& x = work.inputs[0];
    const std::size_t dimension = dimensionOf(work.call);
    Block block{Index(x.shape.size()), x.shape};
    Tensors results;
    for (const Shape& shape : work.shapes) {
        block.shape[dimension] = shape.size() == x.shape.size() ? shape[dimension] : 1;
        results.push_back({shape, cut(x, block).values});
        block.begin[dimension] += block.shape[dimension];
    }
    return results;
}

Tensor padded(const Work& work)
{
    const Tensor& x = work.inputs[0];
    const Strides strides = stridesOf(x.shape);
    const auto padding = paddingOf(work.call);
    return generated(work.shapes[0], [&](const Index& index) {
        std::int64_t offset = 0;
        for (std::size_t dimension = 0; dimension < index.size(); ++dimension) {
            const std::int64_t at = index[dimension] - padding[dimension].first;
            if (at < 0 || at >= x.shape[dimension]) {
                return 0.0;
            }
            offset += at * strides[dimension];
        }
        return x.at(offset);
    });
}

Tensor repeated(const Work& work)
{
    const std::int64_t repeats = integerOf(work.call, "repeats", 1);
    if (isNull(work.call, "dim")) {
        return generated(work.shapes[0], [&](const Index& index) { return work.inputs[0].at(index[0] / repeats); });
    }
    return picked(work, [&, dimension = dimensionOf(work.call)](Index& index) { index[dimension] /= repeats; });
}

/// For index_select and gather.
Tensor gathered(const Work& work)
{
    const std::size_t dimension = dimensionOf(work.call);
    const Tensor& indices = work.inputs[1];
    Strides strides = stridesOf(indices.shape);
    if (work.call.op->family == Family::IndexSelect) {
        strides.assign(work.shapes[0].size(), 0);
        strides[dimension] = 1;
    }
    return picked(work, [&](Index& index) {
        index[dimension] = checkedIndex(indices.at(offsetOf(index, strides)), work.inputs[0].shape[dimension]);
    });
}

Tensor scattered(const Work& work)
{
    const std::size_t dimension = dimensionOf(work.call);
    Tensor y = work.inputs[0];
    const Strides strides = stridesOf(y.shape);
    const Strides sourceStrides = stridesOf(work.inputs[2].shape);
    forEachIndex(work.inputs[1].shape, [&](const Index& index, std::int64_t offset) {
        const std::int64_t shift = checkedIndex(work.inputs[1].at(offset), y.shape[dimension]) - index[dimension];
        y.at(offsetOf(index, strides) + (shift * strides[dimension])) =
            work.inputs[2].at(offsetOf(index, sourceStrides));
    });
    return y;
}

Tensor gatheredNd(const Work& work)
{
    const Tensor& x = work.inputs[0];
    const Tensor& indices = work.inputs[1];
    const auto depth = static_cast<std::size_t>(indices.shape.back());
    const Strides strides = stridesOf(x.shape);
    Tensor y = filled(work.shapes[0]);
    auto out = y.values.begin();
    for (std::size_t first = 0; first < indices.values.size(); first += depth) {
        std::int64_t start = 0;
        for (std::size_t dimension = 0; dimension < depth; ++dimension) {
            start += checkedIndex(indices.values[first + dimension], x.shape[dimension]) * strides[dimension];
        }
        out = std::copy_n(x.values.begin() + start, strides[depth - 1], out);
    }
    return y;
}

Tensor embedded(const Work& work)
{
    const Tensor& weight = work.inputs[1];
    const std::int64_t width = weight.shape[1];
    Tensor y = filled(work.shapes[0]);
    auto out = y.values.begin();
    for (const double index : work.inputs[0].values) {
        const double row = index - static_cast<double>(work.firstRow.value_or(0));
        if (!work.firstRow || (row >= 0 && row < static_cast<double>(weight.shape[0]))) {
            std::copy_n(weight.values.begin() + (checkedIndex(row, weight.shape[0]) * width), width, out);
        }
        out += width;
    }
    return y;
}

/// An order in which a value that is not a number is the greatest, as in PyTorch.
bool isBelow(double a, double b)
{
    return std::isnan(b) ? !std::isnan(a) : a < b;
}

Tensor isIn(const Work& work)
{
    std::vector<double> test = work.inputs[1].values;
    std::ranges::sort(test, isBelow);
    Tensor y = work.inputs[0];
    for (double& value : y.values) {
        value = !std::isnan(value) && std::ranges::binary_search(test, value, isBelow) ? 1 : 0;
    }
    return y;
}

/// The first `count` values along `dim` in sorted order, and where they were: sort, topk, max_dim and argmax.
Tensors ranked(const Work& work, std::int64_t count, bool isDescending)
{
    const Tensor& x = work.inputs[0];
    const std::size_t dimension = dimensionOf(work.call);
    const std::int64_t length = x.shape[dimension];
    const std::int64_t step = stridesOf(x.shape)[dimension];
    Tensors results(2, filled(work.shapes[0]));
    Index order(static_cast<std::size_t>(length));
    for (std::int64_t lane = 0; lane < std::ssize(x.values) / length; ++lane) {
        const auto valueAt = [&](std::int64_t at) {
            return x.at((((lane / step * length) + at) * step) + (lane % step));
        };
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(
            order, [&](double a, double b) { return isDescending ? isBelow(b, a) : isBelow(a, b); }, valueAt);
        for (std::int64_t place = 0; place < count; ++place) {
            const std::int64_t offset = (((lane / step * count) + place) * step) + (lane % step);
            results[0].at(offset) = valueAt(order[static_cast<std::size_t>(place)]);
            results[1].at(offset) = static_cast<double>(order[static_cast<std::size_t>(place)]);
        }
    }
    results.erase(results.begin(), results.end() - std::ssize(work.shapes));
    return results;
}

} // namespace

std::optional<Tensors> runMovement(const Work& work)
{
    const Tensor& x = work.inputs[0];
    const Shape& shape = work.shapes[0];
    if (work.call.op->name == "sort") {
        return ranked(work, x.shape[dimensionOf(work.call)], false);
    }
    switch (work.call.op->family) {
    case Family::Pick:
        return ranked(work, 1, true);
    case Family::TopK:
        return ranked(work, integerOf(work.call, "k", 1), true);
    case Family::Permute:
    case Family::Transpose:
        return Tensors{permuted(x, permutationOf(work.call))};
    case Family::Unsqueeze:
    case Family::Squeeze:
    case Family::Reshape:
        return Tensors{Tensor{shape, x.values}};
    case Family::Expand:
        return Tensors{broadcastTo(x, shape)};
    case Family::Concat:
        return Tensors{concat(work)};
    case Family::Split:
    case Family::Unbind:
        return parts(work);
    case Family::Slice:
        return Tensors{cut(x, {listOf(work.call, "begin"), shape})};
    case Family::Pad:
        return Tensors{padded(work)};
    case Family::Tile:
        return Tensors{
            picked(work, [&](Index& at) { std::ranges::transform(at, x.shape, at.begin(), std::modulus()); })};
    case Family::Repeat:
        return Tensors{repeated(work)};
    case Family::IndexSelect:
    case Family::Gather:
        return Tensors{gathered(work)};
    case Family::Scatter:
        return Tensors{scattered(work)};
    case Family::GatherNd:
        return Tensors{gatheredNd(work)};
    case Family::Embedding:
        return Tensors{embedded(work)};
    case Family::IsIn:
        return Tensors{isIn(work)};
    default:
        return std::nullopt;
    }
}

} // namespace assay::plan
