// Small synthetic files in the formats of other profilers, written from their schemas.
#pragma once

#include "analysis/trace/open_trace.h"
#include "tests/support/scratch.h"

#include <map>

namespace assay::test {

// Protobuf fields.
[[nodiscard]] std::string proto(int field, std::uint64_t value);
[[nodiscard]] std::string proto(int field, std::string_view bytes);

/// A packet of sequence 2.
[[nodiscard]] std::string packet(const std::string& fields);
/// A begin and its end. `notes` are integer annotations.
[[nodiscard]] std::string perfettoSlice(int track, std::string_view category, std::string_view name, int startNs,
                                        int endNs, const std::map<std::string, int>& notes);

/// Runs the statements on a new database, and returns its path.
std::filesystem::path writeDatabase(const std::filesystem::path& path, const std::string& statements);

/// Each has two launches, whose kernels `a` and `b` run from 1000 to 1400 and from 1300 to 1900 ns on two streams.
[[nodiscard]] std::string perfettoSample();
[[nodiscard]] std::string xprofSample();
[[nodiscard]] std::string nsightStatements();
[[nodiscard]] std::string rocpdStatements();
[[nodiscard]] std::string rocprofJsonSample();
/// The same kernels, without launches.
[[nodiscard]] std::string rocprofCsvSample();

/// Opens files of any content.
struct Opener : Scratch {
    [[nodiscard]] Result<trace::AnalysisPtr> open(const std::filesystem::path& path) const;
    [[nodiscard]] Result<trace::AnalysisPtr> read(std::string_view content) { return open(write("capture", content)); }
};

} // namespace assay::test
