// Small things that all parts of the findings area use.
#pragma once

#include "analysis/core/text.h"

#include <fmt/format.h>

#include <functional>
#include <numeric>
#include <ranges>

namespace assay::findings {

inline constexpr double kUsPerMs = 1000;

/// As printf does it, which goes by the exact binary value. Scaling by a power of ten would not.
[[nodiscard]] inline double rounded(double value, int decimals)
{
    return toDouble(fmt::format("{:.{}f}", value, decimals)).value_or(0) + 0.0;
}

[[nodiscard]] inline std::optional<double> rounded(std::optional<double> value, int decimals)
{
    return value ? std::optional(rounded(*value, decimals)) : std::nullopt;
}

/// To the three decimals that times have in metrics.
[[nodiscard]] inline double roundedMs(double timeUs)
{
    return rounded(timeUs / kUsPerMs, 3);
}

/// In percent; 0 unless `whole` is positive.
[[nodiscard]] inline double shareOf(double part, double whole)
{
    return whole > 0 ? part / whole * 100 : 0;
}

[[nodiscard]] auto sumOf(const auto& items, const auto& valueOf)
{
    std::remove_cvref_t<decltype(std::invoke(valueOf, *std::ranges::begin(items)))> sum{};
    for (const auto& item : items) {
        sum += std::invoke(valueOf, item);
    }
    return sum;
}

/// Null if there is none.
template <typename Items>
[[nodiscard]] auto* findBy(Items& items, const auto& key, const auto& keyOf)
{
    const auto found = std::ranges::find_if(items, [&](const auto& item) { return std::invoke(keyOf, item) == key; });
    return found == items.end() ? nullptr : &*found;
}

/// For short lists, whose order matters.
void addIfNew(auto& items, const auto& item)
{
    if (std::find(items.begin(), items.end(), item) == items.end()) {
        items.emplace_back(item);
    }
}

} // namespace assay::findings
