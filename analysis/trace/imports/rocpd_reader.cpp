// rocprofv3's database. Each process has its own set of tables, whose names share a suffix.
#include "analysis/core/text.h"
#include "analysis/trace/imports/database.h"
#include "analysis/trace/imports/id_map.h"
#include "analysis/trace/imports/json_leaves.h"
#include "analysis/trace/imports/readers.h"
#include "analysis/trace/json/json_repairer.h"
#include "analysis/trace/json/json_text.h"

#include <fmt/format.h>

namespace assay::trace {

namespace {

constexpr std::string_view kDispatches = "rocpd_kernel_dispatch";

std::string messageIn(std::string_view extdata)
{
    JsonRepairer repairer;
    std::string message;
    if (const std::string text = fmt::format("{} ", extdata);
        repairer.readValue(text) == JsonRepairer::Status::Complete) {
        forEachLeaf(repairer.json(), [&](std::string_view path, std::string_view json) {
            message = path == "message" ? textOf(json) : message;
        });
    }
    return message;
}

/// The devices of all processes.
struct Machines {
    std::optional<std::uint64_t> first;
    std::set<std::string> devices;
};

class ProcessReader {
public:
    ProcessReader(Database& database, Importer& importer, std::string suffix)
        : m_database(database)
        , m_importer(importer)
        , m_suffix(std::move(suffix))
        , m_process(hashText(m_suffix))
    {
    }

    void read(Machines& machines)
    {
        m_database.forEach(m_importer, {table("string"), {"id", "string"}}, [this](SqlRow row) {
            const std::uint64_t id = row.id();
            m_stringIds.set(id, m_strings.add(row.text()));
        });
        readAgents(machines);
        readSymbols();
        readEvents();
        readRegions();
        readKernels();
        readCopies();
    }

private:
    struct Agent {
        StringId device = StringId::None;
        bool isGpu = false;
    };
    struct Symbol {
        StringId name = StringId::None;
        std::optional<std::int64_t> vectorRegisters;
        std::optional<std::int64_t> scalarRegisters;
    };
    struct Event {
        std::uint64_t correlation = 0;
        StringId message = StringId::None;
        bool isMarker = false;
    };

    [[nodiscard]] std::string table(std::string_view name) const { return fmt::format("rocpd_{}{}", name, m_suffix); }
    [[nodiscard]] std::string_view stringOf(std::uint64_t id) const
    {
        return m_strings[m_stringIds.valueOr(id, StringId::None)];
    }

    void readAgents(Machines& machines)
    {
        const Scan scan{table("info_agent"), {"id", "nid", "absolute_index", "type", "product_name"}};
        m_database.forEach(m_importer, scan, [&](SqlRow row) {
            const std::int64_t id = row.integer().value_or(0);
            const std::uint64_t node = row.id();
            const std::int64_t index = row.integer().value_or(id);
            machines.first = machines.first.value_or(node);
            const std::string device =
                node == machines.first ? fmt::to_string(index) : fmt::format("GPU {} of node {}", index, node);
            const bool isGpu = row.text() == "GPU";
            m_agents.set(static_cast<std::uint64_t>(id), {m_strings.add(device), isGpu});
            if (isGpu && machines.devices.insert(device).second) {
                m_importer.addDevice({device, std::string(row.text())});
            }
        });
    }

    void readSymbols()
    {
        const Scan scan{table("info_kernel_symbol"),
                        {"id", "display_name", "kernel_name", "arch_vgpr_count", "sgpr_count"}};
        m_database.forEach(m_importer, scan, [this](SqlRow row) {
            const std::uint64_t id = row.id();
            const std::array names{row.text(), row.text()};
            m_symbols.set(id, {m_strings.add(names[names[0].empty() ? 1 : 0]), row.integer(), row.integer()});
        });
    }

    /// The event's stack_id is the correlation. Its correlation_id is something else.
    void readEvents()
    {
        struct Found {
            std::vector<std::pair<std::uint64_t, Event>> events;
            StringList messages;
        };
        std::vector<Found> found(m_importer.slotCount());
        const auto visit = [&](SqlRow row, EventBatch&, std::size_t slot) {
            const std::uint64_t id = row.id();
            Event event{.correlation = row.id(), .isMarker = stringOf(row.id()).starts_with("MARKER_")};
            event.message = event.isMarker ? found[slot].messages.add(messageIn(row.text())) : StringId::None;
            found[slot].events.emplace_back(id, event);
        };
        const auto keep = [&](std::size_t slot) {
            for (auto [id, event] : found[slot].events) {
                event.message = event.isMarker ? m_messages.add(found[slot].messages[event.message]) : StringId::None;
                m_events.set(id, event);
            }
            found[slot].events.clear();
            found[slot].messages.clear();
        };
        m_database.import(m_importer, {table("event"), {"id", "stack_id", "category_id", "extdata"}}, visit, keep);
    }

    /// `describe` reads the further columns, and completes the event.
    void readTimed(std::string_view name, std::vector<SqlColumn> further, const auto& describe)
    {
        Scan scan{table(name), {needed("start"), needed("end"), "event_id"}};
        scan.columns.insert(scan.columns.end(), further.begin(), further.end());
        m_database.import(m_importer, scan, [&](SqlRow row, EventBatch& batch, std::size_t) {
            ImportedEvent event{.startNs = row.integer(), .endNs = row.integer()};
            const std::optional<std::int64_t> id = row.integer();
            const Event facts = id ? m_events.valueOr(static_cast<std::uint64_t>(*id), {}) : Event();
            event.correlation = facts.correlation;
            describe(row, batch, facts, event);
            batch.add(event);
        });
    }

    Location streamOf(std::uint64_t agent, std::optional<std::int64_t> stream, EventBatch& batch) const
    {
        const Agent* known = m_agents.find(agent);
        return {known != nullptr ? batch.text(m_strings[known->device])
                                 : batch.number(static_cast<std::int64_t>(agent)),
                batch.number(stream.value_or(0)), m_process, true};
    }

    void readRegions()
    {
        readTimed("region", {"pid", "tid", "name_id"},
                  [this](SqlRow& row, EventBatch& batch, const Event& facts, ImportedEvent& event) {
                      event.location = {batch.number(row.integer().value_or(0)),
                                        batch.number(row.integer().value_or(0)), m_process};
                      const std::string_view message = m_messages[facts.message];
                      event.name = batch.text(message.empty() ? stringOf(row.id()) : message);
                      event.category = batch.literal(facts.isMarker ? category::kAnnotation : category::kRuntime);
                  });
    }

    void readKernels()
    {
        readTimed("kernel_dispatch",
                  {needed("agent_id"), "stream_id", needed("kernel_id"), "grid_size_x", "grid_size_y", "grid_size_z",
                   "workgroup_size_x", "workgroup_size_y", "workgroup_size_z"},
                  [this](SqlRow& row, EventBatch& batch, const Event&, ImportedEvent& event) {
                      const std::uint64_t agent = row.id();
                      event.location = streamOf(agent, row.integer(), batch);
                      const std::uint64_t id = row.id();
                      const Symbol* symbol = m_symbols.find(id);
                      event.name = symbol != nullptr ? batch.text(m_strings[symbol->name])
                                                     : batch.text(fmt::format("kernel {}", id));
                      event.category = batch.literal(category::kKernel);
                      batch.sizeArgument("grid_size", row.size());
                      batch.sizeArgument("workgroup_size", row.size());
                      if (symbol != nullptr) {
                          batch.argument("VGPR_Count", symbol->vectorRegisters);
                          batch.argument("SGPR_Count", symbol->scalarRegisters);
                      }
                  });
    }

    void readCopies()
    {
        readTimed("memory_copy", {"dst_agent_id", "src_agent_id", "stream_id", "name_id", "size"},
                  [this](SqlRow& row, EventBatch& batch, const Event&, ImportedEvent& event) {
                      const std::optional<std::int64_t> to = row.integer();
                      const std::uint64_t from = row.id();
                      const auto destination = static_cast<std::uint64_t>(to.value_or(-1));
                      event.location =
                          streamOf(m_agents.valueOr(destination, {}).isGpu ? destination : from, row.integer(), batch);
                      event.name = batch.text(stringOf(row.id()));
                      event.category = batch.literal(category::kMemcpy);
                      batch.argument("bytes", row.integer());
                  });
    }

    Database& m_database;
    Importer& m_importer;
    std::string m_suffix;
    std::uint64_t m_process;
    StringList m_strings;
    StringList m_messages;
    IdMap<StringId> m_stringIds;
    IdMap<Agent> m_agents;
    IdMap<Symbol> m_symbols;
    IdMap<Event> m_events;
};

} // namespace

bool isRocpd(const Database& database)
{
    return !database.tablesStarting(kDispatches).empty();
}

Result<Trace> readRocpd(Database& database, const Progress& progress)
{
    Importer importer(database.file(), Format::Rocpd, progress);
    Machines machines;
    for (const std::string& table : database.tablesStarting(kDispatches)) {
        if (!database.hasColumn(table, "start") && database.hasColumn(table, "start_id")) {
            return failure("unsupported_schema", database.file(),
                           fmt::format("The table {} has start_id in place of the column start, as in a later layout. "
                                       "Run rocpd convert -i FILE --output-format pftrace, and open the result.",
                                       table));
        }
        ProcessReader(database, importer, table.substr(kDispatches.size())).read(machines);
    }
    return std::move(importer).finish(database.bytes());
}

} // namespace assay::trace
