// The one file that includes Eigen, which is slow to compile.
#include "analysis/plan/ops/arguments.h"
#include "analysis/plan/ops/result_shapes.h"
#include "analysis/plan/ops/shape_checks.h"
#include "analysis/plan/simulate/kernels.h"
#include "analysis/plan/simulate/simulate.h"

#include <Eigen/Core>
#include <cmath>
#include <numbers>
#include <numeric>

namespace assay::plan {

namespace {

using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Rows = Eigen::Map<Matrix>;
using ConstRows = Eigen::Map<const Matrix>;

constexpr double kLayerNormEpsilon = 1e-5;
constexpr double kRmsNormEpsilon = 1e-6;
/// The terms that an einsum may add up, which it does one by one.
constexpr std::int64_t kMostTerms = 64 * kMostSimulatedElements;

/// All of the tensor, as rows of that width.
Rows rowsOf(Tensor& tensor, std::int64_t width)
{
    return {tensor.values.data(), std::ssize(tensor.values) / width, width};
}

ConstRows rowsOf(const Tensor& tensor, std::int64_t width)
{
    return {tensor.values.data(), std::ssize(tensor.values) / width, width};
}

/// The matrix in the last two dimensions at `index` of the others, which are broadcast.
template <typename AnyTensor>
auto matrixAt(AnyTensor& tensor, const Index& index)
{
    const Shape& shape = tensor.shape;
    const std::int64_t start = offsetOf(index, broadcastStrides(shape, index.size() + 2));
    return decltype(rowsOf(tensor, 1))(tensor.values.data() + start, shape[shape.size() - 2], shape.back());
}

using Function = double (*)(double a, double b, double c);

Function functionOf(const std::string& name)
{
    static const std::map<std::string_view, Function> kFunctions = {
        {"relu", [](double a, double, double) { return std::max(a, 0.0); }},
        {"neg", [](double a, double, double) { return -a; }},
        {"abs", [](double a, double, double) { return std::abs(a); }},
        {"exp", [](double a, double, double) { return std::exp(a); }},
        {"log", [](double a, double, double) { return std::log(a); }},
        {"rsqrt", [](double a, double, double) { return 1 / std::sqrt(a); }},
        {"square", [](double a, double, double) { return a * a; }},
        {"sin", [](double a, double, double) { return std::sin(a); }},
        {"cos", [](double a, double, double) { return std::cos(a); }},
        {"sigmoid", [](double a, double, double) { return 1 / (1 + std::exp(-a)); }},
        {"silu", [](double a, double, double) { return a / (1 + std::exp(-a)); }},
        {"gelu", [](double a, double, double) { return a * (1 + std::erf(a / std::numbers::sqrt2)) / 2; }},
        {"clone", [](double a, double, double) { return a; }},
        {"add", [](double a, double b, double) { return a + b; }},
        {"sub", [](double a, double b, double) { return a - b; }},
        {"mul", [](double a, double b, double) { return a * b; }},
        {"div", [](double a, double b, double) { return a / b; }},
        {"pow", [](double a, double b, double) { return std::pow(a, b); }},
        {"maximum", [](double a, double b, double) { return std::max(a, b); }},
        {"minimum", [](double a, double b, double) { return std::min(a, b); }},
        {"le", [](double a, double b, double) { return a <= b ? 1.0 : 0.0; }},
        {"ge", [](double a, double b, double) { return a >= b ? 1.0 : 0.0; }},
        {"lt", [](double a, double b, double) { return a < b ? 1.0 : 0.0; }},
        {"gt", [](double a, double b, double) { return a > b ? 1.0 : 0.0; }},
        {"where", [](double a, double b, double c) { return a != 0 ? b : c; }},
    };
    return kFunctions.at(name);
}

Tensors broadcastInputs(const Work& work)
{
    Tensors operands;
    for (const Tensor& input : work.inputs) {
        operands.push_back(broadcastTo(input, work.shapes[0]));
    }
    return operands;
}

Tensor elementwise(const Work& work)
{
    const Function function = functionOf(work.call.op->name);
    Tensors operands = broadcastInputs(work);
    Tensor& a = operands.front();
    const Tensor& b = operands[operands.size() / 2];
    const Tensor& c = operands.back();
    for (std::size_t at = 0; at < a.values.size(); ++at) {
        a.values[at] = function(a.values[at], b.values[at], c.values[at]);
    }
    return std::move(a);
}

Tensor withLastTwoSwapped(const Tensor& tensor)
{
    std::vector<std::size_t> order(tensor.shape.size());
    std::iota(order.begin(), order.end(), 0);
    std::swap(order.back(), order[order.size() - 2]);
    return permuted(tensor, order);
}

/// Every product of matrices comes here, so that Eigen's is compiled once.
void multiply(const ConstRows& a, const ConstRows& b, Rows product)
{
    product.noalias() = a * b;
}

Tensor matmul(const Work& work)
{
    const auto operand = [&](const Tensor& input, const Shape& shape, std::string_view flag) {
        const bool isSwapped = input.shape.size() > 1 && flagOf(work.call, flag);
        return Tensor{shape, isSwapped ? withLastTwoSwapped(input).values : input.values};
    };
    const auto [shapeOfA, shapeOfB] = matrixShapes(work.call);
    const Tensor a = operand(work.inputs[0], shapeOfA, "transpose_a");
    const Tensor b = operand(work.inputs[1], shapeOfB, "transpose_b");
    const Shape batch = broadcastShape(std::vector{leading(a.shape, 2), leading(b.shape, 2)});
    Tensor y = filled(joined(batch, Shape{a.shape[a.shape.size() - 2], b.shape.back()}));
    forEachIndex(batch, [&](const Index& index, std::int64_t) {
        multiply(matrixAt(a, index), matrixAt(b, index), matrixAt(y, index));
    });
    return {work.shapes[0], std::move(y.values)};
}

Tensor linear(const Work& work)
{
    const Tensor w = withLastTwoSwapped(work.inputs[1]);
    Tensor y = filled(work.shapes[0]);
    multiply(rowsOf(work.inputs[0], w.shape[0]), rowsOf(w, w.shape[1]), rowsOf(y, w.shape[1]));
    if (work.inputs.size() > 2) {
        const Tensor bias = broadcastTo(work.inputs[2], y.shape);
        rowsOf(y, 1) += rowsOf(bias, 1);
    }
    return y;
}

Tensor reduce(const Work& work)
{
    // Not taken from the catalogue, whose word on the matter is what the simulation checks.
    static const std::map<std::string_view, Reduction> kReductions = {
        {"sum", Reduction::Sum},  {"mean", Reduction::Avg}, {"prod", Reduction::Prod},
        {"amax", Reduction::Max}, {"amin", Reduction::Min}, {"all", Reduction::All}};
    return {work.shapes[0],
            reduced(work.inputs[0], reducedDimensions(work.call), kReductions.at(work.call.op->name)).values};
}

void softmax(Eigen::Map<Eigen::ArrayXd, 0, Eigen::InnerStride<>> lane)
{
    lane = (lane - lane.maxCoeff()).exp();
    lane /= lane.sum();
}

/// For softmax and cumsum.
Tensor along(const Work& work)
{
    Tensor y = work.inputs[0];
    const std::size_t dimension = dimensionOf(work.call);
    const std::int64_t length = y.shape[dimension];
    const std::int64_t step = stridesOf(y.shape)[dimension];
    const bool isSoftmax = work.call.op->name == "softmax";
    for (std::int64_t lane = 0; lane < std::ssize(y.values) / length; ++lane) {
        const std::int64_t start = (lane / step * length * step) + (lane % step);
        if (isSoftmax) {
            softmax({&y.at(start), length, Eigen::InnerStride<>(step)});
            continue;
        }
        for (std::int64_t at = start + step; at < start + (length * step); at += step) {
            y.at(at) += y.at(at - step);
        }
    }
    return y;
}

/// Divides each row by its root mean square, and then applies a weight and a bias if the call has them. Returns the
/// result and the reciprocals.
Tensors normalised(const Work& work, std::int64_t width, bool isCentred, double epsilon)
{
    Tensor y = work.inputs[0];
    Tensor reciprocals = filled({std::ssize(y.values) / width});
    Rows rows = rowsOf(y, width);
    for (Eigen::Index at = 0; at < rows.rows(); ++at) {
        auto row = rows.row(at).array();
        row -= isCentred ? row.mean() : 0;
        reciprocals.at(at) = 1 / std::sqrt(row.square().mean() + epsilon);
        row *= reciprocals.at(at);
        if (work.inputs.size() > 1) {
            row *= rowsOf(work.inputs[1], width).row(0).array();
        }
        if (work.inputs.size() > 2) {
            row += rowsOf(work.inputs[2], width).row(0).array();
        }
    }
    reciprocals.shape = work.shapes.back();
    Tensors results{std::move(y), std::move(reciprocals)};
    results.resize(work.shapes.size());
    return results;
}

Tensor attention(const Work& work)
{
    const Tensor& q = work.inputs[0];
    const Tensor keys = withLastTwoSwapped(work.inputs[1]);
    const Tensor& v = work.inputs[2];
    Tensor y = filled(work.shapes[0]);
    const Shape heads = leading(y.shape, 2);
    const std::int64_t keyCount = keys.shape.back();
    Tensor scores = filled({y.shape[heads.size()], keyCount});
    const Tensor mask = work.inputs.size() > 3 ? work.inputs[3] : filled({});
    const Strides maskStrides = broadcastStrides(mask.shape, y.shape.size());
    const bool isCausal = flagOf(work.call, "is_causal");
    const double scale = 1 / std::sqrt(static_cast<double>(q.shape.back()));
    forEachIndex(heads, [&](const Index& head, std::int64_t) {
        // Neighbouring heads of q share one of k and v.
        const auto groupOf = [&](const Tensor& tensor) {
            Index index = head;
            index.back() /= heads.back() / tensor.shape[heads.size() - 1];
            return matrixAt(tensor, index);
        };
        multiply(matrixAt(q, head), groupOf(keys), rowsOf(scores, keyCount));
        for (std::int64_t row = 0; row < scores.shape[0]; ++row) {
            const std::int64_t seen = isCausal ? std::min(keyCount, row + work.firstRow.value_or(0) + 1) : keyCount;
            const std::int64_t maskRow = offsetOf(joined(head, Index{row}), maskStrides);
            for (std::int64_t key = 0; key < keyCount; ++key) {
                double& score = scores.at((row * keyCount) + key);
                score = key < seen ? (score * scale) + mask.at(maskRow + (key * maskStrides.back())) : 0;
            }
            softmax({&scores.at(row * keyCount), seen, Eigen::InnerStride<>(1)});
        }
        multiply(rowsOf(std::as_const(scores), keyCount), groupOf(v), matrixAt(y, head));
    });
    return y;
}

Tensor rope(const Work& work)
{
    const Tensors operands = broadcastInputs(work);
    const std::int64_t half = work.shapes[0].back() / 2;
    Tensor y = filled(work.shapes[0]);
    for (std::int64_t at = 0; at < std::ssize(y.values); ++at) {
        const double rotated = at / half % 2 == 0 ? -operands[0].at(at + half) : operands[0].at(at - half);
        y.at(at) = (operands[0].at(at) * operands[1].at(at)) + (rotated * operands[2].at(at));
    }
    return y;
}

Tensor einsum(const Work& work)
{
    const std::vector<std::string> terms = einsumTerms(work.call);
    std::string letters;
    Shape sizes;
    std::vector<Strides> strides(terms.size());
    for (std::size_t term = 0; term < terms.size(); ++term) {
        const Shape& shape = term < work.inputs.size() ? work.inputs[term].shape : work.shapes[0];
        const Strides own = broadcastStrides(shape, shape.size());
        for (std::size_t dimension = 0; dimension < shape.size(); ++dimension) {
            const std::size_t letter = (letters + terms[term][dimension]).find(terms[term][dimension]);
            if (letter == letters.size()) {
                letters += terms[term][dimension];
                sizes.push_back(1);
                std::ranges::for_each(strides, [](Strides& each) { each.push_back(0); });
            }
            sizes[letter] = std::max(sizes[letter], shape[dimension]);
            strides[term][letter] += own[dimension];
        }
    }
    if (elementCount(sizes) > kMostTerms) {
        throw TooLarge();
    }
    Tensor y = filled(work.shapes[0]);
    forEachIndex(sizes, [&](const Index& index, std::int64_t) {
        double product = 1;
        for (std::size_t input = 0; input < work.inputs.size(); ++input) {
            product *= work.inputs[input].at(offsetOf(index, strides[input]));
        }
        y.at(offsetOf(index, strides.back())) += product;
    });
    return y;
}

} // namespace

Tensors runArithmetic(const Work& work)
{
    switch (work.call.op->family) {
    case Family::Matmul:
        return {matmul(work)};
    case Family::Linear:
        return {linear(work)};
    case Family::Reduce:
        return {reduce(work)};
    case Family::Along:
        return {along(work)};
    case Family::LayerNorm:
        return normalised(work, elementCount(listOf(work.call, "normalized_shape")), true, kLayerNormEpsilon);
    case Family::RmsNorm:
        return normalised(work, elementCount(work.inputs[1].shape), false, kRmsNormEpsilon);
    case Family::Attention:
        return {attention(work)};
    case Family::Rope:
        return {rope(work)};
    case Family::Einsum:
        return {einsum(work)};
    default:
        return {elementwise(work)};
    }
}

} // namespace assay::plan
