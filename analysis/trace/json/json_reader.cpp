#include "analysis/trace/json/json_reader.h"

#include "analysis/trace/block_pipeline.h"
#include "analysis/trace/json/json_document.h"

#include <deque>

namespace assay::trace {

namespace {

struct Block {
    Column<char> text;
    bool seemsToStartAtEvent = false;
    EventArrayReader reader;
};

class BlockCutter {
public:
    BlockCutter(ByteSource& source, std::size_t blockBytes)
        : m_source(source)
        , m_blockBytes(blockBytes)
    {
    }

    /// Leaves the block empty at the end of the input.
    Result<> fill(Block& block)
    {
        block.seemsToStartAtEvent = !m_carried.empty();
        block.text.clear();
        block.text.append(m_carried);
        return m_source.read(block.text.extend(m_blockBytes)).map([&](std::size_t count) {
            const std::string_view text(block.text.data(), m_carried.size() + count);
            const std::size_t eventStart = count < m_blockBytes ? 0 : lastEventStart(text);
            const std::size_t cut = eventStart == 0 ? text.size() : eventStart;
            m_carried = text.substr(cut);
            block.text.truncate(cut);
        });
    }

private:
    ByteSource& m_source;
    std::size_t m_blockBytes;
    std::string m_carried;
};

std::string_view textOf(const Block& block)
{
    return {block.text.data(), block.text.size()};
}

} // namespace

struct JsonScratch::Blocks : std::deque<Block> {};

JsonScratch::JsonScratch()
    : m_blocks(std::make_unique<Blocks>())
{
}

JsonScratch::~JsonScratch() = default;

Result<Trace> readJsonTrace(ByteSource& source, const std::filesystem::path& file, std::size_t blockBytes,
                            JsonScratch* scratch)
{
    JsonScratch own;
    std::deque<Block>& blocks = (scratch != nullptr ? *scratch : own).blocks();
    blocks.resize(blocksInFlight());
    std::ranges::for_each(blocks, [](Block& block) { block.reader.startFile(); });
    BlockCutter cutter(source, blockBytes);
    JsonDocument document(file);
    Result<> input;
    Result<> content;

    const auto read = [&](std::size_t slot) {
        input = cutter.fill(blocks[slot]);
        return input && !blocks[slot].text.empty();
    };
    const auto parse = [&](std::size_t slot) {
        if (Block& block = blocks[slot]; block.seemsToStartAtEvent) {
            block.reader.read(textOf(block), ArrayState::AfterComma, false);
        }
    };
    const auto merge = [&](std::size_t slot) {
        content = document.add(textOf(blocks[slot]), blocks[slot].reader, blocks[slot].seemsToStartAtEvent);
        return content.has_value();
    };
    runBlockPipeline(blocks.size(), read, parse, merge);

    if (!input || !content) {
        return Failure(input ? content.error() : input.error());
    }
    return std::move(document).finish(blocks.front().reader, source.wasCutShort());
}

} // namespace assay::trace
