// The results of TritonBench, from its --output (CSV) or --output-json. A latency there is a median, in milliseconds,
// taken after outliers were removed. It has no interval, so it is shown and feeds no verdict.
#pragma once

#include "analysis/spill/value.h"

namespace assay::spill {

struct BenchResult {
    std::string input;
    std::string provider;
    std::string metric;
    Value value;
    std::string text; ///< where the value is no number, such as an error
};

[[nodiscard]] bool looksLikeTritonBench(std::string_view text);
[[nodiscard]] Result<std::vector<BenchResult>> readTritonBench(std::string_view text,
                                                               const std::filesystem::path& file);
[[nodiscard]] Table tableOf(std::vector<BenchResult> results);

} // namespace assay::spill
