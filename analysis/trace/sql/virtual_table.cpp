#include "analysis/trace/sql/virtual_table.h"

#include <fmt/format.h>

#include <cmath>

namespace assay::trace::sql {

namespace {

struct Plan {
    int attribute = -1;             ///< that is searched
    std::vector<unsigned char> ops; ///< of the constraints on it, which are the arguments of the filter
    std::vector<int> keys;          ///< of the index; none for a scan, or a search by row number
    std::uint64_t usedAttributes = 0;

    friend bool operator==(const Plan&, const Plan&) = default;
};

struct Handle : sqlite3_vtab {
    VirtualTable* table = nullptr;
    std::vector<Plan> plans;
};

/// Runs over [at, end) of an index, or of the row numbers themselves.
struct Cursor : sqlite3_vtab_cursor {
    const Relation* relation = nullptr;
    const std::uint32_t* index = nullptr;
    std::size_t at = 0;
    std::size_t end = 0;
    std::uint32_t row = 0;
    std::uint32_t part = 0;
    std::uint32_t partCount = 1;
    std::vector<const Attribute*> prefetched;

    /// Stops at the first row that exists.
    void settle()
    {
        constexpr std::size_t kAhead = 12;
        for (part = 0; at < end; ++at) {
            row = index != nullptr ? index[at] : static_cast<std::uint32_t>(at);
            partCount = relation->partCount ? relation->partCount(row) : 1;
            if (partCount > 0 && (index != nullptr || !relation->exists || relation->exists(row))) {
                break;
            }
        }
        if (index != nullptr && at + kAhead < end) {
            for (const Attribute* attribute : prefetched) {
                __builtin_prefetch(static_cast<const char*>(attribute->data) +
                                   (index[at + kAhead] * attribute->stride));
            }
        }
    }
};

int guarded(const auto& work)
{
    try {
        return work();
    } catch (const std::bad_alloc&) {
        return SQLITE_NOMEM;
    }
}

int connect(sqlite3* connection, void* client, int /*count*/, const char* const* /*arguments*/, sqlite3_vtab** made,
            char** /*error*/)
{
    auto* table = static_cast<VirtualTable*>(client);
    std::vector<std::string> columns;
    columns.reserve(table->relation.attributes.size());
    for (const Attribute& attribute : table->relation.attributes) {
        columns.push_back(fmt::format("\"{}\" {}", attribute.name, attribute.type));
    }
    const int status =
        sqlite3_declare_vtab(connection, fmt::format("CREATE TABLE x({})", fmt::join(columns, ", ")).c_str());
    sqlite3_vtab_config(connection, SQLITE_VTAB_INNOCUOUS);
    *made = status == SQLITE_OK ? new Handle{{}, table} : nullptr;
    return status;
}

int disconnect(sqlite3_vtab* handle)
{
    delete static_cast<Handle*>(handle);
    return SQLITE_OK;
}

class Planner {
public:
    Planner(const Relation& relation, sqlite3_index_info& info)
        : m_relation(relation)
        , m_info(info)
        , m_plan{.usedAttributes = info.colUsed}
    {
    }

    Plan plan() &&
    {
        const auto all = static_cast<double>(m_relation.roughRowCount + 1);
        const std::vector<int> order = consumableOrder();
        double rows = all;
        if (search([](const Attribute& attribute) { return attribute.isRowNumber; }, true)) {
            rows = 1;
        } else if (search([](const Attribute& attribute) { return attribute.integer != nullptr; }, true)) {
            rows = attributeAt(m_plan.attribute).isEvent ? 2 : std::sqrt(all);
        } else if (search([](const Attribute& attribute) { return attribute.code != nullptr; }, true)) {
            rows = all / 16;
        } else if (order.empty() &&
                   search([](const Attribute& attribute) { return attribute.name == "ts" || attribute.isRowNumber; },
                          false)) {
            rows = all / static_cast<double>(1U << (2 * m_plan.ops.size()));
        }
        if (m_plan.attribute < 0 || !attributeAt(m_plan.attribute).isRowNumber) {
            m_plan.keys.assign(m_plan.attribute < 0 ? 0 : 1, m_plan.attribute);
            m_plan.keys.insert(m_plan.keys.end(), order.begin(), order.end());
            m_info.orderByConsumed = order.empty() ? 0 : 1;
        }
        m_info.estimatedRows = static_cast<sqlite3_int64>(rows) + 1;
        m_info.estimatedCost = rows + 1;
        return std::move(m_plan);
    }

private:
    [[nodiscard]] const Attribute& attributeAt(int column) const
    {
        return m_relation.attributes[static_cast<std::size_t>(column)];
    }

    /// The terms of GROUP BY or ORDER BY, if a counting sort can give them.
    [[nodiscard]] std::vector<int> consumableOrder() const
    {
        for (std::size_t at = 0; at < m_relation.attributes.size(); ++at) {
            if (m_relation.attributes[at].needsRowOrder && ((m_info.colUsed >> at) & 1) != 0) {
                return {};
            }
        }
        std::vector<int> order;
        for (const auto& term : std::span(m_info.aOrderBy, static_cast<std::size_t>(m_info.nOrderBy))) {
            if (term.iColumn < 0 || term.desc != 0 || !attributeAt(term.iColumn).code) {
                return {};
            }
            order.push_back(term.iColumn);
        }
        return order;
    }

    /// Takes the constraints on the first suitable attribute. SQLite still checks them, so too many rows do no harm.
    bool search(bool (*isSuitable)(const Attribute&), bool wantsEquality)
    {
        for (int at = 0; at < m_info.nConstraint && m_plan.ops.size() < (wantsEquality ? 1U : 2U); ++at) {
            const auto& constraint = m_info.aConstraint[at];
            const unsigned char op = constraint.op;
            const bool isBound = op == SQLITE_INDEX_CONSTRAINT_GT || op == SQLITE_INDEX_CONSTRAINT_GE ||
                                 op == SQLITE_INDEX_CONSTRAINT_LT || op == SQLITE_INDEX_CONSTRAINT_LE;
            if (constraint.usable != 0 && (wantsEquality ? op == SQLITE_INDEX_CONSTRAINT_EQ : isBound) &&
                constraint.iColumn >= 0 && isSuitable(attributeAt(constraint.iColumn)) &&
                (m_plan.attribute < 0 || m_plan.attribute == constraint.iColumn) &&
                sqlite3_stricmp(sqlite3_vtab_collation(&m_info, at), "BINARY") == 0) {
                m_plan.attribute = constraint.iColumn;
                m_plan.ops.push_back(op);
                m_info.aConstraintUsage[at].argvIndex = static_cast<int>(m_plan.ops.size());
            }
        }
        return !m_plan.ops.empty();
    }

    const Relation& m_relation;
    sqlite3_index_info& m_info;
    Plan m_plan;
};

int bestIndex(sqlite3_vtab* base, sqlite3_index_info* info)
{
    return guarded([&] {
        auto& handle = static_cast<Handle&>(*base);
        const Plan plan = Planner(handle.table->relation, *info).plan();
        info->idxNum = static_cast<int>(std::ranges::find(handle.plans, plan) - handle.plans.begin());
        if (info->idxNum == std::ssize(handle.plans)) {
            handle.plans.push_back(plan);
        }
        return SQLITE_OK;
    });
}

/// Narrows the cursor to the places whose key may satisfy the constraint.
void narrow(Cursor& cursor, unsigned char op, const auto& least, const auto& most, const auto& keyAt)
{
    const auto firstWhere = [&](const auto& isReached) {
        std::size_t low = cursor.at;
        for (std::size_t high = cursor.end; low < high;) {
            const std::size_t middle = low + ((high - low) / 2);
            isReached(keyAt(middle)) ? high = middle : low = middle + 1;
        }
        return low;
    };
    if (op != SQLITE_INDEX_CONSTRAINT_LT && op != SQLITE_INDEX_CONSTRAINT_LE) {
        cursor.at = firstWhere([&](const auto& key) { return key >= least; });
    }
    if (op != SQLITE_INDEX_CONSTRAINT_GT && op != SQLITE_INDEX_CONSTRAINT_GE) {
        cursor.end = firstWhere([&](const auto& key) { return key > most; });
    }
}

void constrain(Cursor& cursor, const Attribute& attribute, unsigned char op, sqlite3_value* value)
{
    const auto rowAt = [&](std::size_t at) {
        return cursor.index != nullptr ? cursor.index[at] : static_cast<std::uint32_t>(at);
    };
    const int type = attribute.code ? sqlite3_value_type(value) : sqlite3_value_numeric_type(value);
    if (type == SQLITE_NULL) {
        cursor.end = cursor.at;
    } else if (attribute.code && type == SQLITE_TEXT) {
        const std::string_view text(reinterpret_cast<const char*>(sqlite3_value_text(value)),
                                    static_cast<std::size_t>(sqlite3_value_bytes(value)));
        narrow(cursor, op, text, text, [&](std::size_t at) { return attribute.textOf(attribute.code(rowAt(at))); });
    } else if (attribute.integer && (type == SQLITE_INTEGER || type == SQLITE_FLOAT)) {
        const std::int64_t number =
            sqlite3_value_int64(value); // cut towards 0, so a fraction needs one more on each side
        const std::int64_t slack = type == SQLITE_FLOAT ? 1 : 0;
        narrow(cursor, op, saturatingAdd(number, -slack), saturatingAdd(number, slack),
               [&](std::size_t at) { return attribute.integer(rowAt(at)); });
    }
}

int filter(sqlite3_vtab_cursor* base, int planNumber, const char* /*text*/, int /*count*/, sqlite3_value** values)
{
    return guarded([&] {
        auto& cursor = static_cast<Cursor&>(*base);
        auto& handle = static_cast<Handle&>(*base->pVtab);
        VirtualTable& table = *handle.table;
        const Result<std::size_t> rowCount = table.rowCount ? *table.rowCount : table.relation.prepare(*table.progress);
        if (!rowCount) {
            handle.zErrMsg = sqlite3_mprintf("%s", rowCount.error().message.c_str());
            return SQLITE_ERROR;
        }
        table.rowCount = *rowCount;
        const Plan& plan = handle.plans[static_cast<std::size_t>(planNumber)];
        const auto index = plan.keys.empty() ? std::span<const std::uint32_t>()
                                             : table.indexes.by(table.relation, *rowCount, plan.keys);
        cursor.relation = &table.relation;
        cursor.index = index.data();
        cursor.at = 0;
        cursor.end = plan.keys.empty() ? *rowCount : index.size();
        cursor.prefetched.clear();
        for (std::size_t at = 0; at < table.relation.attributes.size(); ++at) {
            if (const Attribute& attribute = table.relation.attributes[at];
                attribute.data != nullptr && ((plan.usedAttributes >> at) & 1) != 0) {
                cursor.prefetched.push_back(&attribute);
            }
        }
        for (std::size_t at = 0; at < plan.ops.size(); ++at) {
            constrain(cursor, table.relation.attributes[static_cast<std::size_t>(plan.attribute)], plan.ops[at],
                      values[at]);
        }
        cursor.settle();
        return SQLITE_OK;
    });
}

int next(sqlite3_vtab_cursor* base)
{
    return guarded([&] {
        if (auto& cursor = static_cast<Cursor&>(*base); ++cursor.part >= cursor.partCount) {
            ++cursor.at;
            cursor.settle();
        }
        return SQLITE_OK;
    });
}

/// Text that lasts is not copied.
void setText(sqlite3_context* context, std::string_view text, sqlite3_destructor_type lifetime)
{
    sqlite3_result_text(context, text.empty() ? "" : text.data(), static_cast<int>(text.size()), lifetime);
}

int column(sqlite3_vtab_cursor* base, sqlite3_context* context, int number)
{
    return guarded([&] {
        const auto& cursor = static_cast<const Cursor&>(*base);
        const Attribute& attribute = cursor.relation->attributes[static_cast<std::size_t>(number)];
        if (attribute.cell) {
            setResult(context, attribute.cell(cursor.row, cursor.part));
        } else if (attribute.code) {
            const StringId code = attribute.code(cursor.row);
            code == StringId::None ? sqlite3_result_null(context)
                                   : setText(context, attribute.textOf(code), SQLITE_STATIC);
        } else {
            const std::optional<std::int64_t> value = attribute.integer(cursor.row);
            value ? sqlite3_result_int64(context, *value) : sqlite3_result_null(context);
        }
        return SQLITE_OK;
    });
}

constexpr sqlite3_module kModule{
    .xCreate = connect,
    .xConnect = connect,
    .xBestIndex = bestIndex,
    .xDisconnect = disconnect,
    .xDestroy = disconnect,
    .xOpen = [](sqlite3_vtab*,
                sqlite3_vtab_cursor** made) { return guarded([&] { return *made = new Cursor{}, SQLITE_OK; }); },
    .xClose = [](sqlite3_vtab_cursor* cursor) { return delete static_cast<Cursor*>(cursor), SQLITE_OK; },
    .xFilter = filter,
    .xNext = next,
    .xEof =
        [](sqlite3_vtab_cursor* base) {
            return static_cast<Cursor*>(base)->at >= static_cast<Cursor*>(base)->end ? 1 : 0;
        },
    .xColumn = column,
    .xRowid =
        [](sqlite3_vtab_cursor* base, sqlite3_int64* id) {
            const auto& cursor = static_cast<const Cursor&>(*base);
            *id = (sqlite3_int64{cursor.part} << 32) | cursor.row;
            return SQLITE_OK;
        },
};

} // namespace

void attach(sqlite3* connection, VirtualTable& table)
{
    const std::string module = "assay_" + table.relation.names.front();
    sqlite3_create_module(connection, module.c_str(), &kModule, &table);
    for (const std::string& name : table.relation.names) {
        sqlite3_exec(connection, fmt::format("CREATE VIRTUAL TABLE {} USING {}", name, module).c_str(), nullptr,
                     nullptr, nullptr);
    }
}

void setResult(sqlite3_context* context, const Cell& cell)
{
    if (const auto* integer = std::get_if<std::int64_t>(&cell)) {
        sqlite3_result_int64(context, *integer);
    } else if (const auto* real = std::get_if<double>(&cell)) {
        sqlite3_result_double(context, *real);
    } else if (const auto* truth = std::get_if<bool>(&cell)) {
        sqlite3_result_int(context, *truth ? 1 : 0);
    } else if (const std::optional<std::string_view> text = textIn(cell)) {
        setText(context, *text, SQLITE_TRANSIENT); // NOLINT(performance-no-int-to-ptr): SQLite's own constant
    } else {
        sqlite3_result_null(context);
    }
}

} // namespace assay::trace::sql
