// Lets SQLite read a Relation. SQLite makes no index for a virtual table and sorts slowly, so a lookup, a join, a
// range of time and a grouping by text all go through indexes of our own.
#pragma once

#include "analysis/trace/sql/relation.h"
#include "analysis/trace/sqlite.h"

namespace assay::trace::sql {

struct VirtualTable {
    Relation relation;
    const Progress* progress = nullptr; ///< of the query that is running
    std::optional<std::size_t> rowCount;
    Indexes indexes;
};

/// Creates it under each of its names. It must outlive the connection.
void attach(sqlite3* connection, VirtualTable& table);

/// The value of a column or a function.
void setResult(sqlite3_context* context, const Cell& cell);

} // namespace assay::trace::sql
