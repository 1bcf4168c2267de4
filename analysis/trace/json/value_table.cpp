#include "analysis/trace/json/value_table.h"

#include "analysis/trace/json/json_text.h"

namespace assay::trace {

namespace {

using Key = ValueTable::Key;

/// Small enough to stay in the processor's cache when values do not recur.
constexpr std::size_t kMostValues = std::size_t{1} << 13;
constexpr std::size_t kMostBytes = std::size_t{1} << 20;
/// Values are looked up as members of an event or of its arguments.
constexpr std::int8_t kDeepestPlace = 2;

Key keyNamed(std::string_view json)
{
    constexpr auto kKeys = std::to_array<std::pair<std::string_view, Key>>({
        {"\"ph\"", Key::Ph},
        {"\"cat\"", Key::Cat},
        {"\"name\"", Key::Name},
        {"\"pid\"", Key::Pid},
        {"\"tid\"", Key::Tid},
        {"\"ts\"", Key::Ts},
        {"\"dur\"", Key::Dur},
        {"\"id\"", Key::Id},
        {"\"id2\"", Key::Id},
        {"\"bp\"", Key::Bp},
        {"\"args\"", Key::Args},
        {"\"correlation\"", Key::Correlation},
        {"\"stream\"", Key::Stream},
    });
    constexpr std::size_t kLongestKey =
        std::ranges::max(kKeys, {}, [](const auto& key) { return key.first.size(); }).first.size();
    if (json.size() > kLongestKey || !json.starts_with('"')) {
        return Key::Other;
    }
    const auto* known = std::ranges::find(kKeys, json, &std::pair<std::string_view, Key>::first);
    return known == kKeys.end() ? Key::Other : known->second;
}

} // namespace

void ValueTable::startBlock()
{
    ++m_block;
    if (m_raw.size() > kMostValues || m_raw.bytes() > kMostBytes) {
        m_recent.fill({});
        m_raw.clear();
        m_json.clear();
        m_entries.clear();
    }
}

void ValueTable::forgetLabels()
{
    for (Entry& entry : m_entries) {
        entry.label = StringId::None;
    }
}

StringId ValueTable::lookUp(std::string_view raw, int depth)
{
    // The ends of a text mostly tell which it is, for less than a hash of it all. A stale id only fails to match.
    const std::size_t end = std::min(raw.size(), ShortText::kMostBytes);
    StringId& id = m_guesses[(ShortText(raw.substr(0, end)).hash(kGuessBits) ^
                              ShortText(raw.substr(raw.size() - end)).hash(kGuessBits + 1) ^ raw.size()) %
                             m_guesses.size()];
    if (indexOf(id) >= m_entries.size() || m_raw[id] != raw) {
        id = m_raw.intern(raw);
        if (indexOf(id) == m_entries.size()) {
            describe(raw);
        }
    }
    return depth <= m_entries[id].deepestPlace ? id : StringId::None;
}

void ValueTable::describe(std::string_view raw)
{
    m_scratch.assign(raw) += ' ';
    const auto isValidAt = [&](int depth) {
        return m_repairer.readValue(m_scratch, depth) == JsonRepairer::Status::Complete &&
               m_repairer.length() == raw.size() && m_repairer.repairs().empty();
    };
    Entry entry{.deepestPlace = kDeepestPlace};
    while (entry.deepestPlace >= 0 && !isValidAt(entry.deepestPlace)) {
        --entry.deepestPlace;
    }
    entry.key = keyNamed(m_repairer.json());
    m_entries.push(entry);
    m_json.add(m_repairer.json());
}

StringId ValueTable::internLabel(TraceBuilder& builder, StringId value) const
{
    std::string_view json = m_json[value];
    if (json == "null") {
        return StringId::None;
    }
    // A trace that has been through a data frame says 7.0 for 7.
    json.remove_suffix(json.ends_with(".0") ? 2 : 0);
    return builder.intern(textOf(json));
}

} // namespace assay::trace
