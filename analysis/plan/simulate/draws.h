// Random inputs for a call, within what each may hold. A seed gives the same values on every machine.
#pragma once

#include "analysis/plan/ops/operator.h"
#include "analysis/plan/simulate/tensor.h"

#include <random>

namespace assay::plan {

class Draws {
public:
    explicit Draws(std::uint64_t seed)
        : m_engine(seed)
    {
    }

    /// An input of a described operator is drawn for the first step that is particular about it.
    [[nodiscard]] Tensor input(const Call& call, std::size_t input);
    [[nodiscard]] Tensor booleans(const Shape& shape, double probability = 0.5);

private:
    /// In [0, 1).
    double uniform();
    double below(std::int64_t limit);
    Tensor indices(const Call& call, std::size_t input);

    std::mt19937_64 m_engine;
};

} // namespace assay::plan
