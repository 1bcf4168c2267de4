// A TableBuilder with the kinds of column that this area's tables are made of.
#pragma once

#include "analysis/core/words.h"
#include "analysis/spill/value.h"

namespace assay::spill {

enum class Shown : std::uint8_t { Always, IfAny, OnRequest };

template <typename Row>
class Columns : public TableBuilder<Row> {
public:
    using TableBuilder<Row>::TableBuilder;

    /// `valueOf` gives a Value.
    void number(Heading heading, const auto& valueOf, Shown shown = Shown::Always)
    {
        heading.unit = heading.unit == Unit::Text ? Unit::Count : heading.unit;
        heading.blankMeans = heading.blankMeans.empty() ? "The files do not give it" : heading.blankMeans;
        put(std::move(heading), shown, [valueOf](const Row& row) { return cellOf(std::invoke(valueOf, row)); });
    }

    /// An empty text is no value.
    void text(Heading heading, const auto& textOf, Shown shown = Shown::Always)
    {
        put(std::move(heading), shown, [textOf](const Row& row) {
            std::string text(std::invoke(textOf, row));
            return text.empty() ? Cell() : Cell(std::move(text));
        });
    }

    /// `enumOf` gives an enum, or an optional one.
    void word(Heading heading, const auto& enumOf, Shown shown = Shown::Always)
    {
        put(std::move(heading), shown,
            [enumOf](const Row& row) { return textOrBlank(wordOf(std::invoke(enumOf, row))); });
    }

    /// Every column stays in the table, so files have the same columns whatever the data.
    [[nodiscard]] Table finish()
    {
        Table table = TableBuilder<Row>::finish();
        for (const std::size_t column : m_ifAny) {
            bool isEmpty = true;
            for (std::size_t row = 0; isEmpty && row < table.rowCount; ++row) {
                isEmpty = isBlank(table.columns[column].cell(row));
            }
            table.columns[column].heading.isDetail = isEmpty;
        }
        return table;
    }

private:
    void put(Heading heading, Shown shown, const std::function<Cell(const Row&)>& cell)
    {
        heading.isDetail = shown == Shown::OnRequest;
        if (shown == Shown::IfAny) {
            m_ifAny.push_back(m_count);
        }
        ++m_count;
        this->add(std::move(heading), cell);
    }

    std::size_t m_count = 0;
    std::vector<std::size_t> m_ifAny;
};

/// A row for each of `count` things.
inline std::vector<std::size_t> indicesTo(std::size_t count)
{
    std::vector<std::size_t> indices(count);
    std::ranges::generate(indices, [next = std::size_t{0}]() mutable { return next++; });
    return indices;
}

} // namespace assay::spill
