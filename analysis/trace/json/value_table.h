// The JSON values that a parser has met, by their raw text. Names, keys and shapes recur all through a trace, so each
// is checked, rewritten and interned once, and after that costs one hash.
#pragma once

#include "analysis/trace/json/json_repairer.h"
#include "analysis/trace/json/short_text.h"
#include "analysis/trace/trace_builder.h"

namespace assay::trace {

class ValueTable {
public:
    /// The keys that mean something to the reader, in an event or in its arguments.
    enum class Key : std::uint8_t { Other, Ph, Cat, Name, Pid, Tid, Ts, Dur, Id, Bp, Args, Correlation, Stream };

    /// None if the value needs a repair. It lies inside `depth` containers.
    [[nodiscard, gnu::always_inline]] StringId find(std::string_view raw, int depth)
    {
        if (raw.size() > ShortText::kMostBytes) {
            return lookUp(raw, depth);
        }
        // A short text cannot nest deeply, so it is valid at every depth or at none.
        const ShortText text(raw);
        Recent& recent = m_recent[text.hash(kRecentBits)];
        if (recent.text != text) [[unlikely]] {
            recent = {text, lookUp(raw, depth)};
        }
        return recent.id;
    }

    [[nodiscard]] Key keyOf(StringId value) const { return m_entries[value].key; }
    [[nodiscard]] std::string_view jsonOf(StringId value) const { return m_json[value]; }

    /// The value's index in the dictionary of the block that is being built.
    [[nodiscard]] std::uint32_t indexIn(ArgsEncoder& block, StringId value)
    {
        Entry& entry = m_entries[value];
        if (entry.block != m_block) {
            entry.block = m_block;
            entry.dictionaryIndex = block.define(m_json[value]);
        }
        return entry.dictionaryIndex;
    }

    /// The value as a string of the trace; None for none or null. Until forgetLabels(), all calls must name the same
    /// builder.
    [[nodiscard]] StringId labelIn(TraceBuilder& builder, StringId value)
    {
        if (value == StringId::None) {
            return value;
        }
        StringId& label = m_entries[value].label;
        if (label == StringId::None) [[unlikely]] {
            label = internLabel(builder, value);
        }
        return label;
    }

    /// Ids from earlier blocks must not be used after this: a table that has grown large is emptied.
    void startBlock();
    void forgetLabels();

private:
    struct Entry {
        StringId label = StringId::None;
        std::uint32_t block = 0;
        std::uint32_t dictionaryIndex = 0;
        std::int8_t deepestPlace = -1; ///< the greatest depth at which it is valid
        Key key = Key::Other;
    };

    struct Recent {
        ShortText text;
        StringId id = StringId::None;
    };
    static constexpr unsigned kRecentBits = 10;
    static constexpr unsigned kGuessBits = 12;

    [[nodiscard]] StringId lookUp(std::string_view raw, int depth);
    void describe(std::string_view raw);
    [[nodiscard]] StringId internLabel(TraceBuilder& builder, StringId value) const;

    std::array<Recent, std::size_t{1} << kRecentBits> m_recent;
    std::array<StringId, std::size_t{1} << kGuessBits> m_guesses{};
    StringPool m_raw;
    StringList m_json;
    Column<Entry, StringId> m_entries;
    std::uint32_t m_block = 1;
    JsonRepairer m_repairer;
    std::string m_scratch;
};

} // namespace assay::trace
