// The mapping between time and pixels. The view's start is subtracted in 64-bit integers before anything becomes a
// double, so a nanosecond stays a nanosecond at epoch timestamps.
#pragma once

#include "analysis/core/interval.h"
#include "views/axis_steps.h"

#include <bit>
#include <vector>

namespace assay {

struct TimeScale {
    Interval view;
    double left = 0;
    double width = 1;

    [[nodiscard]] double right() const { return left + width; }
    [[nodiscard]] double nsPerPixel() const { return static_cast<double>(view.length()) / width; }

    /// Not limited to the view.
    [[nodiscard]] double xOf(Nanoseconds timeNs) const
    {
        return left + (static_cast<double>(saturatingAdd(timeNs, -view.startNs)) / nsPerPixel());
    }

    [[nodiscard]] double clampedXOf(Nanoseconds timeNs) const { return std::clamp(xOf(timeNs), left, right()); }

    /// Limited to the view.
    [[nodiscard]] Nanoseconds timeAt(double x) const
    {
        return x >= right() ? view.endNs : view.startNs + std::llround(std::max(0.0, x - left) * nsPerPixel());
    }

    /// A power of two that spans one or two pixels, so that small zooms keep the same buckets.
    [[nodiscard]] Nanoseconds bucketNs() const
    {
        return static_cast<Nanoseconds>(std::bit_ceil(static_cast<std::uint64_t>(std::min(nsPerPixel(), 1e18))));
    }

    /// Round times after `originNs`, at least `spacing` pixels apart.
    [[nodiscard]] std::vector<Nanoseconds> ticks(Nanoseconds originNs, double spacing) const
    {
        const Nanoseconds stepNs = std::llround(roundStep(std::clamp(spacing * nsPerPixel(), 1.0, 1e18)));
        std::vector<Nanoseconds> ticks;
        Nanoseconds tickNs = view.startNs - ((view.startNs - originNs) % stepNs);
        for (; tickNs < view.endNs; tickNs = saturatingAdd(tickNs, stepNs)) {
            if (tickNs >= view.startNs) {
                ticks.push_back(tickNs);
            }
        }
        return ticks;
    }
};

} // namespace assay
