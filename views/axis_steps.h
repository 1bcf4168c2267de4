// Where an axis puts its ticks.
#pragma once

#include <cmath>
#include <initializer_list>

namespace assay {

/// The least of 1, 2 or 5 times a power of ten that is at least `step`, which must be positive.
[[nodiscard]] inline double roundStep(double step)
{
    const double power = std::pow(10.0, std::floor(std::log10(step)));
    for (const double factor : {1.0, 2.0, 5.0}) {
        if (factor * power >= step) {
            return factor * power;
        }
    }
    return 10 * power;
}

} // namespace assay
