#include "analysis/trace/json/json_reader.h"

#include "analysis/trace/json/json_document.h"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <deque>

namespace assay::trace {

namespace {

/// Beyond this many blocks in flight, the two serial stages set the pace.
constexpr int kMostBlocks = 16;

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

Result<Trace> readJsonTrace(ByteSource& source, const std::filesystem::path& file,
                            const std::function<Result<>()>& afterBlock, std::size_t blockBytes)
{
    // Blocks leave the pipeline in order, so they can be reused in turn.
    std::deque<Block> blocks(
        static_cast<std::size_t>(std::min(2 * tbb::this_task_arena::max_concurrency(), kMostBlocks)));
    std::size_t blockCount = 0;
    BlockCutter cutter(source, blockBytes);
    JsonDocument document(file);
    Result<> input;
    Result<> content;
    std::atomic<bool> contentHasFailed = false;

    const auto read = [&](tbb::flow_control& flow) {
        Block* block = &blocks[blockCount++ % blocks.size()];
        input = cutter.fill(*block).and_then(afterBlock);
        if (!input || block->text.empty() || contentHasFailed) {
            flow.stop();
        }
        return block;
    };
    const auto parse = [](Block* block) {
        if (block->seemsToStartAtEvent) {
            block->reader.read(textOf(*block), ArrayState::AfterComma, false);
        }
        return block;
    };
    const auto merge = [&](Block* block) {
        if (content) {
            content = document.add(textOf(*block), block->reader, block->seemsToStartAtEvent);
            contentHasFailed = !content;
        }
    };
    tbb::parallel_pipeline(blocks.size(), tbb::make_filter<void, Block*>(tbb::filter_mode::serial_in_order, read) &
                                              tbb::make_filter<Block*, Block*>(tbb::filter_mode::parallel, parse) &
                                              tbb::make_filter<Block*, void>(tbb::filter_mode::serial_in_order, merge));

    if (!input || !content) {
        return Failure(input ? content.error() : input.error());
    }
    return std::move(document).finish(blocks.front().reader, source.wasCutShort());
}

} // namespace assay::trace
