// Tables as CSV and as tab-separated text.
#pragma once

#include "analysis/core/table.h"

namespace assay {

/// UTF-8 with a header line. Text that a spreadsheet would run as a formula gets a leading apostrophe.
[[nodiscard]] std::string toDelimitedText(const Table& table, char separator, std::span<const std::uint32_t> rows,
                                          std::span<const std::size_t> columns);

/// Every column.
[[nodiscard]] std::string toCsv(const Table& table, std::span<const std::uint32_t> rows);
/// Every row and column.
[[nodiscard]] std::string toCsv(const Table& table);

/// The same as a file, which is never whole in memory. It is saved atomically.
[[nodiscard]] Result<> saveCsv(const Table& table, const std::filesystem::path& file);

/// Whether a spreadsheet would compute it. Such a text is written behind an apostrophe.
[[nodiscard]] bool looksLikeFormula(std::string_view text);

} // namespace assay
