// ACU's two CSV files: the raw one, with one row about the launch, and the PM one, with a row for each sample.
#pragma once

#include "analysis/ppu/acu/counters.h"
#include "analysis/ppu/evidence/evidence.h"

namespace assay::ppu {

struct AcuLaunch {
    std::string kernelName;
    Extent grid;
    Extent block;
    std::uint64_t device = 0;
    double durationNs = 0;
    std::optional<double> pmIntervalNs;
    std::optional<std::uint64_t> droppedSamples;
    std::optional<std::uint64_t> bufferSizeBytes;
    std::uint64_t cuCount = 0;
    double blocksPerCu = 0;
    std::uint64_t registersPerThread = 0;
    std::uint64_t sharedBytesPerBlock = 0;
    std::vector<std::pair<std::string, std::string>> columns; ///< all of the row, as it was written

    [[nodiscard]] Json json() const;
};

/// ACU-RAW.
[[nodiscard]] AcuLaunch readRawCsv(const std::filesystem::path& file);

inline constexpr auto kPmColumns = std::to_array<std::string_view>(
    {"packet_index", "logical_metric_group", "header_field_1", "header_field_2", "header_field_4", "header_field_5",
     "metric_name", "metric_unit", "sample_index", "window_start_ns", "window_end_ns", "interval_ns", "metric_value",
     "scope", "validity"});
inline constexpr std::size_t kPmValueColumn = 12;

struct PmRow {
    const Stream* stream = nullptr;
    std::size_t index = 0;

    [[nodiscard]] const Sample& sample() const { return stream->samples[index]; }
};

/// In the order of the report.
[[nodiscard]] std::vector<PmRow> pmRowsOf(const Counters& counters);
/// Sets the first cells, all but the value.
void fillPmCells(const Counters& counters, PmRow row, std::vector<std::string>& cells);
/// Behind an apostrophe, if a spreadsheet would take it for a formula.
[[nodiscard]] std::string asText(std::string_view text);

/// Validity is worked out again, rather than read.
[[nodiscard]] Counters readPmCsv(const std::filesystem::path& file);

} // namespace assay::ppu
