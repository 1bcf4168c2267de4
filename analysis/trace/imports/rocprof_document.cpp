#include "analysis/trace/imports/rocprof_document.h"

#include "analysis/core/io/memory.h"
#include "analysis/core/text.h"
#include "analysis/trace/imports/json_leaves.h"
#include "analysis/trace/json/json_text.h"

#include <fmt/format.h>

namespace assay::trace::rocprof {

namespace {

using Status = JsonRepairer::Status;

/// The lists by their keys. The last two are known only so that their records are not taken for a damaged list's.
constexpr auto kLists = std::to_array<std::pair<std::string_view, List>>({
    {"kernel_dispatch", List::Kernels},
    {"memory_copy", List::Copies},
    {"hip_api", List::Calls},
    {"hsa_api", List::Calls},
    {"rccl_api", List::Calls},
    {"marker_api", List::Markers},
    {"kernel_symbols", List::Symbols},
    {"agents", List::Agents},
    {"memory_allocation", List::Other},
    {"scratch_memory", List::Other},
});

List listAt(std::string_view parent, std::string_view key)
{
    if (parent == "strings") {
        return key == "marker_api" ? List::Messages : (key == "buffer_records" ? List::Domains : List::Other);
    }
    const auto* known = std::ranges::find(kLists, key, &std::pair<std::string_view, List>::first);
    return known == kLists.end() || parent == "callback_records" ? List::Other : known->second;
}

class Walker {
public:
    Walker(ByteWindow& input, Importer& importer, std::function<void(const Document&, List)> convert)
        : m_input(input)
        , m_importer(importer)
        , m_convert(std::move(convert))
    {
    }

    void walk()
    {
        m_input.consume(m_input.bytes().find('{'));
        do {
            step();
        } while (!m_open.empty() && m_importer.isGoing() && skipSpaces());
        m_importer.check(m_input.status());
        if (m_open.empty() && skipSpaces()) {
            skipTrailingData();
        }
        // After damage the nesting is unknown, and only the last character tells.
        if (m_input.wasCutShort() || (!m_open.empty() && (!m_wasLost || m_last != '}'))) {
            m_importer.noteCut(m_input.offset());
        }
        for (const List list : {List::Kernels, List::Copies, List::Calls, List::Markers}) {
            m_convert(m_document, list);
        }
        for (const auto& [handle, agent] : m_document.agents) {
            if (agent.isGpu) {
                m_importer.addDevice(agent.device);
            }
        }
    }

private:
    struct Container {
        std::string key;
        char closer;
        List list = List::Other;
    };

    bool skipSpaces()
    {
        do {
            m_input.consume(skipSpace(m_input.bytes(), 0));
        } while (m_input.bytes().empty() && m_input.widen());
        return !m_input.bytes().empty();
    }

    void note(Notice notice, std::size_t ahead = 0) { m_importer.batch().note(notice, m_input.offset() + ahead); }

    void step()
    {
        const char c = m_input.bytes().front();
        const bool isInList = !m_open.empty() && m_open.back().closer == ']' && m_open.back().key != kTopKey;
        const bool followsComma = m_last == ',';
        const bool followsItem = !followsComma && m_last != '{' && m_last != '[' && m_last != ':';
        if (c == ',' || c == '}' || c == ']') {
            if (m_last == ':' || (c == ',' ? !followsItem : followsComma)) {
                note(m_last == ':' ? Notice::MissingValue : Notice::StrayComma);
            }
            punctuate(c);
        } else if (isInList && c == '{') {
            if (followsItem) {
                note(Notice::StrayComma);
            }
            readRecord();
        } else if ((c == '{' || c == '[') && m_open.size() < JsonRepairer::kMostDepth) {
            open(c);
        } else {
            readScalar();
        }
    }

    void punctuate(char c)
    {
        if (c != ',' && c != m_open.back().closer && !m_wasLost) {
            resume();
            return;
        }
        if (c != ',' && (m_open.size() > 1 || !m_wasLost)) {
            m_open.pop_back();
        }
        m_last = c;
        m_input.consume(1);
    }

    void open(char c)
    {
        const std::string_view parent = m_open.empty() ? "" : std::string_view(m_open.back().key);
        if (parent == kTopKey && ++m_processCount == 2) {
            m_importer.addRemark("not_read", "The file holds several processes. Only the first was read.");
        }
        const List list = c == '[' && m_processCount < 2 ? listAt(parent, m_key) : List::Other;
        m_hasSymbols = m_hasSymbols || list == List::Symbols;
        m_open.push_back({std::exchange(m_key, {}), c == '{' ? '}' : ']', list});
        m_last = c;
        m_input.consume(1);
    }

    /// Calls `read(text)` until it has enough. False if the input is cut or broken there, which is then dealt with.
    bool readWhole(const auto& read)
    {
        Status status = Status::Incomplete;
        while ((status = read(m_input.bytes())) == Status::Incomplete && m_input.widen()) {
        }
        if (status != Status::Complete) {
            resume(status == Status::Incomplete);
        }
        return status == Status::Complete;
    }

    void noteRepairs(std::span<const Repair> repairs)
    {
        for (const Repair& repair : repairs) {
            note(repair.notice, repair.offset);
        }
    }

    void readScalar()
    {
        if (!readWhole([this](std::string_view text) { return m_repairer.readValue(text); })) {
            return;
        }
        noteRepairs(m_repairer.repairs());
        const std::string text = textOf(m_repairer.json());
        m_input.consume(m_repairer.length());
        m_last = '"';
        if (skipSpaces() && m_input.bytes().starts_with(':')) {
            m_key = text;
            m_last = ':';
            m_input.consume(1);
        } else if (const std::string key = std::exchange(m_key, {}); m_processCount < 2) {
            keepScalar(m_open.back().key, key, text);
        }
    }

    void keepScalar(std::string_view parent, std::string_view key, std::string_view text)
    {
        const std::optional<std::int64_t> number = toInteger(text);
        if (parent == "node" && key == "hostname") {
            m_importer.addProperty("host_name", text);
        } else if (parent == "metadata" && number && (key == "init_time" || key == "fini_time")) {
            m_importer.addProperty(key, *number);
        } else if (parent == "metadata" && key == "pid") {
            m_document.pid = number.value_or(0);
        }
    }

    void readRecord()
    {
        if (!readWhole([this](std::string_view text) { return m_records.read(text); })) {
            return;
        }
        noteRepairs(m_records.repairs());
        const List list = m_open.back().list;
        const Record& record = m_records.record();
        if (list <= List::Markers) {
            keepEvent(list, record);
        } else if (list == List::Symbols || list == List::Messages) {
            (list == List::Symbols ? m_document.kernelNames : m_document.messages)
                .set(record.id(Field::Id), m_document.texts.add(m_records.name()));
        } else if (list != List::Other) {
            m_repairer.readValue(m_input.bytes());
            list == List::Agents ? keepAgent(m_repairer.json()) : keepDomain(m_repairer.json());
        }
        m_input.consume(m_records.length());
        m_last = '}';
    }

    /// rocprofv3 writes the tables first, so its kernels and calls need not pile up.
    void keepEvent(List list, const Record& record)
    {
        constexpr std::size_t kConvertedAtOnce = 8 * EventBatch::kEvents;
        Column<Record>& events = m_document.events.at(static_cast<std::size_t>(list));
        events.push(record);
        if (events.size() >= kConvertedAtOnce && (list == List::Kernels || list == List::Calls) && m_hasSymbols &&
            !m_document.agents.empty() && !m_document.operations.empty() && m_document.pid != 0) {
            m_convert(m_document, list);
            events.clear();
        } else if (events.size() > m_mostEvents) {
            m_importer.check(outOfMemory(m_input.file()));
        }
    }

    void keepAgent(std::string_view json)
    {
        constexpr std::int64_t kGpu = 2;
        std::map<std::string, std::string, std::less<>> values;
        forEachLeaf(json, [&](std::string_view path, std::string_view value) { values.emplace(path, textOf(value)); });
        const auto number = [&](const char* path) { return toInteger(values[path]); };
        const std::int64_t handle = number("id.handle").value_or(0);
        const std::int64_t version = number("gfx_target_version").value_or(0);
        m_document.agents[static_cast<std::uint64_t>(handle)] = {
            {fmt::to_string(number("logical_node_id").value_or(number("node_id").value_or(handle))),
             values["product_name"], fmt::format("{}.{}", version / 10'000, version / 100 % 100), number("cu_count"),
             number("mem_banks.size_in_bytes")},
            number("type") == kGpu};
    }

    void keepDomain(std::string_view json)
    {
        std::vector<std::string>& names = m_document.operations.emplace_back();
        forEachLeaf(json, [&](std::string_view path, std::string_view value) {
            if (path == "operations") {
                names.push_back(textOf(value));
            }
        });
    }

    /// Whether the text starts with a record of the open list, or with the key of a known list.
    bool resumesAt(std::string_view text)
    {
        if (text.starts_with('{')) {
            return m_open.back().list != List::Other && m_records.read(text) == Status::Complete &&
                   (m_records.record()[Field::Start] || !m_records.name().empty());
        }
        const bool isKnown = std::ranges::any_of(kLists, [&](const auto& list) {
            std::string_view rest = text.substr(1);
            return removePrefix(rest, list.first) && removePrefix(rest, "\":") &&
                   rest.substr(skipSpace(rest, 0)).starts_with('[');
        });
        if (isKnown) {
            m_open.resize(1);
        }
        return isKnown;
    }

    /// Skips to where reading can go on. A value that `seemsCut` is, unless more follows it.
    void resume(bool seemsCut = false)
    {
        constexpr std::size_t kLookAhead = std::size_t{64} << 10;
        const std::uint64_t lostAt = m_input.offset();
        bool isFound = false;
        while (!isFound && !m_input.bytes().empty()) {
            const std::string_view text = m_input.bytes();
            const std::string_view skipped = text.substr(0, text.find_first_of("{\"", 1));
            m_last = trimmed(skipped).empty() ? m_last : trimmed(skipped).back();
            m_input.consume(skipped.size());
            m_input.has(kLookAhead);
            const std::string_view ahead = m_input.bytes().substr(0, kLookAhead);
            isFound = (ahead.starts_with('"') || (ahead.starts_with('{') && m_last == ',')) && resumesAt(ahead);
        }
        if (seemsCut && !isFound) {
            m_importer.noteCut(lostAt);
        } else {
            m_importer.batch().note(Notice::BadEvent, lostAt);
            m_wasLost = true;
        }
        m_last = isFound ? ',' : m_last;
        m_key.clear();
    }

    void skipTrailingData()
    {
        const std::uint64_t from = m_input.offset();
        do {
            m_input.consume(m_input.bytes().size());
        } while (m_input.widen());
        m_importer.check(m_input.status());
        m_importer.batch().note(Notice::TrailingData, from, m_input.offset() - from);
    }

    ByteWindow& m_input;
    Importer& m_importer;
    std::function<void(const Document&, List)> m_convert;
    Document m_document;
    RecordReader m_records;
    JsonRepairer m_repairer;
    std::vector<Container> m_open;
    std::string m_key;
    char m_last = ':';
    bool m_hasSymbols = false;
    bool m_wasLost = false;
    int m_processCount = 0;
    std::size_t m_mostEvents = availableMemory() / (4 * sizeof(Record));
};

} // namespace

void readDocument(ByteWindow& input, Importer& importer, const std::function<void(const Document&, List)>& convert)
{
    Walker(input, importer, convert).walk();
}

} // namespace assay::trace::rocprof
