// Reads facts.<arch>.jsonl: blocks of whole lines are read in order, parsed on all cores, and joined in order.
#include "analysis/core/io/decompress.h"
#include "analysis/core/io/files.h"
#include "analysis/core/text.h"
#include "analysis/llk/facts/fact_base.h"
#include "analysis/llk/facts/tokens.h"

#include <fmt/format.h>
#include <simdjson.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for_each.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <cstring>
#include <map>

namespace assay::llk {

namespace fs = std::filesystem;
namespace dom = simdjson::dom;

namespace {

constexpr std::size_t kBlockBytes = std::size_t{256} << 10;
constexpr std::size_t kMostLineBytes = std::size_t{256} << 20;
constexpr std::uint64_t kMostBytes = std::uint64_t{8} << 30;
constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

struct Block {
    std::string bytes; ///< with the padding that simdjson needs beyond `size`
    std::size_t size = 0;

    std::vector<FileFacts> files; ///< a path may come more than once, and is empty for errors without a unit
    std::uint64_t lines = 0;
    std::uint64_t badRecords = 0;
    std::uint64_t firstBadLine = 0;
    std::string firstFault;
};

std::string_view textIn(dom::element value)
{
    std::string_view text;
    return value.get(text) == simdjson::SUCCESS ? text : std::string_view();
}

std::optional<std::uint32_t> countIn(dom::element value)
{
    std::uint64_t count = 0;
    return value.get(count) == simdjson::SUCCESS && count < kEndOfFile ? std::optional<std::uint32_t>(count)
                                                                       : std::nullopt;
}

/// A fact as its line gives it.
struct Record {
    Fact fact;
    std::optional<std::uint32_t> offset;
    std::string_view family, file, producer, subscript, assignment;

    void take(std::string_view key, dom::element value)
    {
        if (key == "family") {
            family = textIn(value);
        } else if (key == "file") {
            file = textIn(value);
        } else if (key == "line") {
            fact.line = countIn(value).value_or(0);
        } else if (key == "off") {
            offset = countIn(value);
        } else if (key == "function") {
            fact.function = textIn(value);
        } else if (key == "name") {
            fact.name = textIn(value);
        } else if (key == "text") {
            fact.text = textIn(value);
        } else {
            takeRare(key, value);
        }
    }

    void takeRare(std::string_view key, dom::element value)
    {
        if (key == "arg0") {
            fact.argument = textIn(value);
        } else if (key == "argc") {
            fact.argumentCount = static_cast<std::uint16_t>(std::min(countIn(value).value_or(0), 0xFFFFU));
        } else if (key == "end_off" || key == "loop_end_off") {
            fact.endOffset = std::max(fact.endOffset, countIn(value).value_or(0));
        } else if (key == "loop_off") {
            fact.loopOffset = countIn(value).value_or(0);
        } else if (key == "recv") {
            fact.receiver = textIn(value);
        } else if (key == "recv_type") {
            fact.receiverType = textIn(value);
        } else if (key == "op") {
            assignment = textIn(value);
        } else if (key == "index_text") {
            subscript = textIn(value);
        } else if (key == "producer") {
            producer = textIn(value);
        } else if (key == "provenance_kind") {
            fact.provenance = fromWord<Provenance>(textIn(value)).value_or(Provenance::Unresolved);
        }
    }

    void complete()
    {
        fact.offset = offset.value_or(0);
        fact.family = fromWord<Family>(family).value_or(Family::Other);
        if (fact.family == Family::PointerWrite || fact.family == Family::PointerRead) {
            fact.name = producer;
            fact.argument = subscript;
            fact.text = assignment.empty() ? "=" : assignment;
        } else if (fact.family == Family::Call && fact.name.empty()) {
            fact.name = calleeName(fact.text);
        }
    }
};

/// One for each thread.
class LineParser {
public:
    LineParser(Arch arch, std::string_view root)
        : m_arch(arch)
        , m_root(root)
    {
    }

    void parse(Block& block)
    {
        for (const std::string_view line : split({block.bytes.data(), block.size}, '\n')) {
            ++block.lines;
            if (!trimmed(line).empty()) {
                parseLine(line.substr(line.starts_with(kUtf8Mark) ? kUtf8Mark.size() : 0), block);
            }
        }
    }

    std::unique_ptr<std::pmr::monotonic_buffer_resource> texts =
        std::make_unique<std::pmr::monotonic_buffer_resource>();

private:
    static void skip(Block& block, std::string_view fault)
    {
        if (block.badRecords++ == 0) {
            block.firstBadLine = block.lines;
            block.firstFault = fault;
        }
    }

    void parseLine(std::string_view line, Block& block)
    {
        dom::object unit;
        dom::array facts;
        if (m_parser.parse(line.data(), line.size(), false).get(unit) != simdjson::SUCCESS ||
            unit["facts"].get(facts) != simdjson::SUCCESS) {
            skip(block, "The line is no JSON object with a list of facts");
            return;
        }
        std::string_view path;
        std::uint32_t errors = 0;
        for (const auto [key, value] : unit) {
            if (key == "arch" && textIn(value) != wordOf(m_arch)) {
                skip(block, fmt::format("The line is for \"{}\", not {}", printable(textIn(value)), wordOf(m_arch)));
                return;
            }
            path = key == "tu" ? textIn(value) : path;
            errors = key == "parse_errors" ? countIn(value).value_or(1) : errors;
        }
        block.files.push_back({normalisedPath(path, m_root), {}, {}, errors, errors > 0 ? 1U : 0U});
        for (const dom::element fact : facts) {
            parseFact(fact, path, block);
        }
        endFile(block);
    }

    /// `path` is that of the fact before, as it is written.
    void parseFact(dom::element element, std::string_view& path, Block& block)
    {
        Record record;
        if (dom::object fields; element.get(fields) == simdjson::SUCCESS) {
            for (const auto [key, value] : fields) {
                record.take(key, value);
            }
        }
        if (record.family.empty() || record.file.empty() || !record.offset) {
            skip(block, "A fact lacks its family, file or offset");
            return;
        }
        if (std::exchange(path, record.file) != record.file) {
            endFile(block);
            block.files.push_back({normalisedPath(path, m_root)});
        }
        record.complete();
        Fact& fact = record.fact;
        m_function = fact.function == m_function ? m_function : kept(fact.function);
        fact.function = m_function;
        const bool startsWithName = fact.text.starts_with(fact.name);
        for (std::string_view* text : {&fact.text, &fact.argument, &fact.receiver, &fact.receiverType}) {
            *text = kept(*text);
        }
        fact.name = startsWithName ? fact.text.substr(0, fact.name.size()) : kept(fact.name);
        m_facts.push_back(fact);
    }

    void endFile(Block& block)
    {
        block.files.back().facts = m_facts;
        m_facts.clear();
    }

    [[nodiscard]] std::string_view kept(std::string_view text) const
    {
        if (text.empty()) {
            return {};
        }
        return {static_cast<char*>(std::memcpy(texts->allocate(text.size(), 1), text.data(), text.size())),
                text.size()};
    }

    Arch m_arch;
    std::string_view m_root;
    dom::parser m_parser;
    std::string_view m_function;
    std::vector<Fact> m_facts;
};

/// A file that a Windows shell has saved again is UTF-16, and is decoded whole.
class DecodedFile : public ByteSource {
public:
    explicit DecodedFile(std::string text)
        : m_text(std::move(text))
    {
    }

    Result<std::size_t> read(std::span<char> out) override
    {
        const std::size_t count = m_text.copy(out.data(), out.size(), m_at);
        m_at += count;
        return count;
    }

private:
    std::string m_text;
    std::size_t m_at = 0;
};

Result<std::unique_ptr<ByteSource>> contentOf(InputFile& file)
{
    if (const std::string_view mark = file.peek(2).value_or(""); mark != "\xFF\xFE" && mark != "\xFE\xFF") {
        return decompressed(file);
    }
    return readTextFile(file.name()).map([](std::string text) -> std::unique_ptr<ByteSource> {
        return std::make_unique<DecodedFile>(std::move(text));
    });
}

class Loader {
public:
    Loader(Arch arch, std::string_view root, const Progress& progress)
        : m_progress(progress)
        , m_parsers([=] { return LineParser(arch, root); })
        , m_blocks(2 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()))
    {
        m_base.arch = arch;
    }

    Result<> load(InputFile& file, ByteSource& content)
    {
        Result<> outcome;
        std::size_t next = 0;
        std::uint64_t lines = 0;
        const auto read = [&](tbb::flow_control& control) {
            Block* block = &m_blocks[next++ % m_blocks.size()];
            m_progress.report("Reading facts", file.fractionRead());
            outcome = m_progress.isCancelled() ? cancelled() : fill(*block, content, file.name());
            if (!outcome || block->size == 0) {
                control.stop();
            }
            return block;
        };
        const auto parse = [this](Block* block) {
            m_parsers.local().parse(*block);
            return block;
        };
        using enum tbb::filter_mode;
        tbb::parallel_pipeline(m_blocks.size(), tbb::make_filter<void, Block*>(serial_in_order, read) &
                                                    tbb::make_filter<Block*, Block*>(parallel, parse) &
                                                    tbb::make_filter<Block*, void>(serial_in_order, [&](Block* block) {
                                                        join(*block, file.name(), lines);
                                                    }));
        if (content.wasCutShort()) {
            Block cut{.badRecords = 1, .firstFault = "The compressed file is cut short"};
            join(cut, file.name(), lines);
        }
        return outcome;
    }

    FactBase finish()
    {
        for (auto& [path, file] : m_files) {
            if (path.empty()) {
                m_base.unplacedErrors = file.parseErrors;
            } else {
                file.path = path;
                m_base.files.push_back(std::move(file));
            }
        }
        for (LineParser& parser : m_parsers) {
            m_base.texts.push_back(std::move(parser.texts));
        }
        tbb::parallel_for_each(m_base.files, arrangeFacts);
        return std::move(m_base);
    }

private:
    /// With whole lines; it is empty only at the end.
    Result<> fill(Block& block, ByteSource& content, const fs::path& name)
    {
        block = {std::move(block.bytes), m_rest.size()};
        block.bytes.replace(0, m_rest.size(), m_rest);
        m_rest.clear();
        while (block.size <= kMostLineBytes && m_bytesRead <= kMostBytes) {
            block.bytes.resize(std::max(block.bytes.size(), block.size + kBlockBytes + simdjson::SIMDJSON_PADDING));
            const Result<std::size_t> count = content.read({block.bytes.data() + block.size, kBlockBytes});
            if (!count || *count == 0) {
                return count.map([](std::size_t) {});
            }
            const std::string_view fresh(block.bytes.data() + block.size, *count);
            block.size += *count;
            m_bytesRead += *count;
            if (const std::size_t end = fresh.rfind('\n'); end != std::string_view::npos) {
                m_rest = fresh.substr(end + 1);
                block.size -= m_rest.size();
                return {};
            }
        }
        return failure("too_large", name, "A fact base may have 8 GiB, and one of its lines 256 MiB.");
    }

    void join(Block& block, const fs::path& name, std::uint64_t& lines)
    {
        for (FileFacts& part : block.files) {
            FileFacts& file = m_files[part.path];
            file.parseErrors += part.parseErrors;
            file.faultyUnits += part.faultyUnits;
            if (file.facts.empty()) {
                file.facts = std::move(part.facts);
            } else {
                file.facts.insert(file.facts.end(), part.facts.begin(), part.facts.end());
            }
        }
        if (block.badRecords > 0 && !m_base.firstBadRecord) {
            m_base.firstBadRecord = {"bad_record",
                                     Severity::Warning,
                                     block.firstFault + ".",
                                     name.string(),
                                     {.line = lines + block.firstBadLine}};
        }
        m_base.badRecords += block.badRecords;
        lines += block.lines;
    }

    const Progress& m_progress;
    tbb::enumerable_thread_specific<LineParser> m_parsers;
    std::vector<Block> m_blocks;
    std::string m_rest; ///< the start of a line that the last block cut
    std::uint64_t m_bytesRead = 0;
    std::map<std::string, FileFacts> m_files;
    FactBase m_base;
};

template <typename Read>
Result<> withContent(const fs::path& path, const Progress& progress, const Read& read)
{
    return InputFile::open(path, progress).and_then([&](const std::unique_ptr<InputFile>& file) {
        return contentOf(*file).and_then([&](const std::unique_ptr<ByteSource>& bytes) { return read(*file, *bytes); });
    });
}

} // namespace

Result<FactBase> loadFacts(std::span<const fs::path> files, Arch arch, std::string_view root, const Progress& progress)
{
    Loader loader(arch, root, progress);
    for (const fs::path& path : files) {
        if (const Result<> loaded = withContent(path, progress, std::bind_front(&Loader::load, &loader)); !loaded) {
            return Failure(loaded.error());
        }
    }
    return loader.finish();
}

std::optional<Arch> archOfFacts(const fs::path& file)
{
    std::string head(4096, ' ');
    const auto readHead = [&](InputFile&, ByteSource& content) { return content.read(head).map([](std::size_t) {}); };
    if (!isRegularFile(file) || !withContent(file, {}, readHead)) {
        return {};
    }
    std::erase(head, ' ');
    const std::size_t named = head.find(R"("arch":")");
    const bool listsFacts =
        contains(head, R"("facts":[)") && contains(head, R"("parse_errors":)") && !contains(head, R"("authority")");
    for (const Arch arch : every<Arch>()) {
        if (listsFacts && named != std::string::npos
                ? named == head.find(fmt::format(R"("arch":"{}")", wordOf(arch)))
                : contains(file.filename().string(), fmt::format("facts.{}.jsonl", wordOf(arch)))) {
            return arch;
        }
    }
    return {};
}

} // namespace assay::llk
