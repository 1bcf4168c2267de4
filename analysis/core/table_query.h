// Filtering and sorting a table, as a list of its row numbers.
#pragma once

#include "analysis/core/table.h"

namespace assay {

struct TableQuery {
    /// Every word must occur, in any case, in one of the row's text cells.
    std::string filter;
    /// By raw value; rows without one come last, and ties keep the table's order.
    std::optional<std::size_t> sortColumn;
    bool descending = false;
};

struct TableRows {
    std::vector<std::uint32_t> rows;
    /// Per column, the value that fills a cost bar; 0 for other columns. The filter does not change it.
    std::vector<double> fullBar;
};

[[nodiscard]] Result<TableRows> queryTable(const Table& table, const TableQuery& query, const Progress& progress = {});

} // namespace assay
