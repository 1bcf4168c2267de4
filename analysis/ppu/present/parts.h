// The presentation of each kind of result. `present` adds what they all say of their standing.
#pragma once

#include "analysis/core/text.h"
#include "analysis/ppu/bounds/comparison.h"
#include "analysis/ppu/bounds/envelope.h"
#include "analysis/ppu/critical_path/closure.h"
#include "analysis/ppu/joint/joint.h"
#include "analysis/ppu/present/presentation.h"

#include <cmath>

namespace assay::ppu {

/// Lists that could run to thousands end here, and their tables have the rest.
inline constexpr std::size_t kMostStatements = 12;

[[nodiscard]] Presentation presentTimeline(const std::shared_ptr<const Timeline>& timeline,
                                           const std::filesystem::path& file);
/// Either may be null.
[[nodiscard]] Presentation presentCounters(const Counters* counters, const AcuLaunch* launch);
[[nodiscard]] Presentation presentComparison(const Comparison& comparison);
[[nodiscard]] Presentation presentCalibration(const Calibration& calibration);
/// Of one extraction. A kind of bound that none of them has is unknown.
[[nodiscard]] Presentation presentHeadroom(std::span<const std::shared_ptr<const Envelope>> envelopes);
[[nodiscard]] Presentation presentMeasurement(const Measurement& measurement);
[[nodiscard]] Presentation presentCriticalPath(const std::shared_ptr<const CriticalPath>& path);
[[nodiscard]] Presentation presentJoint(const std::shared_ptr<const Joint>& joint);
[[nodiscard]] Presentation presentJournal(const Journal& journal);

[[nodiscard]] Statement statementOf(const Stream& stream);
[[nodiscard]] Statement statementOf(const Measurement& measurement, std::string_view what);
/// The windows of some streams of one unit, with what is unusable hatched.
[[nodiscard]] Figure counterChart(std::span<const Stream* const> streams, std::optional<double> durationNs);

[[nodiscard]] inline std::string durationText(double lengthNs)
{
    return formatDuration(std::llround(std::clamp(lengthNs, -0x1p62, 0x1p62)));
}

/// "+1.22%".
[[nodiscard]] std::string changeText(double share);
/// "44.48%", "749 cycles".
[[nodiscard]] std::string valueText(double value, std::string_view unit);

[[nodiscard]] inline Cell countCell(std::size_t count)
{
    return static_cast<std::int64_t>(count);
}

} // namespace assay::ppu
