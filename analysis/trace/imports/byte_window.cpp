#include "analysis/trace/imports/byte_window.h"

#include <fmt/format.h>

namespace assay::trace {

bool ByteWindow::widen(std::size_t mostBytes)
{
    constexpr std::size_t kMostAtOnce = std::size_t{64} << 20;
    constexpr std::size_t kFirstBytes = std::size_t{32} << 10; // enough to know the format by
    const std::size_t kept = bytes().size();
    if (m_hasEnded || !m_status) {
        return false;
    }
    if (kept > mostBytes) {
        m_status = failure("too_large", m_file, fmt::format("One record is over the limit of {} MiB.", mostBytes >> 20),
                           {.byteOffset = m_offset});
        return false;
    }
    if (m_at > 0) {
        std::ranges::copy(bytes(), m_buffer.begin());
        m_buffer.truncate(kept);
        m_at = 0;
    }
    const std::span<char> room =
        m_buffer.extend(m_offset + kept == 0 ? kFirstBytes : std::clamp(kept, kBlockBytes, kMostAtOnce));
    const Result<std::size_t> count = m_source.read(room);
    m_status = count.and_then([this](std::size_t) { return m_afterBlock(); });
    m_buffer.truncate(kept + count.value_or(0));
    m_hasEnded = count.value_or(0) < room.size();
    return m_status && bytes().size() > kept;
}

Result<std::size_t> ByteWindow::read(std::span<char> out)
{
    const std::size_t buffered = bytes().copy(out.data(), out.size());
    consume(buffered);
    if (buffered == out.size() || m_hasEnded) {
        return buffered;
    }
    return m_source.read(out.subspan(buffered)).and_then([&](std::size_t count) {
        m_offset += count;
        return m_afterBlock().map([&] { return buffered + count; });
    });
}

} // namespace assay::trace
