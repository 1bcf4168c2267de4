// Bytes that are already in memory, for a reader that takes a stream.
#pragma once

#include "analysis/core/io/input_file.h"

namespace assay {

/// The bytes must outlive it.
class MemorySource : public ByteSource {
public:
    explicit MemorySource(std::string_view bytes)
        : m_rest(bytes)
    {
    }

    Result<std::size_t> read(std::span<char> out) override
    {
        const std::size_t count = m_rest.copy(out.data(), out.size());
        m_rest.remove_prefix(count);
        return count;
    }

private:
    std::string_view m_rest;
};

} // namespace assay
