#include "analysis/llk/facts/defines.h"

#include "analysis/core/io/csv_file.h"
#include "analysis/core/io/files.h"
#include "analysis/core/text.h"
#include "analysis/llk/facts/tokens.h"

#include <fmt/format.h>

namespace assay::llk {

namespace {

Defines definesInHeader(std::string_view text)
{
    Defines defines;
    for (std::string_view line : split(text, '\n')) {
        if (takeToken(line) != "#" || takeToken(line) != "define") {
            continue;
        }
        const std::string_view name = takeToken(line);
        const std::optional<std::uint64_t> value = integerLiteral(takeToken(line));
        line = trimmed(line);
        if (value && (line.empty() || line.starts_with("//") || line.starts_with("/*"))) {
            defines.insert_or_assign(std::string(name), *value);
        }
    }
    return defines;
}

Result<Defines> definesInSheet(const CsvFile& sheet, const std::filesystem::path& file)
{
    const TableColumn* names = findColumn(sheet.table, "name");
    const TableColumn* values = findColumn(sheet.table, "value");
    Defines defines;
    for (std::size_t row = 0; row < sheet.table.rowCount; ++row) {
        const std::string name(trimmed(exactText(names->cell(row), Unit::Text)));
        const std::string text = exactText(values->cell(row), Unit::Text);
        const std::optional<std::uint64_t> value = integerLiteral(trimmed(text));
        if (!value) {
            return failure("bad_defines", file,
                           fmt::format("The value of {} is \"{}\". It must be a decimal or hexadecimal integer.",
                                       printable(name), printable(text)),
                           {.line = sheet.lines[row]});
        }
        defines[name] = *value;
    }
    return defines;
}

} // namespace

Result<Defines> readDefines(const std::filesystem::path& file)
{
    return readTextFile(file).and_then([&](std::string_view text) -> Result<Defines> {
        if (Defines defines = definesInHeader(text); !defines.empty() || file.extension() == ".h") {
            return defines;
        }
        static constexpr std::array<std::string_view, 2> kColumns{"name", "value"};
        return readCsvFile(file, kColumns).and_then([&](const CsvFile& sheet) { return definesInSheet(sheet, file); });
    });
}

} // namespace assay::llk
