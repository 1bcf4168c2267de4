// A table for SQL whose columns are functions of a row, so that nothing is copied out of the trace.
#pragma once

#include "analysis/core/column.h"
#include "analysis/core/table.h"

#include <map>

namespace assay::trace::sql {

/// Exactly one of the three functions is set. The first two kinds can be indexed.
struct Attribute {
    std::string name;
    std::function<std::optional<std::int64_t>(std::uint32_t row)> integer;
    /// Text, as a code and what the codes mean. The text lasts as long as the relation.
    std::function<StringId(std::uint32_t row)> code;
    std::function<std::string_view(StringId)> textOf;
    std::function<Cell(std::uint32_t row, std::uint32_t part)> cell;

    std::string_view type = "INTEGER";
    bool isRowNumber = false;
    bool isEvent = false;       ///< its values are ids of slices
    bool needsRowOrder = false; ///< reading it out of order is slow
    /// The array that it reads, if it is one, for prefetching.
    const void* data = nullptr;
    std::size_t stride = 0;
};

struct Relation {
    std::vector<std::string> names; ///< the first is its own, and the others are aliases
    std::vector<Attribute> attributes;
    /// Works out what the attributes read, when the table is first used, and gives the number of rows.
    std::function<Result<std::size_t>(const Progress&)> prepare;
    /// How many rows of the table a row number stands for; one, if this is absent.
    std::function<std::uint32_t(std::uint32_t row)> partCount;
    /// Cheaper than partCount, where there is one row or none.
    std::function<bool(std::uint32_t row)> exists;
    std::size_t roughRowCount = 0;
};

/// The rows of a relation in the order of some attributes, made when first needed.
class Indexes {
public:
    /// Null comes first, and text is in the order of its bytes, as in SQLite.
    [[nodiscard]] std::span<const std::uint32_t> by(const Relation& relation, std::size_t rowCount,
                                                    const std::vector<int>& keys);

private:
    std::map<std::vector<int>, Column<std::uint32_t>> m_indexes;
};

} // namespace assay::trace::sql
