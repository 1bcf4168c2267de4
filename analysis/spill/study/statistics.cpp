#include "analysis/spill/study/statistics.h"

#include <cmath>
#include <numeric>
#include <tuple>

namespace assay::spill {

namespace {

/// By linear interpolation.
double quantileOf(std::span<const double> sorted, double share)
{
    const double position = share * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(position);
    return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], position - std::floor(position));
}

std::vector<double> sortedCopy(std::span<const double> values)
{
    std::vector<double> sorted(values.begin(), values.end());
    std::ranges::sort(sorted);
    return sorted;
}

/// The largest k with P(Binomial(n, 1/2) < k) <= 0.025. In logarithms, as 2^-n underflows.
std::size_t intervalRank(std::size_t n)
{
    double logTerm = -static_cast<double>(n) * std::log(2.0);
    double below = 0;
    std::size_t k = 0;
    for (; (below += std::exp(logTerm)) <= 0.025; ++k) {
        logTerm += std::log(static_cast<double>(n - k) / static_cast<double>(k + 1));
    }
    return k;
}

/// The ratios form a matrix that rises along b and falls along a, so one walk down a staircase splits it at any value.
struct Split {
    std::uint64_t countUpTo = 0;
    double greatestUpTo = 0;
    double leastAbove = HUGE_VAL;
};

Split splitAt(std::span<const double> a, std::span<const double> b, double value)
{
    Split split;
    std::size_t taken = 0;
    for (const double divisor : a) {
        while (taken < b.size() && b[taken] / divisor <= value) {
            ++taken;
        }
        split.countUpTo += taken;
        split.greatestUpTo = taken > 0 ? std::max(split.greatestUpTo, b[taken - 1] / divisor) : split.greatestUpTo;
        split.leastAbove = taken < b.size() ? std::min(split.leastAbove, b[taken] / divisor) : split.leastAbove;
    }
    return split;
}

std::vector<double> ratiosBetween(std::span<const double> a, std::span<const double> b, double low, double high)
{
    std::vector<double> ratios;
    std::size_t first = 0;
    for (const double divisor : a) {
        while (first < b.size() && b[first] / divisor < low) {
            ++first;
        }
        for (std::size_t at = first; at < b.size() && b[at] / divisor <= high; ++at) {
            ratios.push_back(b[at] / divisor);
        }
    }
    return ratios;
}

std::uint64_t lowRank(const Samples& a, const Samples& b, double z)
{
    const auto n = static_cast<double>(a.sorted.size());
    const auto m = static_cast<double>(b.sorted.size());
    return static_cast<std::uint64_t>(
        std::max(1.0, std::floor((n * m / 2) - (z * std::sqrt(n * m * (n + m + 1) / 12)))));
}

} // namespace

Samples summarise(std::span<const double> inRunOrder)
{
    Samples samples{sortedCopy(inRunOrder)};
    const std::vector<double>& sorted = samples.sorted;
    samples.median = quantileOf(sorted, 0.5);
    samples.iqr = quantileOf(sorted, 0.75) - quantileOf(sorted, 0.25);
    if (const std::size_t k = intervalRank(sorted.size()); k > 0) {
        samples.interval = {sorted[k - 1], sorted[sorted.size() - k]};
    }
    if (const std::size_t half = sorted.size() / 2; half > 0) {
        samples.drift =
            quantileOf(sortedCopy(inRunOrder.last(half)), 0.5) - quantileOf(sortedCopy(inRunOrder.first(half)), 0.5);
    }
    return samples;
}

double kthRatio(std::span<const double> a, std::span<const double> b, std::uint64_t k)
{
    // Both ends are always ratios themselves, so ties and outliers cost no extra rounds.
    double low = b.front() / a.back();
    double high = b.back() / a.front();
    std::uint64_t belowLow = 0;
    std::uint64_t upToHigh = a.size() * b.size();
    while (low < high && upToHigh - belowLow > a.size() + b.size()) {
        const double middle = std::sqrt(low) * std::sqrt(high);
        const Split split = splitAt(a, b, middle >= low && middle < high ? middle : low);
        if (split.countUpTo >= k) {
            std::tie(high, upToHigh) = std::pair(split.greatestUpTo, split.countUpTo);
        } else {
            std::tie(low, belowLow) = std::pair(split.leastAbove, split.countUpTo);
        }
    }
    if (low >= high) {
        return low;
    }
    std::vector<double> rest = ratiosBetween(a, b, low, high);
    const auto wanted = rest.begin() + static_cast<std::ptrdiff_t>(k - belowLow - 1);
    std::ranges::nth_element(rest, wanted);
    return *wanted;
}

Speed Ratio::speed() const
{
    if (low > kSameWithin) {
        return Speed::Slower;
    }
    if (high < 1 / kSameWithin) {
        return Speed::Faster;
    }
    return low >= 1 / kSameWithin && high <= kSameWithin ? Speed::Same : Speed::Inconclusive;
}

double lowestRatioOf(const Samples& a, const Samples& b, double z)
{
    return kthRatio(a.sorted, b.sorted, lowRank(a, b, z));
}

Ratio ratioOf(const Samples& a, const Samples& b, double z)
{
    const std::uint64_t count = a.sorted.size() * b.sorted.size();
    const auto kth = [&](std::uint64_t k) { return kthRatio(a.sorted, b.sorted, k); };
    return {std::midpoint(kth((count + 1) / 2), kth((count / 2) + 1)), lowestRatioOf(a, b, z),
            kth(count + 1 - lowRank(a, b, z))};
}

std::optional<PlaneFit> fitPlane(std::span<const std::array<double, 3>> rows)
{
    std::array<double, 3> mean{};
    for (std::size_t column = 0; column < mean.size(); ++column) {
        // From the first row, so that a column which never varies is exactly its mean.
        for (const auto& row : rows) {
            mean[column] += row[column] - rows.front()[column];
        }
        mean[column] = rows.front()[column] + (mean[column] / static_cast<double>(rows.size()));
    }
    const auto moment = [&](std::size_t i, std::size_t j) {
        return std::accumulate(rows.begin(), rows.end(), 0.0, [&](double sum, const auto& row) {
            return sum + ((row[i] - mean[i]) * (row[j] - mean[j]));
        });
    };
    const double determinant = (moment(0, 0) * moment(1, 1)) - (moment(0, 1) * moment(0, 1));
    if (determinant <= 1e-10 * moment(0, 0) * moment(1, 1) || moment(2, 2) == 0) {
        return std::nullopt;
    }
    const double first = ((moment(0, 2) * moment(1, 1)) - (moment(1, 2) * moment(0, 1))) / determinant;
    const double second = ((moment(1, 2) * moment(0, 0)) - (moment(0, 2) * moment(0, 1))) / determinant;
    return PlaneFit{mean[2] - (first * mean[0]) - (second * mean[1]), first, second,
                    ((first * moment(0, 2)) + (second * moment(1, 2))) / moment(2, 2)};
}

} // namespace assay::spill
