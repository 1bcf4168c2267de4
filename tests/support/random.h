// Seeded property tests. A failure names its seed, and the same seed gives the same case on every machine.
#pragma once

#include "tests/support/catch.h"

#include <random>

namespace assay::test {

class Random {
public:
    explicit Random(std::uint64_t seed)
        : m_engine(seed)
    {
    }

    /// Both ends included.
    std::int64_t between(std::int64_t least, std::int64_t most)
    {
        return least + static_cast<std::int64_t>(below(static_cast<std::size_t>(most - least) + 1));
    }
    std::size_t below(std::size_t count) { return m_engine() % count; }
    bool oneIn(std::size_t count) { return below(count) == 0; }

    template <typename T>
    T among(std::initializer_list<T> choices)
    {
        return choices.begin()[below(choices.size())];
    }

private:
    std::mt19937_64 m_engine;
};

void forSeeds(std::uint64_t count, const auto& property)
{
    for (std::uint64_t seed = 1; seed <= count; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        property(random);
    }
}

} // namespace assay::test
