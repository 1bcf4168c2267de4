#include "analysis/trace/imports/database.h"

#include "analysis/core/io/uri.h"
#include "analysis/core/text.h"

#include <fmt/format.h>

namespace assay::trace {

namespace fs = std::filesystem;

namespace {

std::string quotedName(std::string_view name)
{
    std::string text = "\"";
    for (const char c : name) {
        text.append(c == '"' ? 2 : 1, c);
    }
    return text + '"';
}

std::string readOnlyUriOf(const fs::path& file)
{
    return uriOf(fs::absolute(file)) + (logBeside(file) ? "?mode=ro" : "?immutable=1");
}

} // namespace

std::optional<fs::path> logBeside(const fs::path& database)
{
    std::error_code error;
    const fs::path log = fs::weakly_canonical(database, error).string() + "-wal";
    return fs::file_size(log, error) > 0 && !error ? std::optional(log) : std::nullopt;
}

Result<> Database::step(sqlite3* connection, sqlite3_stmt* statement, const auto& visit) const
{
    if (statement == nullptr) {
        return failureOf(connection);
    }
    int status = SQLITE_ROW;
    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
        visit(SqlRow(statement));
        if (m_progress.isCancelled()) {
            return cancelled();
        }
    }
    const Result<> outcome = status == SQLITE_DONE ? Result<>() : failureOf(connection);
    sqlite3_reset(statement);
    return outcome;
}

Result<Database> Database::open(const fs::path& stored, fs::path file, Progress progress)
{
    Database database;
    std::error_code error;
    database.m_uri = readOnlyUriOf(stored);
    database.m_file = std::move(file);
    database.m_progress = std::move(progress);
    database.m_bytes = fs::file_size(stored, error);
    database.m_connection = database.connect();
    sqlite3* connection = database.m_connection.get();
    const SqlStatement tables =
        prepare(connection, "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0");
    const Result<> listed = database.step(connection, tables.get(), [&](SqlRow row) {
        const std::string name(row.text());
        database.m_hasRowIds[name] =
            sqlite3_table_column_metadata(connection, nullptr, name.c_str(), "_rowid_", nullptr, nullptr, nullptr,
                                          nullptr, nullptr) == SQLITE_OK;
    });
    return listed.map([&] { return std::move(database); });
}

Connection Database::connect() const
{
    Connection connection = openConnection(m_uri, SQLITE_OPEN_READONLY);
    sqlite3_db_config(connection.get(), SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
    sqlite3_drop_modules(connection.get(), nullptr);
    // Each page is read once, so a small cache does, and stays in the processor's.
    sqlite3_exec(connection.get(), "PRAGMA mmap_size = 0; PRAGMA cell_size_check = ON; PRAGMA cache_size = 32", nullptr,
                 nullptr, nullptr);
    return connection;
}

Failure Database::failureOf(sqlite3* connection) const
{
    const int code = sqlite3_errcode(connection) & 0xff;
    if (code == SQLITE_NOMEM) {
        return outOfMemory(m_file);
    }
    if (code == SQLITE_CANTOPEN || code == SQLITE_PERM || code == SQLITE_FULL) {
        return failure("io", m_file, fmt::format("Cannot read the database: {}.", sqlite3_errmsg(connection)));
    }
    return failure(
        "db_corrupt", m_file,
        fmt::format("The database is damaged or cut short ({}). Copy or export it again.", sqlite3_errmsg(connection)));
}

std::vector<std::string> Database::tablesStarting(std::string_view prefix) const
{
    std::vector<std::string> names;
    for (auto table = m_hasRowIds.lower_bound(prefix); table != m_hasRowIds.end() && table->first.starts_with(prefix);
         ++table) {
        names.push_back(table->first);
    }
    return names;
}

bool Database::hasColumn(std::string_view table, std::string_view column) const
{
    // This leaves out generated columns, whose expressions are the file's own code.
    const SqlStatement columns = prepare(m_connection.get(), fmt::format("PRAGMA table_info({})", quotedName(table)));
    while (sqlite3_step(columns.get()) == SQLITE_ROW) {
        if (lowerCased(textAt(columns.get(), 1)) == lowerCased(column)) {
            return true;
        }
    }
    return false;
}

Result<std::string> Database::selectFor(const Scan& scan) const
{
    std::vector<std::string> columns;
    for (const auto& [name, isNeeded] : scan.columns) {
        const bool isThere = hasColumn(scan.table, name);
        if (isNeeded && !isThere) {
            return failure("unsupported_schema", m_file,
                           fmt::format("The table {} has no column {}, which Assay needs.", scan.table, name));
        }
        columns.push_back(isThere ? quotedName(name) : "NULL");
    }
    return fmt::format("SELECT {} FROM {} NOT INDEXED", fmt::join(columns, ", "), quotedName(scan.table));
}

void Database::forEach(Importer& importer, const Scan& scan, const std::function<void(SqlRow)>& visit)
{
    if (importer.isGoing() && hasTable(scan.table)) {
        importer.check(selectFor(scan).and_then([&](const std::string& select) {
            return step(m_connection.get(), prepare(m_connection.get(), select).get(), visit);
        }));
    }
}

Result<std::optional<Database::RowIds>> Database::pieceAfter(std::optional<RowIds> last, sqlite3_stmt* firstFrom) const
{
    std::optional<RowIds> piece;
    if (last && last->last == kLatest) {
        return piece;
    }
    const std::int64_t from = last ? last->last + 1 : kEarliest;
    sqlite3_bind_int64(firstFrom, 1, from);
    const auto take = [&](SqlRow row) {
        // A damaged tree can lead backwards.
        if (const std::optional<std::int64_t> found = row.integer(); found && *found >= from) {
            piece = {*found, saturatingAdd(*found, EventBatch::kEvents - 1)};
        }
    };
    return step(m_connection.get(), firstFrom, take).map([&] { return piece; });
}

void Database::import(Importer& importer, const Scan& scan,
                      const std::function<void(SqlRow, EventBatch&, std::size_t)>& visit,
                      const std::function<void(std::size_t)>& appended)
{
    if (!importer.isGoing() || !hasTable(scan.table)) {
        return;
    }
    const Result<std::string> select = selectFor(scan);
    if (!select) {
        importer.check(Failure(select.error()));
        return;
    }
    m_progress.report("Reading " + scan.table);
    // A table without row ids cannot be cut, and is one piece.
    const bool isCut = m_hasRowIds.at(scan.table) && !hasColumn(scan.table, "_rowid_");
    const std::string ofPiece = *select + (isCut ? " WHERE _rowid_ BETWEEN ? AND ?" : "");
    const SqlStatement first =
        prepare(m_connection.get(),
                isCut ? fmt::format("SELECT min(_rowid_) FROM {} WHERE _rowid_ >= ?", quotedName(scan.table))
                      : fmt::format("SELECT {}", kLatest));
    std::vector<SqlStatement> statements(importer.slotCount());
    std::vector<RowIds> pieces(importer.slotCount());
    m_workers.resize(importer.slotCount());
    Result<std::optional<RowIds>> last = std::optional<RowIds>();

    const auto cut = [&](std::size_t slot) {
        last = pieceAfter(last.value(), first.get());
        const std::optional<RowIds> piece = last.value_or(std::nullopt);
        pieces[slot] = piece.value_or(RowIds());
        return piece.has_value();
    };
    const auto fill = [&](std::size_t slot, EventBatch& batch) {
        Connection& connection = m_workers[slot];
        SqlStatement& statement = statements[slot];
        connection = connection ? std::move(connection) : connect();
        statement = statement ? std::move(statement) : prepare(connection.get(), ofPiece);
        if (statement && isCut) {
            sqlite3_bind_int64(statement.get(), 1, pieces[slot].first);
            sqlite3_bind_int64(statement.get(), 2, pieces[slot].last);
        }
        return step(connection.get(), statement.get(), [&](SqlRow row) { visit(row, batch, slot); });
    };
    const auto afterAppending = [&](std::size_t slot, EventId) {
        if (appended) {
            appended(slot);
        }
    };
    importer.run({cut, fill, afterAppending});
    importer.check(last.map([](const std::optional<RowIds>&) {}));
}

} // namespace assay::trace
