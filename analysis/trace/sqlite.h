// Owners for SQLite's handles.
#pragma once

#include <sqlite3.h>

#include <memory>
#include <string>
#include <string_view>

namespace assay::trace {

struct SqliteDeleter {
    void operator()(sqlite3* connection) const { sqlite3_close_v2(connection); }
    void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
};

using Connection = std::unique_ptr<sqlite3, SqliteDeleter>;
using SqlStatement = std::unique_ptr<sqlite3_stmt, SqliteDeleter>;

/// For one thread at a time, defensive, and trusting no schema. If it could not be opened, sqlite3_errcode() says so.
[[nodiscard]] Connection openConnection(const std::string& uri, int flags);

/// Null on an error. `rest` gets what follows the first statement.
[[nodiscard]] SqlStatement prepare(sqlite3* connection, std::string_view sql, std::string_view* rest = nullptr);

/// Empty for NULL. It lasts until the next step.
[[nodiscard]] std::string_view textAt(sqlite3_stmt* statement, int column);

} // namespace assay::trace
