#include "analysis/rule_help.h"

#include "analysis/core/resource.h"
#include "analysis/core/text.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

namespace assay {

namespace {

constexpr auto kPages = std::to_array<Resource>({
#include "generated/manual.inc"
});

/// A table is about rules if its first column has one of these titles.
constexpr auto kRuleColumns = std::to_array<std::string_view>({"Rule", "Id", "Code", "Refusal", "Note", "Sign", "Kit"});

using Row = std::vector<std::string>;

Row cellsOf(std::string_view line)
{
    static const RE2 kLink(R"(\[([^\]]+)\]\([^)]+\))");
    Row cells;
    for (const std::string_view cell : split(line.substr(1), '|')) {
        std::string& text = cells.emplace_back(trimmed(cell));
        RE2::GlobalReplace(&text, kLink, "\\1");
        std::erase(text, '`');
    }
    return cells;
}

/// The cell is a list such as "ACU-FEW, ACU-IDLE (W)".
bool lists(std::string_view cell, std::string_view rule)
{
    return std::ranges::any_of(split(cell, ','), [&](std::string_view item) {
        item = trimmed(item);
        return lowerCased(item.substr(0, item.find(' '))) == lowerCased(rule);
    });
}

void explainFrom(const Resource& page, std::string_view rule, std::vector<DetailSection>& sections)
{
    const std::vector<std::string_view> lines = split(page.text, '\n');
    Row header;
    for (const std::string_view line : lines) {
        if (!line.starts_with('|') || header.empty()) {
            header = line.starts_with('|') ? cellsOf(line) : Row();
            continue;
        }
        if (std::ranges::count(kRuleColumns, header.front()) == 0 || !lists(cellsOf(line).front(), rule)) {
            continue;
        }
        const Row row = cellsOf(line);
        DetailSection& section = sections.emplace_back(DetailSection{
            fmt::format("{} (docs/{})", lines.front().substr(2), page.path.substr(page.path.rfind('/') + 1))});
        // A row for several rules explains them in that order, so it names them.
        for (std::size_t column = contains(row.front(), ",") ? 0 : 1; column < row.size(); ++column) {
            if (!row[column].empty()) {
                section.details.push_back({header.at(column), row[column]});
            }
        }
    }
}

} // namespace

std::vector<DetailSection> explainRule(std::string_view rule)
{
    std::vector<DetailSection> sections;
    for (const Resource& page : kPages) {
        explainFrom(page, rule, sections);
    }
    return sections;
}

} // namespace assay
