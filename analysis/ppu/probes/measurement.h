// What probes cost: two builds, run in turn in fresh processes. A against B is the clean kernel against minimal probes,
// and B against C is those against denser ones. Either way the arms are called A and B.
#pragma once

#include "analysis/ppu/evidence/examiner.h"

#include <chrono>

namespace assay::ppu {

inline constexpr std::string_view kSampleMark = "__PPU_TIMELINE_SAMPLE__=";

enum class Arm : std::uint8_t { Baseline, Instrumented };
inline constexpr auto kArmLetters = std::to_array<std::string_view>({"A", "B"});
inline constexpr auto kArmWords = std::to_array<std::string_view>({"baseline", "instrumented"});

struct Run {
    Arm arm = Arm::Baseline;
    double latencyMs = 0;
    std::shared_ptr<const Json> sample;
};

struct Measurement final : EvidenceOf<Kind::Measurement> {
    [[nodiscard]] Json body(const std::filesystem::path& folder) const override;
    [[nodiscard]] Json summaryJson() const;
    [[nodiscard]] double medianMs(Arm arm) const;
    [[nodiscard]] double relativeOverhead() const
    {
        return (medianMs(Arm::Instrumented) / medianMs(Arm::Baseline)) - 1;
    }

    std::vector<std::string> schedule;
    double maxRelativeChange = 0;
    std::array<std::string, 2> commandSha256; ///< by arm
    std::vector<Run> runs;
};

struct MeasureRequest {
    std::array<std::vector<std::string>, 2> commands; ///< by arm
    std::string workload;
    std::int64_t warmup = 0;
    std::int64_t iterations = 1;
    std::optional<double> maxRelativeChange;
    std::string schedule = "ABBA,BAAB";
    std::chrono::milliseconds timeout = std::chrono::minutes(5); ///< of each run
    std::filesystem::path folder;                                ///< where they run; the current one if empty
};

/// A JSON array of strings. `name` is for messages.
[[nodiscard]] std::vector<std::string> commandIn(std::string_view json, std::string_view name);

/// The one step that starts processes: one at a time, with no shell. `output` is for messages.
[[nodiscard]] std::shared_ptr<Measurement> measure(const MeasureRequest& request, const std::filesystem::path& output,
                                                   const Progress& progress);

/// From the runs that it records.
[[nodiscard]] std::shared_ptr<Measurement> measurementIn(const Field& document);

} // namespace assay::ppu
