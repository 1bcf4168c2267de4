#include "analysis/core/string_pool.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace assay {

namespace {
constexpr std::size_t kFirstSlotCount = 1024;
}

std::uint64_t hashText(std::string_view text)
{
    return XXH3_64bits(text.data(), text.size());
}

StringPool::StringPool()
    : m_slots(kFirstSlotCount)
{
}

StringId StringPool::intern(std::string_view text)
{
    const auto hash = static_cast<std::uint32_t>(hashText(text));
    const std::size_t mask = m_slots.size() - 1;
    std::size_t at = hash & mask;
    for (; m_slots[at].id != StringId::None; at = (at + 1) & mask) {
        if (m_slots[at].hash == hash && m_strings[m_slots[at].id] == text) {
            return m_slots[at].id;
        }
    }
    const StringId id = m_strings.add(text);
    m_slots[at] = {hash, id};
    if (size() * 2 > m_slots.size()) {
        grow();
    }
    return id;
}

void StringPool::clear()
{
    m_strings.clear();
    std::ranges::fill(m_slots, Slot{});
}

void StringPool::grow()
{
    std::vector<Slot> slots(m_slots.size() * 2);
    const std::size_t mask = slots.size() - 1;
    for (const Slot& slot : m_slots) {
        if (slot.id == StringId::None) {
            continue;
        }
        std::size_t at = slot.hash & mask;
        while (slots[at].id != StringId::None) {
            at = (at + 1) & mask;
        }
        slots[at] = slot;
    }
    m_slots = std::move(slots);
}

} // namespace assay
