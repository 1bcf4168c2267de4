#include "analysis/trace/imports/perfetto_sequence.h"

#include "analysis/trace/json/json_text.h"

#include <fmt/format.h>

namespace assay::trace::perfetto {

namespace {

constexpr int kMostDepth = 32;

enum Annotation : std::uint8_t {
    NameIid = 1,
    Bool = 2,
    Unsigned = 3,
    Signed = 4,
    Double = 5,
    String = 6,
    Pointer = 7,
    Name = 10,
    DictionaryEntry = 11,
    ArrayValue = 12,
    StringIid = 17,
};

bool belongsToSequence(std::uint64_t clock)
{
    return clock >= 64 && clock <= 127;
}

} // namespace

void Sequence::intern(std::string_view internedData)
{
    const std::array<std::pair<std::uint32_t, IdMap<Text>*>, 4> tables{{{1, &m_state.categories},
                                                                        {2, &m_state.eventNames},
                                                                        {3, &m_state.annotationNames},
                                                                        {29, &m_state.annotationTexts}}};
    forEachField(internedData, [&](const ProtoField& field) {
        for (const auto& [number, table] : tables) {
            if (field.number == number) {
                const auto [unused, iid, text] = fieldsOf<3>(field.bytes);
                table->set(iid.value, m_batch.text(text.bytes));
            }
        }
    });
}

void Sequence::setDefaults(std::string_view defaults)
{
    constexpr std::size_t kClock = 58;
    constexpr std::size_t kTrack = 11;
    const auto fields = fieldsOf<kClock + 1>(defaults);
    m_state.clock = fields[kClock].number != 0 ? fields[kClock].value : kBootClock;
    m_state.track = fieldsOf<kTrack + 1>(fields[kTrack].bytes)[kTrack].value;
}

Clocks& Sequence::clocksOf(std::uint64_t clock)
{
    return belongsToSequence(clock) ? m_own : m_shared;
}

void Sequence::synchronise(std::string_view snapshot)
{
    Clocks read;
    forEachNumbered(snapshot, 1, [&](std::string_view entry) {
        const auto [unused, id, timestamp, isIncremental, unit] = fieldsOf<5>(entry);
        read[id.value] = {0, std::max<std::uint64_t>(unit.value, 1), timestamp.value, isIncremental.value != 0};
    });
    // Without boot time itself, the moment is known through a clock that was tied to it before, or else taken as read.
    std::optional<std::uint64_t> bootNs;
    for (const auto& [id, clock] : read) {
        const auto known = m_shared.find(id);
        if (id == kBootClock || (!bootNs && known != m_shared.end())) {
            bootNs = (clock.last * clock.unitNs) + (id == kBootClock ? 0 : known->second.offsetNs);
        }
    }
    for (auto [id, clock] : read) {
        bootNs = bootNs.value_or(clock.last * clock.unitNs);
        clock.offsetNs = *bootNs - (clock.last * clock.unitNs);
        clocksOf(id)[id] = clock;
    }
}

std::optional<Nanoseconds> Sequence::timeOf(std::uint64_t timestamp, std::optional<std::uint64_t> clock)
{
    if (const std::uint64_t id = clock.value_or(m_state.clock); id != kBootClock) {
        Clocks& clocks = clocksOf(id);
        if (const auto found = clocks.find(id); found != clocks.end()) {
            Clock& known = found->second;
            known.last = timestamp + (known.isIncremental ? known.last : 0);
            timestamp = (known.last * known.unitNs) + known.offsetNs;
        } else if (belongsToSequence(id)) {
            return std::nullopt;
        }
    }
    return timestamp <= kLatest ? std::optional(static_cast<Nanoseconds>(timestamp)) : std::nullopt;
}

ImportedArgument Sequence::argumentOf(std::string_view annotation, int depth) const
{
    ImportedArgument argument;
    bool isContainer = false;
    forEachField(annotation, [&](const ProtoField& field) {
        if (field.number == NameIid) {
            argument.key = annotationName(field.value);
        } else if (field.number == Signed || (field.number == Unsigned && field.value <= kLatest)) {
            argument.integer = field.asSigned();
        } else if (field.number == DictionaryEntry || field.number == ArrayValue) {
            isContainer = true;
        } else {
            readValue(field, argument);
        }
    });
    argument.key = argument.key == Text::None ? m_batch.literal("") : argument.key;
    return isContainer ? ImportedArgument{argument.key, containerOf(annotation, depth), 0, true} : argument;
}

void Sequence::readValue(const ProtoField& field, ImportedArgument& argument) const
{
    switch (field.number) {
    case Name:
        argument.key = m_batch.text(field.bytes);
        break;
    case Bool:
        argument = {argument.key, m_batch.text(field.value != 0 ? "true" : "false"), 0, true};
        break;
    case Unsigned:
        argument = m_batch.ofUnsigned(argument.key, field.value);
        break;
    case Double:
        argument = m_batch.ofDouble(argument.key, field.asDouble());
        break;
    case String:
        argument = {argument.key, m_batch.text(field.bytes)};
        break;
    case Pointer:
        argument = {argument.key, m_batch.text(fmt::format("{:#x}", field.value))};
        break;
    case StringIid:
        argument = {argument.key, m_state.annotationTexts.valueOr(field.value, m_batch.literal(""))};
        break;
    default:
        break;
    }
}

Text Sequence::containerOf(std::string_view annotation, int depth) const
{
    if (depth >= kMostDepth) {
        return m_batch.literal("null");
    }
    std::string json;
    forEachField(annotation, [&](const ProtoField& field) {
        const char opener = field.number == DictionaryEntry ? '{' : '[';
        if ((field.number != DictionaryEntry && field.number != ArrayValue) || (!json.empty() && json[0] != opener)) {
            return;
        }
        const ImportedArgument item = argumentOf(field.bytes, depth + 1);
        json += json.empty() ? opener : ',';
        json += opener == '{' ? jsonOf(m_batch[item.key]) + ':' : "";
        if (item.text == Text::None) {
            json += fmt::to_string(item.integer);
        } else {
            json += item.isJson ? std::string(m_batch[item.text]) : jsonOf(m_batch[item.text]);
        }
    });
    return m_batch.text(json + (json.starts_with('{') ? '}' : ']'));
}

} // namespace assay::trace::perfetto
