// Reads Kineto and Chrome trace JSON as a stream, on all cores.
//
// One stage reads and decompresses blocks, cutting them where an event seems to start. Any number parse them on that
// guess. The last takes them in order: it keeps a block's events if the block before it ended cleanly, and otherwise
// joins the two and reads them again. The file is never whole in memory.
#pragma once

#include "analysis/core/io/input_file.h"
#include "analysis/trace/trace.h"

namespace assay::trace {

/// Small enough that a block and its tokens stay in a core's cache. The result does not depend on it.
inline constexpr std::size_t kJsonBlockBytes = std::size_t{256} << 10;

/// The reader's buffers, and the values that it has checked. Making them costs as much as reading two megabytes, and
/// the ranks of a job have the same values, so whoever reads many files keeps one of these.
class JsonScratch {
public:
    JsonScratch();
    JsonScratch(const JsonScratch&) = delete;
    JsonScratch& operator=(const JsonScratch&) = delete;
    ~JsonScratch();

    struct Blocks;
    [[nodiscard]] Blocks& blocks() { return *m_blocks; }

private:
    std::unique_ptr<Blocks> m_blocks;
};

[[nodiscard]] Result<Trace> readJsonTrace(ByteSource& source, const std::filesystem::path& file,
                                          std::size_t blockBytes = kJsonBlockBytes, JsonScratch* scratch = nullptr);

} // namespace assay::trace
