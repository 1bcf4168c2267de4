// Medians and ratios of timings, with intervals from order statistics. Nothing is random, and no outlier is removed.
// The intervals cover noise within a run, not between sessions.
#pragma once

#include "analysis/core/words.h"

#include <cstdint>
#include <span>
#include <vector>

namespace assay::spill {

inline constexpr std::size_t kFewestSamples = 10;
inline constexpr double kPairZ = 1.959964;
/// A sweep makes many comparisons.
inline constexpr double kSweepZ = 3.290527;

struct Samples {
    std::vector<double> sorted;
    double median = 0;
    double iqr = 0;
    std::optional<std::pair<double, double>> interval; ///< 95%, of the median; none for under six samples
    double drift = 0;                                  ///< the median of the last half less that of the first
};

/// There is at least one.
[[nodiscard]] Samples summarise(std::span<const double> inRunOrder);

/// The k-th smallest, from 1, of all ratios b[j] / a[i], without forming them: O((n + m) log(nm)). Both are sorted and
/// positive.
[[nodiscard]] double kthRatio(std::span<const double> a, std::span<const double> b, std::uint64_t k);

enum class Speed : std::uint8_t { Refused, Slower, Faster, Same, Inconclusive };
constexpr auto wordsOf(Speed /*tag*/)
{
    return wordList("refused", "slower", "faster", "same", "inconclusive");
}

/// Within this ratio either way, two times count as the same.
inline constexpr double kSameWithin = 1.02;

/// Of b's time to a's.
struct Ratio {
    double estimate = 1;
    double low = 1;
    double high = 1;

    [[nodiscard]] Speed speed() const;
};

[[nodiscard]] Ratio ratioOf(const Samples& a, const Samples& b, double z);
/// Its `low` alone, for a quarter of the work.
[[nodiscard]] double lowestRatioOf(const Samples& a, const Samples& b, double z);

/// y = constant + perFirst * first + perSecond * second.
struct PlaneFit {
    double constant = 0;
    double perFirst = 0;
    double perSecond = 0;
    double r2 = 0;
};

/// Least squares over rows of (first, second, y). Nothing if they do not determine a plane, or y does not vary.
[[nodiscard]] std::optional<PlaneFit> fitPlane(std::span<const std::array<double, 3>> rows);

} // namespace assay::spill
