// Splits CSV into fields at the speed of memchr, and survives a stray quote at the cost of one row. The tables that
// people type go through core/io/csv_file.h instead.
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace assay::trace {

class CsvRows {
public:
    /// A row with `width` fields may go on over several lines, inside quotes.
    CsvRows(std::string_view text, char separator, std::size_t width = 0)
        : m_rest(text)
        , m_separator(separator)
        , m_width(width)
    {
    }

    /// Moves to the next row that is not blank; false if there is none.
    bool next();

    [[nodiscard]] std::span<const std::string_view> fields() const { return m_fields; }
    [[nodiscard]] bool endsInQuotes() const { return m_endsInQuotes; }
    /// From the start of the row.
    [[nodiscard]] std::string_view textFromRow() const { return m_fromRow; }
    /// After the row.
    [[nodiscard]] std::string_view rest() const { return m_rest; }

private:
    void split(std::string_view row);
    /// Takes a field that starts with a quote from the front of `row`.
    void takeQuoted(std::string_view& row);
    /// The length of the row at the start of m_rest, which is then split.
    std::size_t splitFirst();

    std::string_view m_rest;
    std::string_view m_fromRow;
    char m_separator;
    std::size_t m_width;
    std::vector<std::string_view> m_fields;
    std::deque<std::string> m_unescaped;
    bool m_endsInQuotes = false;
};

/// The length of the whole rows at the start of `text`; 0 if it has no line break.
[[nodiscard]] std::size_t wholeRowsIn(std::string_view text);

} // namespace assay::trace
