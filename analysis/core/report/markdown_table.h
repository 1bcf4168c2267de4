// A Table in the prose of a report.
#pragma once

#include "analysis/core/table.h"

namespace assay {

/// The columns that the window shows, with every cell escaped. A line below says how many rows were left out.
[[nodiscard]] std::string markdownTable(const Table& table, std::size_t mostRows = 200);

} // namespace assay
