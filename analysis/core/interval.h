// Time. Every instant and length is a whole number of nanoseconds, so ends, unions and sums are exact.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <limits>

namespace assay {

using Nanoseconds = std::int64_t;

inline constexpr Nanoseconds kMicrosecond = 1'000;
inline constexpr Nanoseconds kMillisecond = 1'000'000;
inline constexpr Nanoseconds kSecond = 1'000'000'000;
inline constexpr Nanoseconds kEarliest = std::numeric_limits<Nanoseconds>::min();
inline constexpr Nanoseconds kLatest = std::numeric_limits<Nanoseconds>::max();

[[nodiscard]] constexpr double inUs(std::integral auto timeNs)
{
    return static_cast<double>(timeNs) / kMicrosecond;
}

[[nodiscard]] constexpr Nanoseconds saturatingAdd(Nanoseconds a, Nanoseconds b)
{
    Nanoseconds sum = 0;
    if (__builtin_add_overflow(a, b, &sum)) {
        return b > 0 ? kLatest : kEarliest;
    }
    return sum;
}

/// [startNs, endNs).
struct Interval {
    Nanoseconds startNs = 0;
    Nanoseconds endNs = 0;

    /// Where a hull starts from: it is inverted, so the first interval included replaces it.
    [[nodiscard]] static constexpr Interval nothing() { return {kLatest, kEarliest}; }
    [[nodiscard]] static constexpr Interval everything() { return {kEarliest, kLatest}; }

    [[nodiscard]] constexpr bool isNothing() const { return endNs < startNs; }
    [[nodiscard]] constexpr Nanoseconds length() const { return isNothing() ? 0 : endNs - startNs; }
    [[nodiscard]] constexpr bool contains(Nanoseconds timeNs) const { return startNs <= timeNs && timeNs < endNs; }

    /// The shared part, which isNothing() if they lie apart.
    [[nodiscard]] constexpr Interval clippedTo(Interval other) const
    {
        return {std::max(startNs, other.startNs), std::min(endNs, other.endNs)};
    }

    [[nodiscard]] constexpr Interval shiftedBy(Nanoseconds shiftNs) const
    {
        return {saturatingAdd(startNs, shiftNs), saturatingAdd(endNs, shiftNs)};
    }

    /// With `roomNs` more on either side.
    [[nodiscard]] constexpr Interval widenedBy(Nanoseconds roomNs) const
    {
        return {saturatingAdd(startNs, -roomNs), saturatingAdd(endNs, roomNs)};
    }

    constexpr void include(Interval other)
    {
        startNs = std::min(startNs, other.startNs);
        endNs = std::max(endNs, other.endNs);
    }

    friend constexpr bool operator==(Interval, Interval) = default;
};

} // namespace assay
