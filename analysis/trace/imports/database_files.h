// Gets a capture to where SQLite can read it: as it lies, unpacked, or exported by the user's own nsys.
#pragma once

#include "analysis/trace/imports/byte_window.h"
#include "analysis/trace/trace.h"

namespace assay::trace {

inline constexpr std::string_view kSqliteSignature("SQLite format 3\0", 16);
inline constexpr std::string_view kNsightReportSignature = "NVIDIA Tegra Profiler Report";

// `liesAsIs` says that the file is a regular one and not compressed.

[[nodiscard]] Result<Trace> readDatabase(ByteWindow& input, bool liesAsIs, const Progress& progress);
/// Runs $ASSAY_NSYS, or else the nsys on PATH.
[[nodiscard]] Result<Trace> readNsightReport(ByteWindow& input, bool liesAsIs, const Progress& progress);

} // namespace assay::trace
