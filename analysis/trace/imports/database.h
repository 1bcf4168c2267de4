// A profiler's SQLite file. It is not trusted and never changed: only ordinary tables and their stored columns are
// read, by name. A large table is read on all cores, through a connection for each.
#pragma once

#include "analysis/trace/imports/importer.h"
#include "analysis/trace/sqlite.h"

namespace assay::trace {

/// A column that may be absent, and then is NULL.
struct SqlColumn {
    constexpr SqlColumn(const char* columnName, bool needed = false)
        : name(columnName)
        , isNeeded(needed)
    {
    }

    std::string_view name;
    bool isNeeded;
};

[[nodiscard]] constexpr SqlColumn needed(const char* name)
{
    return {name, true};
}

struct Scan {
    std::string table; ///< an absent one is empty
    std::vector<SqlColumn> columns;
};

/// Gives the columns of a Scan one after another.
class SqlRow {
public:
    explicit SqlRow(sqlite3_stmt* statement)
        : m_statement(statement)
    {
    }

    /// Nothing for NULL, or for a text that starts with no number.
    [[nodiscard]] std::optional<std::int64_t> integer()
    {
        const int column = m_column++;
        const std::int64_t value = sqlite3_column_int64(m_statement, column);
        const bool isNumber = value != 0 || sqlite3_column_type(m_statement, column) <= SQLITE_FLOAT;
        return isNumber ? std::optional(value) : std::nullopt;
    }
    /// 0 for NULL.
    [[nodiscard]] std::uint64_t id()
    {
        return static_cast<std::uint64_t>(sqlite3_column_int64(m_statement, m_column++));
    }
    [[nodiscard]] std::array<std::optional<std::int64_t>, 3> size() { return {integer(), integer(), integer()}; }
    [[nodiscard]] std::string_view text() { return textAt(m_statement, m_column++); }

private:
    sqlite3_stmt* m_statement;
    int m_column = 0;
};

class Database {
public:
    /// `stored` is where it lies, and `file` what the user opened. Only a private copy may have a log beside it.
    [[nodiscard]] static Result<Database> open(const std::filesystem::path& stored, std::filesystem::path file,
                                               Progress progress);

    [[nodiscard]] const std::filesystem::path& file() const { return m_file; }
    [[nodiscard]] std::uint64_t bytes() const { return m_bytes; }
    [[nodiscard]] std::vector<std::string> tablesStarting(std::string_view prefix) const;
    [[nodiscard]] bool hasTable(std::string_view table) const { return m_hasRowIds.contains(table); }
    [[nodiscard]] bool hasColumn(std::string_view table, std::string_view column) const;

    // These do nothing unless the importer is going, and tell it of a failure.

    /// On the calling thread.
    void forEach(Importer& importer, const Scan& scan, const std::function<void(SqlRow)>& visit);
    /// `visit` runs on any thread. `appended` is as for Importer::Stages.
    void import(Importer& importer, const Scan& scan,
                const std::function<void(SqlRow, EventBatch&, std::size_t slot)>& visit,
                const std::function<void(std::size_t slot)>& appended = {});

private:
    struct RowIds {
        std::int64_t first = 0;
        std::int64_t last = 0;
    };

    [[nodiscard]] Result<std::optional<RowIds>> pieceAfter(std::optional<RowIds> last, sqlite3_stmt* firstFrom) const;
    [[nodiscard]] Connection connect() const;
    [[nodiscard]] Failure failureOf(sqlite3* connection) const;
    [[nodiscard]] Result<std::string> selectFor(const Scan& scan) const;
    [[nodiscard]] Result<> step(sqlite3* connection, sqlite3_stmt* statement, const auto& visit) const;

    std::string m_uri;
    std::filesystem::path m_file;
    Progress m_progress;
    std::uint64_t m_bytes = 0;
    Connection m_connection;
    std::vector<Connection> m_workers;
    std::map<std::string, bool, std::less<>> m_hasRowIds; ///< by table
};

/// The file that SQLite keeps recent changes in, if there is one and it is not empty.
[[nodiscard]] std::optional<std::filesystem::path> logBeside(const std::filesystem::path& database);

} // namespace assay::trace
