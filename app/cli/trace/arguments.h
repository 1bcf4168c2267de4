// The options that the trace commands share.
#pragma once

#include "analysis/trace/sheets/sheet_list.h"
#include "app/cli/command.h"

namespace assay::cli {

inline constexpr auto kTraceHelp =
    "A trace of PyTorch, Nsight Systems, XProf, rocprofv3 or Perfetto: plain, gzip or zstd. - is standard input";

/// Each of these is for the first trace and then for the one that it is compared with.
struct TraceArguments {
    trace::Both<std::string> path;
    trace::Both<std::string> platform;
    trace::Both<std::string> capture;

    std::string from;
    std::string to;
    std::string annotation;
    std::string step;
    std::string phase;

    std::vector<std::string> models;
    trace::OperatorOptions operators;

    trace::GpuTimelineOptions timeline;
    std::string microIdle;
    std::string shortKernel;

    /// `options` followed by those for the scope.
    [[nodiscard]] std::vector<Option> withScopeOptions(std::vector<Option> options);
    /// The same, and those for the analysis of operators.
    [[nodiscard]] std::vector<Option> withAnalysisOptions(std::vector<Option> options);
    /// The same, and those that shape sheets.
    [[nodiscard]] std::vector<Option> withSheetOptions(std::vector<Option> options);

    /// The traces, and the files that are read with them.
    [[nodiscard]] std::vector<std::filesystem::path> inputs() const;
    [[nodiscard]] Result<trace::ScopeSubject> subjectIn(const trace::TraceAnalysis& analysis) const;
};

/// Saves a sheet as a workbook if `output` ends in .xlsx, and else as CSV.
[[nodiscard]] Result<> saveSheet(const Sheet& sheet, const std::string& output, const TraceArguments& arguments);

} // namespace assay::cli
