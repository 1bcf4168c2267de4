#include "analysis/core/table_writer.h"

#include "analysis/core/text.h"

#include <numeric>

namespace assay {

namespace {

bool looksLikeFormula(std::string_view text)
{
    return !text.empty() && contains("=+-@\t\r", text.substr(0, 1)) && !toInteger(text);
}

void appendField(std::string& out, std::string_view field, char separator)
{
    if (field.find_first_of(std::string{separator, '"', '\n', '\r'}) == std::string_view::npos) {
        out += field;
        return;
    }
    out += '"';
    for (const char c : field) {
        out.append(c == '"' ? 2 : 1, c);
    }
    out += '"';
}

} // namespace

std::string toDelimitedText(const Table& table, char separator, std::span<const std::uint32_t> rows,
                            std::span<const std::size_t> columns)
{
    std::string out;
    const auto appendLine = [&](const auto& fieldOf) {
        for (std::size_t at = 0; at < columns.size(); ++at) {
            out.append(at > 0 ? 1 : 0, separator);
            appendField(out, fieldOf(table.columns[columns[at]]), separator);
        }
        out += '\n';
    };
    appendLine([](const TableColumn& column) { return column.heading.name; });
    for (const std::uint32_t row : rows) {
        appendLine([row](const TableColumn& column) {
            const std::string text = exactText(column.cell(row), column.heading.unit);
            return column.heading.unit == Unit::Text && looksLikeFormula(text) ? "'" + text : text;
        });
    }
    return out;
}

std::string toCsv(const Table& table, std::span<const std::uint32_t> rows)
{
    std::vector<std::size_t> columns(table.columns.size());
    std::iota(columns.begin(), columns.end(), 0);
    return toDelimitedText(table, ',', rows, columns);
}

std::string toCsv(const Table& table)
{
    std::vector<std::uint32_t> rows(table.rowCount);
    std::iota(rows.begin(), rows.end(), 0);
    return toCsv(table, rows);
}

} // namespace assay
