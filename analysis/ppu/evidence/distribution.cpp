#include "analysis/ppu/evidence/distribution.h"

#include <nlohmann/json.hpp>

#include <cmath>

namespace assay::ppu {

Json durationsJson(const Stats& stats, Mean mean)
{
    Json json{{"count", stats.count},
              {"min_ns", std::llround(stats.least)},
              {"median_ns", stats.count % 2 == 1 ? Json(std::llround(stats.median)) : Json(stats.median)}};
    if (mean == Mean::Given) {
        json["mean_ns"] = stats.mean;
    }
    json["max_ns"] = std::llround(stats.greatest);
    return json;
}

} // namespace assay::ppu
