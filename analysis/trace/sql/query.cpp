#include "analysis/trace/sql/query.h"

#include "analysis/core/io/memory.h"
#include "analysis/core/text.h"
#include "analysis/trace/sql/relations.h"
#include "analysis/trace/sql/virtual_table.h"

#include <fmt/format.h>

#include <bit>
#include <deque>
#include <mutex>

namespace assay::trace::sql {

namespace {

constexpr std::uint64_t kMostResultBytes = std::uint64_t{1} << 30;
constexpr int kStepsBetweenChecks = 20'000;

/// The cells of a result, row by row, in nine bytes each.
struct Cells {
    std::size_t width = 0;
    Column<std::uint8_t> types;
    Column<std::uint64_t> bits;
    StringPool texts;

    void append(sqlite3_stmt* statement, int column)
    {
        const int type = sqlite3_column_type(statement, column);
        types.push(static_cast<std::uint8_t>(type));
        if (type == SQLITE_FLOAT) {
            bits.push(std::bit_cast<std::uint64_t>(sqlite3_column_double(statement, column)));
        } else if (type == SQLITE_TEXT) {
            bits.push(indexOf(texts.intern(textAt(statement, column))));
        } else if (type == SQLITE_BLOB) {
            bits.push(indexOf(texts.intern(countOf(textAt(statement, column).size(), "byte"))));
        } else {
            bits.push(static_cast<std::uint64_t>(sqlite3_column_int64(statement, column)));
        }
    }

    [[nodiscard]] Cell at(std::size_t row, std::size_t column) const
    {
        const std::size_t place = (row * width) + column;
        switch (types[place]) {
        case SQLITE_NULL:
            return {};
        case SQLITE_INTEGER:
            return static_cast<std::int64_t>(bits[place]);
        case SQLITE_FLOAT:
            return std::bit_cast<double>(bits[place]);
        default:
            return texts[idAt<StringId>(bits[place])];
        }
    }

    [[nodiscard]] std::optional<std::int64_t> integerAt(std::size_t row, std::size_t column) const
    {
        const std::size_t place = (row * width) + column;
        return types[place] == SQLITE_INTEGER ? std::optional(static_cast<std::int64_t>(bits[place])) : std::nullopt;
    }

    [[nodiscard]] Unit unitOf(std::size_t column) const
    {
        Unit unit = Unit::Count;
        for (std::size_t place = column; place < types.size() && unit != Unit::Text; place += width) {
            unit = types[place] == SQLITE_FLOAT ? Unit::Number : unit;
            unit = types[place] == SQLITE_TEXT || types[place] == SQLITE_BLOB ? Unit::Text : unit;
        }
        return unit;
    }

    [[nodiscard]] std::uint64_t bytes() const { return (types.size() * 9) + texts.bytes() + (texts.size() * 24); }
};

int authorise(void* /*client*/, int action, const char* first, const char* /*second*/, const char* /*database*/,
              const char* /*trigger*/)
{
    const bool describes = action == SQLITE_PRAGMA && sqlite3_stricmp(first, "table_info") == 0;
    // Table functions such as json_each ask this as they declare their columns. query_only refuses a real update.
    const bool declares = action == SQLITE_UPDATE && sqlite3_stricmp(first, "sqlite_master") == 0;
    const bool reads =
        action == SQLITE_SELECT || action == SQLITE_READ || action == SQLITE_FUNCTION || action == SQLITE_RECURSIVE;
    return reads || describes || declares ? SQLITE_OK : SQLITE_DENY;
}

Table tabulate(sqlite3_stmt* statement, const std::shared_ptr<const Cells>& cells)
{
    Table table{cells->width == 0 ? 0 : cells->types.size() / cells->width};
    std::map<std::string, int> counts;
    for (std::size_t column = 0; column < cells->width; ++column) {
        std::string name = sqlite3_column_name(statement, static_cast<int>(column));
        const int earlier = counts[name]++;
        name += earlier > 0 ? fmt::format(":{}", earlier) : "";
        const Unit unit = cells->unitOf(column);
        const bool isTitle = unit == Unit::Text && (contains(name, "name") || name == "operator");
        TableColumn& made = table.columns.emplace_back();
        made.heading = {.name = name, .unit = unit, .isTitle = isTitle, .blankMeans = "NULL"};
        made.cell = [cells, column](std::size_t row) { return cells->at(row, column); };
    }
    return table;
}

} // namespace

struct QueryEngine::State {
    AnalysisPtr analysis;
    ArgumentSourcePtr arguments;
    Progress progress;
    std::deque<VirtualTable> tables;
    Connection connection; ///< closed before the tables go
    std::mutex mutex;

    static void extractArgument(sqlite3_context* context, int /*count*/, sqlite3_value** values)
    {
        const State& state = *static_cast<const State*>(sqlite3_user_data(context));
        const auto id = static_cast<std::uint64_t>(sqlite3_value_int64(values[0]));
        const auto* name = reinterpret_cast<const char*>(sqlite3_value_text(values[1]));
        if (sqlite3_value_type(values[0]) != SQLITE_INTEGER || id >= state.analysis->trace->events.size() ||
            name == nullptr) {
            return;
        }
        std::string_view key = name;
        static_cast<void>(removePrefix(key, "args.") || removePrefix(key, "debug."));
        try {
            setResult(context, state.arguments->valueOf(idAt<EventId>(id), key));
        } catch (const std::bad_alloc&) {
            sqlite3_result_error_nomem(context);
        }
    }

    [[nodiscard]] Failure failureIn(std::string_view statement) const
    {
        const int code = sqlite3_errcode(connection.get());
        const std::string_view message = sqlite3_errmsg(connection.get());
        if (progress.isCancelled() || code == SQLITE_NOMEM) {
            return code == SQLITE_NOMEM ? outOfMemory(analysis->file) : cancelled();
        }
        if (code == SQLITE_AUTH || code == SQLITE_READONLY || message.ends_with("may not be modified")) {
            return failure("read_only", {}, "A query can only read: use SELECT, and WITH in place of a view.");
        }
        Failure failed = failure("bad_query", {}, fmt::format("SQL: {}.", message));
        if (const int offset = sqlite3_error_offset(connection.get()); offset >= 0) {
            const std::string_view before = statement.substr(0, static_cast<std::size_t>(offset));
            failed.value().place.byteOffset = before.size();
        }
        if (message.starts_with("no such table")) {
            const auto nameOf = [](const VirtualTable& table) { return table.relation.names.front(); };
            failed.value().message +=
                fmt::format(" The tables are {}.", fmt::join(tables | std::views::transform(nameOf), ", "));
        }
        return failed;
    }

    /// The attribute that a column of the result is taken from, if it is taken as it is.
    [[nodiscard]] const Attribute* originOf(sqlite3_stmt* statement, int column) const
    {
        const char* tableName = sqlite3_column_table_name(statement, column);
        for (const VirtualTable& table : tables) {
            if (tableName != nullptr && std::ranges::count(table.relation.names, tableName) > 0) {
                const std::vector<Attribute>& attributes = table.relation.attributes;
                const auto found =
                    std::ranges::find(attributes, sqlite3_column_origin_name(statement, column), &Attribute::name);
                return found == attributes.end() ? nullptr : &*found;
            }
        }
        return nullptr;
    }

    void addLeads(sqlite3_stmt* statement, const std::shared_ptr<const Cells>& cells, Table& table) const
    {
        const auto find =
            [&](const std::function<bool(const Attribute*, std::string_view)>& isWanted) -> std::optional<std::size_t> {
            for (std::size_t column = 0; column < cells->width; ++column) {
                if (isWanted(originOf(statement, static_cast<int>(column)), table.columns[column].heading.name)) {
                    return column;
                }
            }
            return std::nullopt;
        };
        const auto id = find([](const Attribute* origin, std::string_view name) {
            return origin != nullptr ? origin->isEvent : name == "id" || name == "slice_id";
        });
        const auto start = find([](const Attribute*, std::string_view name) { return name == "ts"; });
        const auto length = find([](const Attribute*, std::string_view name) { return name == "dur"; });
        const auto name = find([](const Attribute* origin, std::string_view) {
            return origin != nullptr && origin->code && (origin->name == "name" || origin->name == "operator");
        });
        if (id) {
            table.slice = [cells, id, trace = analysis->trace](std::size_t row) {
                const auto number = static_cast<std::uint64_t>(cells->integerAt(row, *id).value_or(-1));
                return number < trace->events.size() ? idAt<EventId>(number) : EventId::None;
            };
        } else if (start) {
            table.time = [cells, start, length](std::size_t row) {
                const std::optional<Nanoseconds> startNs = cells->integerAt(row, *start);
                const Nanoseconds lengthNs =
                    std::max<Nanoseconds>(length ? cells->integerAt(row, *length).value_or(0) : 0, 0);
                return startNs ? Interval{*startNs, saturatingAdd(*startNs, lengthNs)} : Interval::nothing();
            };
        } else if (name) {
            table.slice = [cells, name, longest = longestByName(cells->texts)](std::size_t row) {
                const std::size_t place = (row * cells->width) + *name;
                return cells->types[place] == SQLITE_TEXT ? longest[cells->bits[place]] : EventId::None;
            };
        }
    }

    /// For each of `names`, the longest slice that has it.
    [[nodiscard]] std::vector<EventId> longestByName(const StringPool& names) const
    {
        const Slices& events = analysis->trace->events;
        Column<EventId, StringId> longest(events.strings.size(), EventId::None);
        for (std::size_t index = 0; index < events.size(); ++index) {
            const auto event = idAt<EventId>(index);
            if (EventId& known = longest[events.name[event]];
                events.track[event] != TrackId::None &&
                (known == EventId::None || events.durationNs[event] > events.durationNs[known])) {
                known = event;
            }
        }
        std::unordered_map<std::string_view, EventId> byText;
        for (const EventId event : longest) {
            if (event != EventId::None) {
                byText[events.nameOf(event)] = event;
            }
        }
        std::vector<EventId> found;
        for (std::size_t name = 0; name < names.size(); ++name) {
            const auto entry = byText.find(names[idAt<StringId>(name)]);
            found.push_back(entry == byText.end() ? EventId::None : entry->second);
        }
        return found;
    }
};

QueryEngine::QueryEngine(const AnalysisPtr& analysis, const CatalogPtr& catalog)
    : m_state(std::make_unique<State>())
{
    State& state = *m_state;
    state.analysis = analysis;
    state.arguments = std::make_shared<ArgumentSource>(*analysis->trace);
    state.connection = openConnection(":memory:", SQLITE_OPEN_READWRITE);
    sqlite3* connection = state.connection.get();
    for (const std::vector<Relation>& relations :
         {gpuRelations(analysis, catalog, state.arguments), perfettoRelations(*analysis, state.arguments)}) {
        for (const Relation& relation : relations) {
            attach(connection, state.tables.emplace_back(VirtualTable{relation, &state.progress}));
        }
    }
    sqlite3_create_function(connection, "extract_arg", 2, SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS, &state,
                            State::extractArgument, nullptr, nullptr);
    sqlite3_exec(connection, "PRAGMA cache_size = -262144; PRAGMA query_only = ON", nullptr, nullptr, nullptr);
    sqlite3_set_authorizer(connection, authorise, nullptr);
    sqlite3_progress_handler(
        connection, kStepsBetweenChecks,
        [](void* progress) { return static_cast<Progress*>(progress)->isCancelled() ? 1 : 0; }, &state.progress);
}

QueryEngine::~QueryEngine() = default;

Result<Table> QueryEngine::run(std::string_view statement, const Progress& progress)
{
    State& state = *m_state;
    const std::scoped_lock lock(state.mutex);
    sqlite3* connection = state.connection.get();
    state.progress = progress;
    progress.report("Querying");
    std::string_view rest;
    const SqlStatement prepared = prepare(connection, statement, &rest);
    if (!prepared) {
        return sqlite3_errcode(connection) == SQLITE_OK ? failure("bad_query", {}, "The query is empty.")
                                                        : state.failureIn(statement);
    }
    if (prepare(connection, rest) || sqlite3_errcode(connection) != SQLITE_OK) {
        return failure("bad_query", {}, "Give one statement at a time.",
                       {.byteOffset = statement.size() - rest.size()});
    }
    if (sqlite3_stmt_readonly(prepared.get()) == 0) {
        return failure("read_only", {}, "A query can only read.");
    }
    const std::uint64_t mostBytes = std::min(kMostResultBytes, availableMemory() / 4);
    const auto cells = std::make_shared<Cells>();
    cells->width = static_cast<std::size_t>(sqlite3_column_count(prepared.get()));
    int status = SQLITE_ROW;
    while ((status = sqlite3_step(prepared.get())) == SQLITE_ROW) {
        for (std::size_t column = 0; column < cells->width; ++column) {
            cells->append(prepared.get(), static_cast<int>(column));
        }
        if (cells->bytes() > mostBytes) {
            return failure(
                "too_large", {},
                fmt::format("The result is over {}. Add a LIMIT.", formatBytes(static_cast<double>(mostBytes))));
        }
    }
    if (status != SQLITE_DONE) {
        return state.failureIn(statement);
    }
    Table table = tabulate(prepared.get(), cells);
    state.addLeads(prepared.get(), cells, table);
    return table;
}

std::vector<TableSchema> QueryEngine::schema() const
{
    std::vector<TableSchema> schema;
    for (const VirtualTable& table : m_state->tables) {
        TableSchema& entry = schema.emplace_back(TableSchema{table.relation.names.front()});
        std::ranges::transform(table.relation.attributes, std::back_inserter(entry.columns), &Attribute::name);
    }
    return schema;
}

} // namespace assay::trace::sql
