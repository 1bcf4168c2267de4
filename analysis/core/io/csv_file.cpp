#include "analysis/core/io/csv_file.h"

#include "analysis/core/io/files.h"
#include "analysis/core/table_writer.h"
#include "analysis/core/text.h"

#include <csv.h>
#include <fmt/format.h>

namespace assay {

namespace {

constexpr std::string_view kBadSheet = "bad_sheet";

struct Row {
    std::vector<std::string> cells; ///< without the empty ones at its end
    std::uint64_t line = 0;
};

struct Parsed {
    std::vector<Row> rows;
    Row open{.line = 1};
    bool endsInQuotes = false;
};

void addField(void* field, std::size_t size, void* parsed)
{
    std::string_view text = trimmed({static_cast<const char*>(field), size});
    text.remove_prefix(text.starts_with('\'') && looksLikeFormula(text.substr(1)) ? 1 : 0);
    static_cast<Parsed*>(parsed)->open.cells.emplace_back(text);
}

void endRow(int /*terminator*/, void* data)
{
    auto& [rows, open, endsInQuotes] = *static_cast<Parsed*>(data);
    while (!open.cells.empty() && open.cells.back().empty()) {
        open.cells.pop_back();
    }
    if (!open.cells.empty()) {
        rows.push_back({std::exchange(open.cells, {}), open.line});
    }
}

Parsed parse(std::string_view text, char separator)
{
    Parsed parsed;
    csv_parser parser{};
    csv_init(&parser, 0);
    csv_set_delim(&parser, static_cast<unsigned char>(separator));
    // libcsv counts no lines, so it is fed one at a time.
    for (const std::string_view line : split(text, '\n')) {
        csv_parse(&parser, line.data(), line.size(), addField, endRow, &parsed);
        csv_parse(&parser, "\n", 1, addField, endRow, &parsed);
        ++parsed.open.line;
    }
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    parsed.endsInQuotes = csv_fini(&parser, addField, endRow, &parsed) != 0;
    csv_free(&parser);
    return parsed;
}

Result<CsvFile> tabulate(const std::filesystem::path& path, const Row& header, std::vector<Row> rows, char separator)
{
    CsvFile file{.separator = separator};
    for (const Row& row : rows) {
        if (row.cells.size() > header.cells.size()) {
            return failure(kBadSheet, path,
                           fmt::format("This row has {} cells and the header {}. Quote a cell that holds a separator.",
                                       row.cells.size(), header.cells.size()),
                           {.line = row.line});
        }
        file.lines.push_back(row.line);
    }
    TableBuilder table(std::move(rows));
    for (std::size_t column = 0; column < header.cells.size(); ++column) {
        table.add({header.cells[column]}, [column](const Row& row) {
            return column < row.cells.size() ? textOrBlank(row.cells[column]) : Cell();
        });
    }
    file.table = table.finish();
    return file;
}

} // namespace

Result<CsvFile> readCsvFile(const std::filesystem::path& path, std::span<const std::string_view> required)
{
    const Result<std::string> text = readTextFile(path);
    if (!text) {
        return Failure(text.error());
    }
    const auto isHeader = [&](const Row& row) {
        return std::ranges::all_of(required, [&](std::string_view name) {
            return std::ranges::count(row.cells, lowerCased(name), lowerCased);
        });
    };
    for (const char separator : {',', ';', '\t'}) {
        Parsed parsed = parse(*text, separator);
        const auto header = std::ranges::find_if(parsed.rows, isHeader);
        if (header == parsed.rows.end()) {
            continue;
        }
        if (parsed.endsInQuotes) {
            return failure(kBadSheet, path, "A quoted cell never ends, so the file is probably cut short.",
                           {.line = parsed.rows.back().line + 1});
        }
        for (const std::string_view name : required) {
            *std::ranges::find(header->cells, lowerCased(name), lowerCased) = name;
        }
        return tabulate(path, *header, {std::move_iterator(header + 1), std::move_iterator(parsed.rows.end())},
                        separator);
    }
    return failure(kBadSheet, path,
                   fmt::format("No row is a header with the columns '{}'.", fmt::join(required, "', '")));
}

} // namespace assay
