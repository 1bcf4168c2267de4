// Reading the arguments of a call, with the checks that one device would make.
//
// A failed check throws IllegalCall, which keeps the many small rules readable. It never leaves this area: resultShapes
// and the simulator turn it into a value.
#pragma once

#include "analysis/plan/ops/operator.h"

#include <fmt/format.h>

#include <stdexcept>

namespace assay::plan {

/// Says "<what> should be <expected>, but got <actual>".
struct IllegalCall : std::runtime_error {
    using std::runtime_error::runtime_error;
};

[[noreturn]] void refuseCall(std::string_view what, std::string_view expected, std::string_view actual);

/// In HyperParallel's form: "For <op>, <complaint>."
[[nodiscard]] std::string messageFor(const Operator& op, std::string_view complaint);

[[nodiscard]] bool isNull(const Call& call, std::string_view name);
[[nodiscard]] bool flagOf(const Call& call, std::string_view name);
[[nodiscard]] std::int64_t integerOf(const Call& call, std::string_view name, std::int64_t least,
                                     std::int64_t most = kLargestSize);
/// A single number is a list of one.
[[nodiscard]] std::vector<std::int64_t> listOf(const Call& call, std::string_view name);
/// A dimension of the first input, or of a tensor with `extra` dimensions more. Negative ones count from the end.
[[nodiscard]] std::size_t dimensionOf(const Call& call, std::string_view name = "dim", std::size_t extra = 0);
/// Distinct dimensions of the first input, in the order given.
[[nodiscard]] std::vector<std::size_t> dimensionsOf(const Call& call, std::string_view name);

/// For each dimension of the first input, whether a reduction takes it. Null and [] mean all.
[[nodiscard]] std::vector<bool> reducedDimensions(const Call& call);
/// The same for squeeze, where null means those of size 1.
[[nodiscard]] std::vector<bool> squeezedDimensions(const Call& call);
/// For each dimension of the result of permute or transpose, the one that it was.
[[nodiscard]] std::vector<std::size_t> permutationOf(const Call& call);
/// For each dimension, the zeros that pad adds before and after.
[[nodiscard]] std::vector<std::pair<std::int64_t, std::int64_t>> paddingOf(const Call& call);
/// The letters of each operand of an einsum, and last those of its result.
[[nodiscard]] std::vector<std::string> einsumTerms(const Call& call);

} // namespace assay::plan
