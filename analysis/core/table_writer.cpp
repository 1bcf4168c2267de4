#include "analysis/core/table_writer.h"

#include "analysis/core/io/file_saver.h"
#include "analysis/core/text.h"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <numeric>

namespace assay {

namespace {

void appendField(std::string& out, std::string_view field, char separator)
{
    constexpr std::size_t kShortField = 24; // up to here, a loop beats four calls of memchr
    const std::array special{separator, '"', '\n', '\r'};
    const bool needsQuotes =
        field.size() < kShortField
            ? std::ranges::find_first_of(field, special) != field.end()
            : std::ranges::any_of(special, [field](char c) { return field.find(c) != std::string_view::npos; });
    if (!needsQuotes) {
        out += field;
        return;
    }
    out += '"';
    for (std::size_t quote = 0; (quote = field.find('"')) != std::string_view::npos; field.remove_prefix(quote + 1)) {
        out.append(field.substr(0, quote + 1)) += '"';
    }
    out.append(field) += '"';
}

void appendCell(std::string& out, const Cell& cell, Unit unit, char separator)
{
    const std::optional<std::string_view> text = textIn(cell);
    if (!text) {
        out += exactText(cell, unit);
    } else if (unit == Unit::Text && looksLikeFormula(*text)) {
        appendField(out, '\'' + std::string(*text), separator);
    } else {
        appendField(out, *text, separator);
    }
}

/// Rows are formatted on all cores, while `write` takes the earlier ones in order.
void writeLines(const Table& table, char separator, std::span<const std::uint32_t> rows,
                std::span<const std::size_t> columns, const std::function<void(std::string_view)>& write)
{
    constexpr std::size_t kCellsPerPiece = 8192;
    using Rows = std::span<const std::uint32_t>;

    const auto appendLine = [&](std::string& out, const auto& append) {
        for (std::size_t at = 0; at < columns.size(); ++at) {
            if (at > 0) {
                out += separator;
            }
            append(table.columns[columns[at]]);
        }
        out += '\n';
    };
    std::string header;
    appendLine(header, [&](const TableColumn& column) { appendField(header, column.heading.name, separator); });
    write(header);

    const auto cut = [&](tbb::flow_control& control) {
        const Rows piece = rows.first(std::min(rows.size(), (kCellsPerPiece / (columns.size() + 1)) + 1));
        rows = rows.subspan(piece.size());
        if (piece.empty()) {
            control.stop();
        }
        return piece;
    };
    const auto format = [&](Rows piece) {
        std::string out;
        for (const std::uint32_t row : piece) {
            appendLine(out, [&](const TableColumn& column) {
                appendCell(out, column.cell(row), column.heading.unit, separator);
            });
        }
        return out;
    };
    tbb::parallel_pipeline(4 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()),
                           tbb::make_filter<void, Rows>(tbb::filter_mode::serial_in_order, cut) &
                               tbb::make_filter<Rows, std::string>(tbb::filter_mode::parallel, format) &
                               tbb::make_filter<std::string, void>(tbb::filter_mode::serial_in_order, write));
}

template <typename Index>
std::vector<Index> indicesBelow(std::size_t count)
{
    std::vector<Index> indices(count);
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
}

} // namespace

bool looksLikeFormula(std::string_view text)
{
    return !text.empty() && contains("=+-@\t\r", text.substr(0, 1)) && !toDouble(text);
}

std::string toDelimitedText(const Table& table, char separator, std::span<const std::uint32_t> rows,
                            std::span<const std::size_t> columns)
{
    std::string text;
    writeLines(table, separator, rows, columns, [&](std::string_view lines) { text += lines; });
    return text;
}

std::string toCsv(const Table& table, std::span<const std::uint32_t> rows)
{
    return toDelimitedText(table, ',', rows, indicesBelow<std::size_t>(table.columns.size()));
}

std::string toCsv(const Table& table)
{
    return toCsv(table, indicesBelow<std::uint32_t>(table.rowCount));
}

Result<> saveCsv(const Table& table, const std::filesystem::path& file)
{
    FileSaver saver(file);
    writeLines(table, ',', indicesBelow<std::uint32_t>(table.rowCount), indicesBelow<std::size_t>(table.columns.size()),
               [&](std::string_view lines) { saver.write(lines); });
    return saver.commit();
}

} // namespace assay
