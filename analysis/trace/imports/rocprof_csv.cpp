// rocprofv3's CSV: a file of kernels, and beside it those of calls, markers and copies.
#include "analysis/core/io/files.h"
#include "analysis/trace/imports/csv_rows.h"
#include "analysis/trace/imports/importer.h"
#include "analysis/trace/imports/readers.h"
#include "analysis/trace/imports/rocm_agents.h"
#include "analysis/trace/json/plain_numbers.h"

#include <fmt/format.h>
#include <re2/re2.h>

namespace assay::trace {

namespace fs = std::filesystem;

namespace {

enum class Content : std::uint8_t { Calls, Markers, Copies, Kernels };

constexpr auto kFileEndings =
    std::to_array<std::string_view>({"hip_api_trace.csv", "marker_api_trace.csv", "memory_copy_trace.csv"});
constexpr std::string_view kKernelsEnding = "kernel_trace.csv";

enum Field : std::uint8_t {
    Start,
    End,
    KernelName,
    Function,
    Direction,
    Guid,
    Correlation,
    Agent,
    Source,
    Destination,
    Stream,
    Process,
    Thread,
    Queue,
    CounterName,
    FieldCount,
};

constexpr std::array<std::string_view, FieldCount> kFieldNames{"start_timestamp", "end_timestamp",
                                                               "kernel_name",     "function",
                                                               "direction",       "guid",
                                                               "correlation_id",  "agent_id",
                                                               "source_agent_id", "destination_agent_id",
                                                               "stream_id",       "process_id",
                                                               "thread_id",       "queue_id",
                                                               "counter_name"};

struct Header {
    char separator = ',';
    std::size_t bytes = 0; ///< up to the first row
    std::vector<std::string> names;
    std::array<std::optional<std::size_t>, FieldCount> places;
    std::vector<std::size_t> others; ///< the columns that become arguments
};

Header headerFrom(const CsvRows& rows, char separator)
{
    Header header{separator};
    for (const std::string_view name : rows.fields()) {
        const auto known =
            static_cast<std::size_t>(std::ranges::find(kFieldNames, lowerCased(trimmed(name))) - kFieldNames.begin());
        if (known < FieldCount) {
            header.places.at(known) = header.names.size();
        }
        if (known >= Agent && known != Stream && !trimmed(name).empty() && lowerCased(name) != "kind") {
            header.others.push_back(header.names.size());
        }
        header.names.emplace_back(trimmed(name));
    }
    return header;
}

/// The first row that names both times. A title may stand above it.
std::optional<Header> headerIn(std::string_view head)
{
    constexpr int kMostRowsAbove = 20;
    std::string_view text = head;
    removePrefix(text, "\xef\xbb\xbf");
    if (trimmed(text).starts_with('{') || trimmed(text).starts_with('[')) {
        return std::nullopt;
    }
    for (const char separator : {',', ';', '\t'}) {
        CsvRows rows(text, separator);
        for (int row = 0; row < kMostRowsAbove && rows.next(); ++row) {
            if (Header header = headerFrom(rows, separator); header.places[Start] && header.places[End]) {
                header.bytes = head.size() - rows.rest().size();
                return header;
            }
        }
    }
    return std::nullopt;
}

std::optional<std::int64_t> integerIn(std::string_view field)
{
    const std::optional<std::int64_t> plain = plainInteger(field);
    if (plain) {
        return plain;
    }
    field = trimmed(field);
    const std::size_t point = field.find_last_not_of('0'); // a data frame writes 7.0 for 7
    return toInteger(point != std::string_view::npos && field[point] == '.' ? field.substr(0, point) : field);
}

/// Such as 1.23457E+15 or 1.234.567. A spreadsheet keeps 15 digits, so the nanoseconds may be gone.
bool isReformatted(std::string_view time)
{
    static const RE2 kPattern(R"(\d[.,]\d+[eE]\+\d+|\d{1,3}([.,' \x{A0}\x{202F}]\d{3}){2,})");
    return RE2::FullMatch(trimmed(time), kPattern);
}

struct Block {
    std::string text;
    std::uint64_t offset = 0;
    bool isLast = false;
    std::optional<std::uint64_t> cutAt;
    std::set<std::string, std::less<>> kernelAgents;
};

class BlockReader {
public:
    BlockReader(const Header& header, Content content, const std::set<std::string, std::less<>>& kernelAgents,
                EventBatch& batch)
        : m_header(header)
        , m_content(content)
        , m_kernelAgents(kernelAgents)
        , m_batch(batch)
    {
        std::ranges::transform(header.names, std::back_inserter(m_keys),
                               [&](const std::string& name) { return batch.text(name); });
    }

    Result<> read(Block& block, const fs::path& file)
    {
        const std::size_t width = m_header.names.size();
        const auto isBlank = [](std::string_view field) { return trimmed(field).empty(); };
        for (CsvRows rows(block.text, m_header.separator, width); rows.next();) {
            m_fields = rows.fields();
            const bool isShort = m_fields.size() < width || rows.endsInQuotes();
            const std::uint64_t offset = block.offset + block.text.size() - rows.textFromRow().size();
            if (isShort && block.isLast && isBlank(rows.rest())) {
                block.cutAt = offset;
            } else if (isShort || !std::ranges::all_of(m_fields.subspan(width), isBlank) || isTotal()) {
                m_batch.note(Notice::BadEvent, offset);
            } else if (!addEvent(block) && isReformatted(at(Start))) {
                return failure(
                    "not_a_trace", file,
                    fmt::format("A spreadsheet has rewritten the timestamps, such as {}, and may have rounded "
                                "them. Open the file as rocprofv3 wrote it.",
                                printable(at(Start))),
                    {.byteOffset = offset});
            }
        }
        return {};
    }

private:
    [[nodiscard]] std::string_view at(Field field) const
    {
        const std::optional<std::size_t> place = m_header.places[field];
        return place ? m_fields[*place] : "";
    }

    /// A row that somebody added in a spreadsheet.
    [[nodiscard]] bool isTotal() const
    {
        return at(KernelName).empty() && at(Function).empty() && containsIgnoringCase(m_fields.front(), "total");
    }

    Text label(std::string_view text)
    {
        const std::optional<std::int64_t> number = text.empty() ? 0 : integerIn(text);
        return number ? m_batch.number(*number) : m_batch.text(text);
    }

    /// Says whether its start could be read.
    bool addEvent(Block& block)
    {
        constexpr std::array kCategories{category::kRuntime, category::kAnnotation, category::kMemcpy,
                                         category::kKernel};
        constexpr std::array kNames{Function, Function, Direction, KernelName};
        const auto content = static_cast<std::size_t>(m_content);
        const std::uint64_t process = hashText(at(Guid));
        ImportedEvent event{m_batch.literal(kCategories.at(content)),
                            m_batch.text(trimmed(at(kNames.at(content)))),
                            {},
                            integerIn(at(Start)),
                            integerIn(at(End)),
                            static_cast<std::uint64_t>(integerIn(at(Correlation)).value_or(0))};
        if (m_content < Content::Copies) {
            event.location = {label(at(Process)), label(at(Thread)), process};
        } else {
            event.location = {label(deviceIn(block)), label(at(at(Stream).empty() ? Queue : Stream)), process, true};
        }
        for (const std::size_t place : m_header.others) {
            const std::optional<std::int64_t> number = plainInteger(m_fields[place]);
            m_batch.arguments().push_back(
                {m_keys[place], number ? Text::None : m_batch.text(m_fields[place]), number.value_or(0)});
        }
        m_batch.add(event);
        return event.startNs.has_value();
    }

    std::string_view deviceIn(Block& block) const
    {
        if (m_content == Content::Copies) {
            const std::string_view destination = deviceOfAgent(at(Destination));
            return m_kernelAgents.contains(destination) ? destination : deviceOfAgent(at(Source));
        }
        const std::string_view agent = deviceOfAgent(at(Agent));
        if (!block.kernelAgents.contains(agent)) {
            block.kernelAgents.emplace(agent);
        }
        return agent;
    }

    const Header& m_header;
    Content m_content;
    const std::set<std::string, std::less<>>& m_kernelAgents;
    EventBatch& m_batch;
    std::vector<Text> m_keys;
    std::span<const std::string_view> m_fields;
};

class CsvReader {
public:
    CsvReader(const fs::path& file, const Progress& progress)
        : m_importer(file, Format::RocprofCsv, progress)
        , m_progress(progress)
    {
    }

    void read(ByteWindow& input, const Header& header, Content content)
    {
        std::vector<Block> blocks(m_importer.slotCount());
        input.consume(header.bytes);
        const auto cut = [&](std::size_t slot) { return cutBlock(input, blocks[slot]); };
        const auto fill = [&](std::size_t slot, EventBatch& batch) {
            return BlockReader(header, content, m_kernelAgents, batch).read(blocks[slot], input.file());
        };
        m_importer.run({cut, fill});
        m_importer.check(input.status());
        for (Block& block : blocks) {
            m_kernelAgents.merge(block.kernelAgents);
            if (block.cutAt || input.wasCutShort()) {
                m_importer.noteCut(block.cutAt.value_or(input.offset()));
            }
        }
        m_bytes += input.offset();
    }

    void readBeside(const fs::path& path)
    {
        const auto* ending = std::ranges::find_if(
            kFileEndings, [&](std::string_view each) { return contains(path.filename().string(), each); });
        m_importer.check(withContentOf(path, m_progress, [&](ByteWindow& input) -> Result<> {
            if (const std::optional<Header> header = headerIn(input.bytes())) {
                m_importer.addProperty("Also read", path.filename().string());
                read(input, *header, static_cast<Content>(ending - kFileEndings.begin()));
            } else if (!trimmed(input.bytes()).empty()) {
                return failure("not_a_trace", path,
                               "This file is read with the kernels beside it, but has no header with Start_Timestamp "
                               "and End_Timestamp. Repair it or move it away.");
            }
            return {};
        }));
    }

    Result<Trace> finish() && { return std::move(m_importer).finish(m_bytes); }

private:
    /// Takes whole rows, but never the last of the file until the end, so that a cut row is known as such.
    static bool cutBlock(ByteWindow& input, Block& block)
    {
        std::size_t length = 0;
        for (bool hasMore = input.has(ByteWindow::kBlockBytes); hasMore && length == 0;) {
            const std::string_view text = input.bytes();
            length = wholeRowsIn(text.substr(0, text.find_last_not_of(" \t\r\n") + 1));
            hasMore = length > 0 || input.widen();
        }
        block.isLast = length == 0;
        block.offset = input.offset();
        block.text = block.isLast ? input.bytes() : input.bytes().substr(0, length);
        input.consume(block.text.size());
        return !block.text.empty() && input.status();
    }

    Importer m_importer;
    const Progress& m_progress;
    std::set<std::string, std::less<>> m_kernelAgents;
    std::uint64_t m_bytes = 0;
};

} // namespace

bool isRocprofCsv(std::string_view head)
{
    return headerIn(head).has_value();
}

std::vector<fs::path> csvFilesBeside(const fs::path& file)
{
    const std::string name = file.filename().string();
    const std::size_t at = name.rfind(kKernelsEnding);
    std::vector<fs::path> found;
    for (const std::string_view ending :
         std::span(kFileEndings).first(at == std::string::npos ? 0 : kFileEndings.size())) {
        for (const char* compression : {"", ".gz", ".zst"}) {
            if (fs::path path = file.parent_path() / fmt::format("{}{}{}", name.substr(0, at), ending, compression);
                isRegularFile(path)) {
                found.push_back(std::move(path));
                break;
            }
        }
    }
    return found;
}

Result<Trace> readRocprofCsv(ByteWindow& input, const Progress& progress)
{
    const Header header = headerIn(input.bytes()).value_or(Header());
    if (header.places[CounterName] || !header.places[KernelName]) {
        return failure("not_a_trace", input.file(),
                       header.places[CounterName]
                           ? "This is rocprofv3's table of counters, which repeats each kernel for every counter. Open "
                             "the kernel_trace.csv of a run with --kernel-trace."
                           : "This CSV file has no column Kernel_Name. Open the kernel_trace.csv beside it, and the "
                             "calls, markers and copies are read too.");
    }
    if (std::ranges::any_of(header.names, [](const std::string& name) { return contains(name, "\r"); })) {
        return failure("not_a_trace", input.file(), "Its lines end in a bare carriage return. Save it as CSV UTF-8.");
    }
    CsvReader reader(input.file(), progress);
    reader.read(input, header, Content::Kernels);
    for (const fs::path& path : csvFilesBeside(input.file())) {
        reader.readBeside(path);
    }
    return std::move(reader).finish();
}

} // namespace assay::trace
