// A sliding view of a stream, for readers that look ahead. It is a stream itself, so one reader can look at the first
// bytes and hand them on to another.
#pragma once

#include "analysis/core/column.h"
#include "analysis/core/io/input_file.h"

namespace assay::trace {

class ByteWindow : public ByteSource {
public:
    static constexpr std::size_t kBlockBytes = std::size_t{256} << 10;
    /// Of one record.
    static constexpr std::size_t kMostBytes = std::size_t{64} << 20;

    /// `afterBlock` reports progress, and can stop the reading.
    ByteWindow(ByteSource& source, std::filesystem::path file, std::function<Result<>()> afterBlock)
        : m_source(source)
        , m_file(std::move(file))
        , m_afterBlock(std::move(afterBlock))
    {
    }

    [[nodiscard]] const std::filesystem::path& file() const { return m_file; }
    /// What has been read and not yet consumed. It lasts until more is read.
    [[nodiscard]] std::string_view bytes() const { return {m_buffer.data() + m_at, m_buffer.size() - m_at}; }
    /// Of the first of those bytes.
    [[nodiscard]] std::uint64_t offset() const { return m_offset; }

    void consume(std::size_t count)
    {
        m_at += count;
        m_offset += count;
    }

    /// At least doubles bytes(), which keeps retries linear. False at the end, after an error, or past `mostBytes`.
    bool widen(std::size_t mostBytes = kMostBytes);
    /// Whether bytes() could be made this long.
    bool has(std::size_t count)
    {
        while (bytes().size() < count && widen()) {
        }
        return bytes().size() >= count;
    }

    /// Why widen() failed, unless the data simply ended.
    [[nodiscard]] const Result<>& status() const { return m_status; }

    [[nodiscard]] Result<std::size_t> read(std::span<char> out) override;
    [[nodiscard]] bool wasCutShort() const override { return m_source.wasCutShort(); }

private:
    ByteSource& m_source;
    std::filesystem::path m_file;
    std::function<Result<>()> m_afterBlock;
    Column<char> m_buffer;
    std::size_t m_at = 0;
    std::uint64_t m_offset = 0;
    bool m_hasEnded = false;
    Result<> m_status;
};

} // namespace assay::trace
