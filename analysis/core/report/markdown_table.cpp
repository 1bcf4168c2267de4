#include "analysis/core/report/markdown_table.h"

#include "analysis/core/markdown_text.h"
#include "analysis/core/text.h"

#include <fmt/format.h>

namespace assay {

std::string markdownTable(const Table& table, std::size_t mostRows)
{
    const std::size_t shown = std::min(table.rowCount, mostRows);
    std::vector<TextRow> rows(shown + 1);
    for (const auto& [heading, cell] : table.columns) {
        for (std::size_t row = 0; !heading.isDetail && row <= shown; ++row) {
            rows[row].push_back(escaped(row == 0 ? displayText(heading) : displayText(cell(row - 1), heading)));
        }
    }
    return shown == table.rowCount
               ? tableText(rows)
               : fmt::format("{}\n\nAnd {}.", tableText(rows), countOf(table.rowCount - shown, "more row"));
}

} // namespace assay
