// A file or a pipe, opened for reading only.
#pragma once

#include "analysis/core/progress.h"

#include <memory>

namespace assay {

/// Bytes that are read once, in order.
class ByteSource {
public:
    ByteSource() = default;
    ByteSource(const ByteSource&) = delete;
    ByteSource& operator=(const ByteSource&) = delete;
    virtual ~ByteSource() = default;

    /// Fills `out`, short only at the end of the data.
    [[nodiscard]] virtual Result<std::size_t> read(std::span<char> out) = 0;
    /// Whether the data ended in the middle of a compressed member.
    [[nodiscard]] virtual bool wasCutShort() const { return false; }
};

class InputFile : public ByteSource {
public:
    /// "-" is standard input. Waiting on a pipe ends when `progress` is cancelled.
    [[nodiscard]] static Result<std::unique_ptr<InputFile>> open(const std::filesystem::path& path, Progress progress);

    InputFile(int descriptor, std::filesystem::path name, Progress progress);
    ~InputFile() override;

    [[nodiscard]] Result<std::size_t> read(std::span<char> out) override;
    /// The first bytes of the data, which read() still delivers. Call it before read().
    [[nodiscard]] Result<std::string_view> peek(std::size_t count);

    [[nodiscard]] const std::filesystem::path& name() const { return m_name; }
    /// Nothing for a pipe.
    [[nodiscard]] std::optional<double> fractionRead() const;
    /// Path, size, inode, mtime and ctime as they are now: equal while the content is. Nothing for a pipe.
    [[nodiscard]] std::optional<std::string> identity() const;

private:
    int m_descriptor;
    std::filesystem::path m_name;
    Progress m_progress;
    std::string m_peeked;
    std::optional<std::uint64_t> m_size;
    std::uint64_t m_bytesRead = 0;
};

} // namespace assay
