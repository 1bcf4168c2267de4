// A text of up to 24 bytes held in three words, so that hashing and comparing it needs no loop and no call.
// Nine in ten of the texts in a trace are that short: keys, phases, categories and thread ids.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace assay::trace {

class ShortText {
public:
    static constexpr std::size_t kMostBytes = 24;

    /// Equal to no text.
    ShortText() = default;

    /// The words overlap where the text is shorter than they are; with the size, they still determine it.
    explicit ShortText(std::string_view text)
        : m_size(static_cast<std::uint32_t>(text.size()))
    {
        if (text.size() >= sizeof(std::uint64_t)) {
            load<std::uint64_t>(text);
        } else if (text.size() >= sizeof(std::uint32_t)) {
            load<std::uint32_t>(text);
        } else if (!text.empty()) {
            load<std::uint8_t>(text);
        }
    }

    /// Of the given width in bits. It serves a cache, in which a collision costs only time.
    [[nodiscard]] std::size_t hash(unsigned bits) const
    {
        constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
        return ((m_first + (m_middle << 7) + (m_last << 19) + (m_last >> 29) + m_size) * kGoldenRatio) >> (64 - bits);
    }

    friend bool operator==(const ShortText&, const ShortText&) = default;

private:
    template <typename Word>
    void load(std::string_view text)
    {
        const auto wordAt = [text](std::size_t offset) {
            Word word = 0;
            std::memcpy(&word, text.data() + offset, sizeof word);
            return word;
        };
        const std::size_t lastOffset = text.size() - sizeof(Word);
        m_first = wordAt(0);
        m_middle = wordAt(lastOffset / 2);
        m_last = wordAt(lastOffset);
    }

    std::uint64_t m_first = 0;
    std::uint64_t m_middle = 0;
    std::uint64_t m_last = 0;
    std::uint32_t m_size = kMostBytes + 1;
};

} // namespace assay::trace
