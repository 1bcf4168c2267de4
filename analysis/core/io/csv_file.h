// Reads a sheet as people and spreadsheets save it: separated by commas, semicolons or tabs, with any line ending, and
// perhaps with empty rows or a title above the header.
#pragma once

#include "analysis/core/table.h"

namespace assay {

struct CsvFile {
    /// Every cell is text or blank. The apostrophe that keeps a text from being taken for a formula is removed.
    Table table;
    std::vector<std::uint64_t> lines; ///< on which each row ends
    char separator = ',';
};

/// The header is the first row that names all of `required`, in any case, which also settles the separator.
[[nodiscard]] Result<CsvFile> readCsvFile(const std::filesystem::path& path,
                                          std::span<const std::string_view> required);

} // namespace assay
