#include "analysis/trace/sqlite.h"

#include <mutex>

namespace assay::trace {

Connection openConnection(const std::string& uri, int flags)
{
    constexpr int kMostValueBytes = 64 << 20;
    static std::once_flag configured;
    // Its statistics would put one lock around the allocations of all threads.
    std::call_once(configured, [] { sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); });

    sqlite3* opened = nullptr;
    const int status = sqlite3_open_v2(uri.c_str(), &opened, flags | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
    if (opened == nullptr) {
        throw std::bad_alloc();
    }
    if (status == SQLITE_OK) {
        sqlite3_db_config(opened, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
        for (const int option : {SQLITE_DBCONFIG_TRUSTED_SCHEMA, SQLITE_DBCONFIG_ENABLE_TRIGGER,
                                 SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, SQLITE_DBCONFIG_ENABLE_FTS3_TOKENIZER}) {
            sqlite3_db_config(opened, option, 0, nullptr);
        }
        sqlite3_limit(opened, SQLITE_LIMIT_LENGTH, kMostValueBytes);
        sqlite3_limit(opened, SQLITE_LIMIT_ATTACHED, 0);
    }
    return Connection(opened);
}

SqlStatement prepare(sqlite3* connection, std::string_view sql, std::string_view* rest)
{
    sqlite3_stmt* statement = nullptr;
    const char* tail = sql.data();
    sqlite3_prepare_v2(connection, sql.data(), static_cast<int>(sql.size()), &statement, &tail);
    if (rest != nullptr) {
        *rest = sql.substr(static_cast<std::size_t>(tail - sql.data()));
    }
    return SqlStatement(statement);
}

std::string_view textAt(sqlite3_stmt* statement, int column)
{
    const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement, column));
    return text == nullptr ? ""
                           : std::string_view(text, static_cast<std::size_t>(sqlite3_column_bytes(statement, column)));
}

} // namespace assay::trace
