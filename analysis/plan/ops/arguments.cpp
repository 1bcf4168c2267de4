#include "analysis/plan/ops/arguments.h"

#include "analysis/core/text.h"

#include <re2/re2.h>

#include <algorithm>
#include <numeric>

namespace assay::plan {

namespace {

const Attribute& given(const Call& call, std::string_view name)
{
    const Attribute* value = call.attribute(name);
    if (value == nullptr) {
        refuseCall(name, "given", "nothing");
    }
    return *value;
}

template <typename T>
const T& typed(const Call& call, std::string_view name, std::string_view expected)
{
    const Attribute& value = given(call, name);
    if (!std::holds_alternative<T>(value)) {
        refuseCall(name, expected, attributeText(value));
    }
    return std::get<T>(value);
}

std::size_t normalised(std::int64_t dimension, std::string_view name, std::size_t dimensionCount)
{
    const auto count = static_cast<std::int64_t>(dimensionCount);
    if (dimension < -count || dimension >= count) {
        refuseCall(name, fmt::format("in [{}, {})", -count, count), std::to_string(dimension));
    }
    return static_cast<std::size_t>(dimension < 0 ? dimension + count : dimension);
}

std::vector<bool> marked(const Call& call)
{
    std::vector<bool> marks(call.shapes[0].size());
    for (const std::size_t dimension : dimensionsOf(call, "dim")) {
        marks[dimension] = true;
    }
    return marks;
}

} // namespace

void refuseCall(std::string_view what, std::string_view expected, std::string_view actual)
{
    throw IllegalCall(fmt::format("{} should be {}, but got {}", what, expected, actual));
}

std::string messageFor(const Operator& op, std::string_view complaint)
{
    return fmt::format("For {}, {}.", op.name, complaint);
}

bool isNull(const Call& call, std::string_view name)
{
    return std::holds_alternative<std::monostate>(given(call, name));
}

bool flagOf(const Call& call, std::string_view name)
{
    return typed<bool>(call, name, "true or false");
}

std::int64_t integerOf(const Call& call, std::string_view name, std::int64_t least, std::int64_t most)
{
    const std::int64_t number = typed<std::int64_t>(call, name, "a whole number");
    if (number < least || number > most) {
        refuseCall(name, fmt::format("from {} to {}", least, most), std::to_string(number));
    }
    return number;
}

std::vector<std::int64_t> listOf(const Call& call, std::string_view name)
{
    if (const auto* number = std::get_if<std::int64_t>(&given(call, name))) {
        return {*number};
    }
    return typed<std::vector<std::int64_t>>(call, name, "a list of whole numbers");
}

std::size_t dimensionOf(const Call& call, std::string_view name, std::size_t extra)
{
    return normalised(typed<std::int64_t>(call, name, "a dimension"), name, call.shapes[0].size() + extra);
}

std::vector<std::size_t> dimensionsOf(const Call& call, std::string_view name)
{
    const std::vector<std::int64_t> numbers = listOf(call, name);
    std::vector<std::size_t> dimensions;
    for (const std::int64_t number : numbers) {
        dimensions.push_back(normalised(number, name, call.shapes[0].size()));
        if (std::ranges::count(dimensions, dimensions.back()) > 1) {
            refuseCall(name, "distinct dimensions", listText(numbers));
        }
    }
    return dimensions;
}

std::vector<bool> reducedDimensions(const Call& call)
{
    const bool takesAll = isNull(call, "dim") || listOf(call, "dim").empty();
    return takesAll ? std::vector(call.shapes[0].size(), true) : marked(call);
}

std::vector<bool> squeezedDimensions(const Call& call)
{
    const Shape& shape = call.shapes[0];
    const bool takesAll = isNull(call, "dim");
    std::vector<bool> marks = takesAll ? std::vector(shape.size(), false) : marked(call);
    for (std::size_t dimension = 0; dimension < shape.size(); ++dimension) {
        if (takesAll) {
            marks[dimension] = shape[dimension] == 1;
        } else if (marks[dimension] && shape[dimension] != 1) {
            refuseCall(fmt::format("the size of dimension {}", dimension), "1", std::to_string(shape[dimension]));
        }
    }
    return marks;
}

std::vector<std::size_t> permutationOf(const Call& call)
{
    std::vector<std::size_t> order(call.shapes[0].size());
    if (call.op->family == Family::Transpose) {
        std::iota(order.begin(), order.end(), 0);
        const std::size_t first = dimensionOf(call, "dim0");
        const std::size_t second = dimensionOf(call, "dim1");
        std::swap(order[first], order[second]);
        return order;
    }
    if (listOf(call, "dims").size() != order.size()) {
        refuseCall("dims", fmt::format("a permutation of {} dimensions", order.size()), listText(listOf(call, "dims")));
    }
    return dimensionsOf(call, "dims");
}

std::vector<std::pair<std::int64_t, std::int64_t>> paddingOf(const Call& call)
{
    const std::vector<std::int64_t> pad = listOf(call, "pad");
    std::vector<std::pair<std::int64_t, std::int64_t>> padding(call.shapes[0].size());
    if (pad.size() % 2 != 0 || pad.size() / 2 > padding.size()) {
        refuseCall("pad", fmt::format("at most {} pairs", padding.size()), listText(pad));
    }
    for (std::size_t pair = 0; pair < pad.size() / 2; ++pair) {
        padding[padding.size() - 1 - pair] = {pad[2 * pair], pad[(2 * pair) + 1]};
    }
    return padding;
}

std::vector<std::string> einsumTerms(const Call& call)
{
    static const RE2 kForm("([A-Za-z,]*)->([A-Za-z]*)");
    constexpr std::string_view kExpected = "letters for each operand and the result, as in bik,bkj->bij";
    std::string equation = typed<std::string>(call, "eq", kExpected);
    std::erase(equation, ' ');
    std::string operands;
    std::string result;
    if (!RE2::FullMatch(equation, kForm, &operands, &result) ||
        std::ranges::count(operands, ',') + 1 != std::ssize(call.shapes)) {
        refuseCall("eq", kExpected, printable(equation));
    }
    const std::string list = operands + "," + result + ",";
    const std::vector<std::string_view> terms = split(list, ',');
    return {terms.begin(), terms.end()};
}

} // namespace assay::plan
