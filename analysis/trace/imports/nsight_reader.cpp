// An export of Nsight Systems. The tables that hold the user's environment and output are never opened.
#include "analysis/core/text.h"
#include "analysis/trace/imports/database.h"
#include "analysis/trace/imports/id_map.h"
#include "analysis/trace/imports/nvtx_operator.h"
#include "analysis/trace/imports/readers.h"

#include <fmt/format.h>

#include <set>

namespace assay::trace {

namespace {

constexpr std::string_view kActivity = "CUPTI_ACTIVITY_KIND_";

/// A globalTid or globalPid: the machine, the pid and the tid.
struct GlobalId {
    static constexpr unsigned kFieldBits = 24;
    static constexpr std::uint64_t kFieldMask = (1U << kFieldBits) - 1;

    std::uint64_t bits;

    [[nodiscard]] std::uint64_t process() const { return bits >> kFieldBits; }
    [[nodiscard]] std::int64_t pid() const { return static_cast<std::int64_t>(process() & kFieldMask); }
    [[nodiscard]] std::int64_t tid() const { return static_cast<std::int64_t>(bits & kFieldMask); }
    [[nodiscard]] Location in(EventBatch& batch) const { return {batch.number(pid()), batch.number(tid()), process()}; }
};

/// By copyKind.
constexpr auto kCopyNames = std::to_array<Literal>(
    {"Memcpy", "Memcpy HtoD", "Memcpy DtoH", "Memcpy HtoA", "Memcpy AtoH", "Memcpy AtoA", "Memcpy AtoD", "Memcpy DtoA",
     "Memcpy DtoD", "Memcpy HtoH", "Memcpy PtoP", "Memcpy HtoD (unified memory)", "Memcpy DtoH (unified memory)",
     "Memcpy DtoD (unified memory)"});
/// By syncType.
constexpr auto kSyncNames =
    std::to_array<Literal>({"Sync", "Event Sync", "Stream Wait Event", "Stream Sync", "Context Sync"});

Literal nameAt(std::span<const Literal> names, std::uint64_t index)
{
    return names[index < names.size() ? index : 0];
}

/// `cudaLaunchKernel` for `cudaLaunchKernel_v7000`. `_v2` is a part of the name.
std::string_view withoutVersion(std::string_view name)
{
    constexpr std::size_t kLeastDigits = 4;
    const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
    return stem.ends_with("_v") && name.size() - stem.size() >= kLeastDigits ? stem.substr(0, stem.size() - 2) : name;
}

class NsightReader {
public:
    NsightReader(Database& database, const Progress& progress)
        : m_database(database)
        , m_importer(database.file(), Format::Nsight, progress)
        , m_seen(m_importer.slotCount())
    {
    }

    Result<Trace> read() &&
    {
        m_database.forEach(m_importer, {"StringIds", {needed("id"), needed("value")}}, [this](SqlRow row) {
            const std::uint64_t id = row.id();
            m_stringIds.set(id, m_strings.add(row.text()));
        });
        readDevices();
        readCalls();
        readRanges();
        readKernels();
        readOtherGpuEvents();
        readNames();
        readSession();
        return std::move(m_importer).finish(m_database.bytes());
    }

private:
    static constexpr std::string_view kSyncTable = "SYNCHRONIZATION";

    /// By a pid and a number that holds within that process.
    using Devices = std::map<std::pair<std::int64_t, std::int64_t>, std::int64_t>;

    /// What the batches of one slot have met.
    struct Seen {
        Devices contexts;
        std::set<std::uint64_t> threads;
        std::map<std::uint64_t, std::string> threadNames;
        std::map<std::uint64_t, std::string> domains;
        bool kernel = false;
        bool launch = false;
    };

    [[nodiscard]] std::string_view textOf(std::uint64_t id) const
    {
        return m_strings[m_stringIds.valueOr(id, StringId::None)];
    }

    void readDevices()
    {
        m_database.forEach(m_importer, {"TARGET_INFO_CUDA_DEVICE", {"gpuId", "pid", "cudaId"}}, [this](SqlRow row) {
            if (const auto [gpu, pid, cuda] = row.size(); gpu && pid && cuda) {
                m_gpus[{*pid, *cuda}] = *gpu;
            }
        });
        const Scan gpus{"TARGET_INFO_GPU", {"id", "name", "computeMajor", "computeMinor", "smCount", "totalMemory"}};
        m_database.forEach(m_importer, gpus, [this](SqlRow row) {
            DeviceProperties device{std::string(row.text()), std::string(row.text())};
            const std::array version{row.text(), row.text()};
            device.architecture = fmt::format("{}.{}", version[0], version[1]);
            device.smCount = row.integer();
            device.memoryBytes = row.integer();
            m_importer.addDevice(std::move(device));
        });
    }

    /// `describe` reads the further columns, and names the event.
    void readGpuTable(std::string_view table, Literal kind, std::vector<SqlColumn> further, const auto& describe)
    {
        Scan scan{fmt::format("{}{}", kActivity, table),
                  {needed("start"), needed("end"), needed("deviceId"), needed("streamId"), "globalPid", "contextId",
                   "correlationId"}};
        scan.columns.insert(scan.columns.end(), further.begin(), further.end());
        m_database.import(m_importer, scan, [&](SqlRow row, EventBatch& batch, std::size_t slot) {
            ImportedEvent event{.category = batch.literal(kind), .startNs = row.integer(), .endNs = row.integer()};
            std::int64_t cudaDevice = row.integer().value_or(0);
            const Text stream = batch.number(row.integer().value_or(0));
            const GlobalId owner{row.id()};
            if (const std::optional<std::int64_t> context = row.integer()) {
                Devices& devices = m_seen[slot].contexts;
                const std::int64_t ofContext = devices.try_emplace({owner.pid(), *context}, cudaDevice).first->second;
                cudaDevice = table == kSyncTable ? ofContext : cudaDevice;
            }
            const auto gpu = m_gpus.find({owner.pid(), cudaDevice});
            event.location = {batch.number(gpu == m_gpus.end() ? cudaDevice : gpu->second), stream, owner.process(),
                              true};
            event.correlation = row.id();
            event.name = describe(row, batch);
            m_seen[slot].kernel = m_seen[slot].kernel || table == "KERNEL";
            batch.add(event);
        });
    }

    void readKernels()
    {
        readGpuTable("KERNEL", category::kKernel,
                     {needed("demangledName"), "gridX", "gridY", "gridZ", "blockX", "blockY", "blockZ",
                      "registersPerThread", "staticSharedMemory", "dynamicSharedMemory", "graphNodeId", "shortName"},
                     [this](SqlRow& row, EventBatch& batch) {
                         const std::string_view name = textOf(row.id());
                         batch.sizeArgument("grid", row.size());
                         batch.sizeArgument("block", row.size());
                         batch.argument("registers per thread", row.integer());
                         batch.argument("static shared memory", row.integer());
                         batch.argument("dynamic shared memory", row.integer());
                         batch.argument("graph node id", row.integer());
                         return batch.text(name.empty() ? textOf(row.id()) : name);
                     });
    }

    void readOtherGpuEvents()
    {
        readGpuTable("MEMCPY", category::kMemcpy, {"bytes", "copyKind"}, [](SqlRow& row, EventBatch& batch) {
            batch.argument("bytes", row.integer());
            return batch.literal(nameAt(kCopyNames, row.id()));
        });
        readGpuTable("MEMSET", category::kMemset, {"bytes", "value"}, [](SqlRow& row, EventBatch& batch) {
            batch.argument("bytes", row.integer());
            batch.argument("value", row.integer());
            return batch.literal("Memset");
        });
        readGpuTable("GRAPH_TRACE", category::kGraph, {"graphId", "graphExecId"}, [](SqlRow& row, EventBatch& batch) {
            const std::optional<std::int64_t> graph = row.integer();
            batch.argument("graph id", graph);
            batch.argument("graph exec id", row.integer());
            return batch.text(graph ? fmt::format("Graph {}", *graph) : "Graph");
        });
        // These rows may all say device 0, so they go where the work of their context ran.
        const Devices contexts = allSeen().contexts;
        for (Seen& seen : m_seen) {
            seen.contexts = contexts;
        }
        readGpuTable(kSyncTable, category::kSync, {"syncType"},
                     [](SqlRow& row, EventBatch& batch) { return batch.literal(nameAt(kSyncNames, row.id())); });
    }

    void readCalls()
    {
        const Scan scan{
            fmt::format("{}RUNTIME", kActivity),
            {needed("start"), needed("end"), needed("nameId"), needed("globalTid"), "correlationId", "eventClass"}};
        m_database.import(m_importer, scan, [this](SqlRow row, EventBatch& batch, std::size_t slot) {
            ImportedEvent event{.startNs = row.integer(), .endNs = row.integer()};
            const std::string_view name = withoutVersion(textOf(row.id()));
            const GlobalId thread{row.id()};
            event.name = batch.text(name);
            event.location = thread.in(batch);
            event.correlation = row.id();
            event.category = batch.literal(row.id() == 1 ? category::kDriver : category::kRuntime);
            batch.add(event);
            m_seen[slot].threads.insert(thread.bits);
            m_seen[slot].launch = m_seen[slot].launch || contains(name, "Launch");
        });
    }

    void readRanges()
    {
        const Scan scan{
            "NVTX_EVENTS",
            {needed("start"), needed("end"), needed("eventType"), needed("globalTid"), "domainId", "textId", "text"}};
        m_database.import(m_importer, scan, [this](SqlRow row, EventBatch& batch, std::size_t slot) {
            ImportedEvent event{batch.literal(category::kAnnotation), Text::None, {}, row.integer(), row.integer()};
            const std::uint64_t type = row.id();
            const GlobalId thread{row.id()};
            const std::uint64_t domain = row.id();
            const std::optional<std::int64_t> textId = row.integer();
            const std::string_view text = textId ? textOf(static_cast<std::uint64_t>(*textId)) : row.text();
            const bool isInstant = type == 34 || type == 65;
            const bool isAsync = type == 60 || type == 71;
            if (type == 39) {
                m_seen[slot].threadNames[thread.bits] = text;
            } else if (type == 75) {
                m_seen[slot].domains[domain] = text;
            } else if (isInstant || isAsync || type == 59 || type == 70) {
                m_seen[slot].threads.insert(thread.bits);
                event.location = thread.in(batch);
                event.phase = isInstant ? 'i' : 'X';
                batch.argument("domain id", domain != 0 ? std::optional<std::int64_t>(domain) : std::nullopt);
                isAsync ? addAsyncRange(event, text, thread, batch) : addRange(event, text, batch);
            }
        });
    }

    static void addRange(ImportedEvent event, std::string_view text, EventBatch& batch)
    {
        if (const auto op = event.phase == 'X' ? parseNvtxOperator(text) : std::nullopt) {
            text = op->name;
            event.category = batch.literal(category::kOperator);
            batch.argument("Sequence number", op->sequenceNumber);
            batch.argument("Record function id", op->id);
            if (!op->sizes.empty()) {
                batch.jsonArgument("Input Dims", op->sizes);
            }
        }
        event.name = batch.text(text);
        event.phase = event.phase == 'X' && !event.endNs ? 'B' : event.phase;
        batch.add(event);
    }

    /// Its halves pair by an id that depends on all that tells it from another range.
    static void addAsyncRange(ImportedEvent event, std::string_view text, GlobalId thread, EventBatch& batch)
    {
        event.name = batch.text(text);
        if (!event.startNs || (event.endNs && event.endNs < event.startNs)) {
            batch.add(event);
            return;
        }
        event.id = hashText(fmt::format("{} {} {}", thread.bits, *event.startNs, event.endNs.value_or(-1)));
        event.phase = 'b';
        batch.add(event);
        if (event.endNs) {
            event.phase = 'e';
            event.startNs = event.endNs;
            batch.add(event);
        }
    }

    [[nodiscard]] Seen allSeen() const
    {
        Seen all;
        for (const Seen& seen : m_seen) {
            all.contexts.insert(seen.contexts.begin(), seen.contexts.end());
            all.threads.insert(seen.threads.begin(), seen.threads.end());
            all.threadNames.insert(seen.threadNames.begin(), seen.threadNames.end());
            all.domains.insert(seen.domains.begin(), seen.domains.end());
            all.kernel = all.kernel || seen.kernel;
            all.launch = all.launch || seen.launch;
        }
        return all;
    }

    /// The tables list the whole machine, so only those with events are named.
    void readNames()
    {
        Seen seen = allSeen();
        EventBatch& batch = m_importer.batch();
        m_database.forEach(m_importer, {"ThreadNames", {"globalTid", "nameId"}}, [&](SqlRow row) {
            const std::uint64_t thread = row.id();
            seen.threadNames.try_emplace(thread, textOf(row.id()));
        });
        for (const auto& [thread, name] : seen.threadNames) {
            if (seen.threads.contains(thread) && !name.empty()) {
                batch.nameThread(GlobalId{thread}.in(batch),
                                 fmt::format("thread {} ({})", GlobalId{thread}.tid(), name));
                m_importer.flushIfFull();
            }
        }
        m_database.forEach(m_importer, {"PROCESSES", {"globalPid", "name"}}, [&](SqlRow row) {
            const GlobalId process{row.id() & ~GlobalId::kFieldMask};
            const auto thread = seen.threads.lower_bound(process.bits);
            if (thread != seen.threads.end() && GlobalId{*thread}.process() == process.process()) {
                batch.nameProcess(process.in(batch), row.text());
            }
        });
        for (const auto& [id, name] : seen.domains) {
            m_importer.addProperty(fmt::format("NVTX domain {}", id), name);
        }
        if (seen.launch && !seen.kernel) {
            m_importer.addRemark("no_kernels", "Launches were recorded, but no kernels.");
        }
    }

    void readSession()
    {
        m_database.forEach(m_importer, {"TARGET_INFO_SESSION_START_TIME", {"utcEpochNs"}}, [this](SqlRow row) {
            m_importer.addProperty("baseTimeNanoseconds", row.integer().value_or(0));
        });
        for (const char* table : {"META_DATA_EXPORT", "EXPORT_META_DATA"}) {
            m_database.forEach(m_importer, {table, {"name", "value"}}, [this](SqlRow row) {
                if (row.text() == "EXPORT_PRODUCT_VERSION") {
                    m_importer.addProperty("Nsight Systems version", row.text());
                }
            });
        }
        m_database.forEach(m_importer, {"DIAGNOSTIC_EVENT", {"severity", "text"}}, [this](SqlRow row) {
            if (const std::uint64_t severity = row.id(); severity == 2 || severity == 3) {
                m_importer.addRemark(kProfilersOwn, row.text());
            }
        });
    }

    Database& m_database;
    Importer m_importer;
    StringList m_strings;
    IdMap<StringId> m_stringIds;
    Devices m_gpus;
    std::vector<Seen> m_seen;
};

} // namespace

bool isNsight(const Database& database)
{
    return database.hasTable("StringIds") &&
           (database.hasTable("NVTX_EVENTS") || !database.tablesStarting(kActivity).empty() ||
            !database.tablesStarting("TARGET_INFO_").empty());
}

Result<Trace> readNsight(Database& database, const Progress& progress)
{
    return NsightReader(database, progress).read();
}

} // namespace assay::trace
