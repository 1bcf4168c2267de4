// The readers of formats other than Kineto's JSON. Each has a test of the first bytes, after decompression.
#pragma once

#include "analysis/trace/imports/byte_window.h"
#include "analysis/trace/json/json_reader.h"

namespace assay::trace {

/// Calls `read` with the file's content, decompressed, once the window holds its first block.
[[nodiscard]] Result<> withContentOf(InputFile& file, const Progress& progress,
                                     const std::function<Result<>(ByteWindow&)>& read);
[[nodiscard]] Result<> withContentOf(const std::filesystem::path& path, const Progress& progress,
                                     const std::function<Result<>(ByteWindow&)>& read);

/// Chooses the reader by content. `file` has not been read yet.
[[nodiscard]] Result<Trace> readAnyTrace(InputFile& file, const Progress& progress, JsonScratch* scratch);

/// The other files whose content is a part of this trace.
[[nodiscard]] std::vector<std::filesystem::path> filesReadWith(const std::filesystem::path& file);

[[nodiscard]] bool isXProf(std::string_view head);
[[nodiscard]] Result<Trace> readXProf(ByteWindow& input, const Progress& progress);

/// XProf starts alike, so ask isXProf() first.
[[nodiscard]] bool isPerfetto(std::string_view head);
[[nodiscard]] Result<Trace> readPerfetto(ByteWindow& input, const Progress& progress);

[[nodiscard]] bool isRocprofJson(std::string_view head);
[[nodiscard]] Result<Trace> readRocprofJson(ByteWindow& input, const Progress& progress);

[[nodiscard]] bool isRocprofCsv(std::string_view head);
/// Reads the calls, markers and copies in the files beside it too.
[[nodiscard]] Result<Trace> readRocprofCsv(ByteWindow& input, const Progress& progress);
/// The files that are read with this `*kernel_trace.csv`, as far as they exist.
[[nodiscard]] std::vector<std::filesystem::path> csvFilesBeside(const std::filesystem::path& file);

class Database;
[[nodiscard]] bool isNsight(const Database& database);
[[nodiscard]] Result<Trace> readNsight(Database& database, const Progress& progress);

[[nodiscard]] bool isRocpd(const Database& database);
[[nodiscard]] Result<Trace> readRocpd(Database& database, const Progress& progress);

} // namespace assay::trace
