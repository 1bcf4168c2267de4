// What the readers of tools' output share: a walk over lines, and a list of remarks that counts repeats.
#pragma once

#include "analysis/core/diagnostic.h"

#include <algorithm>

namespace assay::spill {

/// Ends at LF, CRLF or, in a text that has no LF at all, CR.
class Lines {
public:
    explicit Lines(std::string_view text)
        : m_rest(text)
        , m_ending(text.find('\n') == std::string_view::npos ? '\r' : '\n')
    {
    }

    [[nodiscard]] std::optional<std::string_view> next()
    {
        if (m_rest.empty()) {
            return std::nullopt;
        }
        std::string_view line = m_rest.substr(0, m_rest.find(m_ending));
        m_rest.remove_prefix(std::min(line.size() + 1, m_rest.size()));
        while (line.ends_with('\r')) {
            line.remove_suffix(1);
        }
        ++m_number;
        return line;
    }

    /// Of the line that `next` last gave.
    [[nodiscard]] std::uint64_t number() const { return m_number; }

private:
    std::string_view m_rest;
    char m_ending;
    std::uint64_t m_number = 0;
};

/// What follows the first `marker`; nothing if the text has none.
[[nodiscard]] inline std::optional<std::string_view> after(std::string_view text, std::string_view marker)
{
    const std::size_t at = text.find(marker);
    return at != std::string_view::npos ? std::optional(text.substr(at + marker.size())) : std::nullopt;
}

/// All of the text if it has none of `stops`.
[[nodiscard]] inline std::string_view upTo(std::string_view text, std::string_view stops)
{
    return text.substr(0, text.find_first_of(stops));
}

[[nodiscard]] inline bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

/// A repeat adds to the count of the first. So does any remark past the twentieth of its rule.
inline void remark(std::vector<Diagnostic>& remarks, Diagnostic added)
{
    constexpr std::ptrdiff_t kMostOfRule = 20;
    const bool isFull = std::ranges::count(remarks, added.rule, &Diagnostic::rule) >= kMostOfRule;
    const auto same = std::ranges::find_if(remarks, [&](const Diagnostic& other) {
        return other.rule == added.rule && (isFull || (other.message == added.message && other.file == added.file));
    });
    if (same != remarks.end()) {
        same->count += added.count;
    } else {
        remarks.push_back(std::move(added));
    }
}

} // namespace assay::spill
