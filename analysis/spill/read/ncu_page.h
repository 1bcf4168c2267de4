// Telling the lines of an Nsight Compute export apart, and explaining a file that has no launches.
#pragma once

#include "analysis/spill/read/ncu_export.h"

namespace assay::spill {

/// Nothing unless the line is a header. A spreadsheet may have changed its separator, quotes and case.
[[nodiscard]] std::optional<NcuTable> tableStartedBy(std::string_view line);
/// Its first cell is all digits.
[[nodiscard]] bool isRecord(std::string_view line, char separator);
[[nodiscard]] Failure whyNoLaunches(std::string_view text, const std::filesystem::path& file);

inline constexpr std::string_view kPermissionError = "ERR_NVGPUCTRPERM";
inline constexpr std::string_view kNcuError = "==ERROR==";

} // namespace assay::spill
