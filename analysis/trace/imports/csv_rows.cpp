#include "analysis/trace/imports/csv_rows.h"

#include "analysis/core/text.h"

#include <algorithm>
#include <array>

namespace assay::trace {

namespace {

constexpr int kMostLinesInRow = 32;

/// Most fields are a few digits, for which a call of memchr costs more than it saves.
[[gnu::always_inline]] inline std::size_t findSoon(std::string_view text, char wanted, std::size_t from)
{
    constexpr std::size_t kShort = 8;
    for (const std::size_t end = std::min(text.size(), from + kShort); from < end; ++from) {
        if (text[from] == wanted) {
            return from;
        }
    }
    return std::min(text.find(wanted, from), text.size());
}

bool hasOddQuotes(std::string_view line)
{
    constexpr std::size_t kLanes = 32; // a fixed count, so that the compiler uses vectors
    std::array<unsigned char, kLanes> counts{};
    for (; line.size() >= kLanes; line.remove_prefix(kLanes)) {
        for (std::size_t lane = 0; lane < kLanes; ++lane) {
            counts[lane] ^= static_cast<unsigned char>(line[lane] == '"');
        }
    }
    return (std::ranges::count(counts, 1) + std::ranges::count(line, '"')) % 2 != 0;
}

} // namespace

bool CsvRows::next()
{
    while (!m_rest.empty()) {
        m_fromRow = m_rest;
        m_rest.remove_prefix(std::min(splitFirst() + 1, m_rest.size()));
        if (m_endsInQuotes || std::ranges::any_of(m_fields, [](auto field) { return !trimmed(field).empty(); })) {
            return true;
        }
    }
    return false;
}

std::size_t CsvRows::splitFirst()
{
    const auto endOfLineFrom = [this](std::size_t from) { return std::min(m_rest.find('\n', from), m_rest.size()); };
    const std::size_t lineEnd = endOfLineFrom(0);
    std::size_t end = lineEnd;
    split(m_rest.substr(0, end));
    for (int lines = 1; m_endsInQuotes && end < m_rest.size() && lines < kMostLinesInRow; ++lines) {
        end = endOfLineFrom(end + 1);
        split(m_rest.substr(0, end));
    }
    if (end != lineEnd && (m_endsInQuotes || m_fields.size() != m_width || hasOddQuotes(m_rest.substr(0, end)))) {
        end = lineEnd;
        split(m_rest.substr(0, end));
    }
    return end;
}

void CsvRows::split(std::string_view row)
{
    m_fields.clear();
    if (!m_unescaped.empty()) {
        m_unescaped.clear();
    }
    m_endsInQuotes = false;
    row.remove_suffix(row.ends_with('\r') ? 1 : 0);
    while (true) {
        while (row.starts_with(' ')) {
            row.remove_prefix(1);
        }
        if (row.starts_with('"')) {
            takeQuoted(row);
        } else {
            m_fields.push_back(row.substr(0, findSoon(row, m_separator, 0)));
            row.remove_prefix(m_fields.back().size());
        }
        if (row.empty()) {
            return;
        }
        row.remove_prefix(1);
    }
}

/// rocprofv3 does not double the quotes in a name, so one that neither a separator nor the end follows is kept.
inline void CsvRows::takeQuoted(std::string_view& row)
{
    bool hasDoubled = false;
    std::size_t close = findSoon(row, '"', 1);
    while (close + 1 < row.size() && row[close + 1] != m_separator) {
        const bool isDoubled = row[close + 1] == '"';
        hasDoubled = hasDoubled || isDoubled;
        close = findSoon(row, '"', close + (isDoubled ? 2 : 1));
    }
    m_endsInQuotes = close == row.size();
    std::string_view field = row.substr(1, close - 1);
    row.remove_prefix(std::min(close + 1, row.size()));
    if (hasDoubled) {
        std::string& plain = m_unescaped.emplace_back();
        for (std::size_t at = 0; at < field.size(); at += field.substr(at).starts_with("\"\"") ? 2 : 1) {
            plain += field[at];
        }
        field = plain;
    }
    m_fields.push_back(field);
}

std::size_t wholeRowsIn(std::string_view text)
{
    const std::size_t last = text.rfind('\n') + 1;
    // The last lines may be the start of a row that goes on inside quotes.
    bool isOpen = hasOddQuotes(text.substr(0, last));
    std::size_t end = last;
    for (int lines = 0; isOpen && end > 1 && lines < kMostLinesInRow; ++lines) {
        const std::size_t start = text.rfind('\n', end - 2) + 1;
        isOpen = !hasOddQuotes(text.substr(start, end - start));
        end = start;
    }
    return isOpen || end == 0 ? last : end;
}

} // namespace assay::trace
