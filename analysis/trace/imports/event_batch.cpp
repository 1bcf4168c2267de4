#include "analysis/trace/imports/event_batch.h"

#include "analysis/trace/json/json_repairer.h"
#include "analysis/trace/json/plain_numbers.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

namespace assay::trace {

namespace {

constexpr std::size_t kMostKeptBytes = std::size_t{4} << 20;
/// What ArgsEncoder stores as a number.
constexpr std::int64_t kIntegerLimit = 1'000'000'000'000'000'000;

/// Nothing if it is valid UTF-8.
std::optional<std::string> repairedText(std::string_view bytes)
{
    unsigned allBits = 0;
    for (const char byte : bytes) {
        allBits |= static_cast<unsigned char>(byte);
    }
    if (allBits < 0x80) {
        return std::nullopt;
    }
    JsonRepairer repairer;
    const std::string json = jsonOf(bytes) + ' ';
    repairer.readValue(json);
    return repairer.repairs().empty() ? std::nullopt : std::optional(textOf(repairer.json()));
}

} // namespace

Text EventBatch::text(std::string_view bytes)
{
    const std::size_t index = indexOf(m_texts.intern(bytes));
    if (index == m_entries.size()) [[unlikely]] {
        describe(bytes);
    }
    return m_entries[index].repaired == Text::None ? idAt<Text>(index) : m_entries[index].repaired;
}

void EventBatch::describe(std::string_view bytes)
{
    const std::size_t index = m_entries.size();
    m_entries.push_back({.integer = plainInteger(bytes)});
    if (const std::optional<std::string> valid = repairedText(bytes)) {
        const Text repaired = text(*valid);
        m_entries[index].repaired = repaired;
        m_entries[indexOf(repaired)].wasRepaired = true;
    }
}

Text EventBatch::number(std::int64_t value)
{
    auto& recent = m_numbers[static_cast<std::uint64_t>(value) % m_numbers.size()];
    if (!recent || recent->first != value) {
        recent = {value, text(fmt::format_int(value).c_str())};
    }
    return recent->second;
}

void EventBatch::textArgument(Literal key, std::string_view value)
{
    if (!value.empty()) {
        m_arguments.push_back({.key = literal(key), .text = text(value)});
    }
}

void EventBatch::jsonArgument(Literal key, std::string_view json)
{
    m_arguments.push_back({.key = literal(key), .text = text(json), .isJson = true});
}

void EventBatch::sizeArgument(Literal key, const std::array<std::optional<std::int64_t>, 3>& size)
{
    constexpr std::size_t kMostDigits = 20;
    if (!size[0]) {
        return;
    }
    std::array<char, 3 * (kMostDigits + 2)> json{'['};
    char* end = json.data() + 1;
    for (const std::optional<std::int64_t>& extent : size) {
        end = std::to_chars(end, end + kMostDigits, extent.value_or(1)).ptr;
        *end++ = ',';
    }
    end[-1] = ']';
    jsonArgument(key, {json.data(), end});
}

ImportedArgument EventBatch::ofDouble(Text key, double value)
{
    std::array<char, 32> digits{};
    const std::string_view json(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
    return {.key = key, .text = text(std::isfinite(value) ? json : "null"), .isJson = true};
}

ImportedArgument EventBatch::ofUnsigned(Text key, std::uint64_t value)
{
    if (value > kLatest) {
        return {.key = key, .text = text(fmt::format_int(value).c_str()), .isJson = true};
    }
    return {.key = key, .integer = static_cast<std::int64_t>(value)};
}

void EventBatch::add(const ImportedEvent& event)
{
    if (event.correlation != 0) {
        m_arguments.push_back(ofUnsigned(literal("correlation"), event.correlation));
    }
    if (const Text stream = event.location.lane; event.location.isDevice && event.phase == 'X') {
        const std::optional<std::int64_t> integer = m_entries[indexOf(stream)].integer;
        m_arguments.push_back({literal("stream"), integer ? Text::None : stream, integer.value_or(0)});
    }
    const auto wasRepaired = [this](Text id) { return id != Text::None && m_entries[indexOf(id)].wasRepaired; };
    if (wasRepaired(event.name) || std::ranges::any_of(m_arguments, wasRepaired, &ImportedArgument::text)) {
        m_notices.push_back({Notice::InvalidUtf8, NoticeLog::kNoOffset, m_events.size()});
    }
    encodeArguments();
    m_events.push_back(event);
}

void EventBatch::nameProcess(const Location& location, std::string_view name)
{
    textArgument("name", name);
    add({.name = literal("process_name"), .location = location, .phase = 'M'});
}

void EventBatch::nameThread(const Location& location, std::string_view name)
{
    textArgument("name", name);
    add({.name = literal("thread_name"), .location = location, .phase = 'M'});
}

void EventBatch::note(Notice notice, std::uint64_t byteOffset, std::uint64_t count)
{
    m_notices.push_back({notice, byteOffset, {}, count});
}

inline std::uint32_t EventBatch::define(Text id, bool isJson)
{
    auto& [block, index] = m_entries[indexOf(id)].definitions[isJson ? 1 : 0];
    if (block != m_block) [[unlikely]] {
        block = m_block;
        index = isJson ? m_encoder.define((*this)[id]) : m_encoder.define(jsonOf((*this)[id]));
    }
    return index;
}

void EventBatch::encodeArguments()
{
    m_keys.resize(m_arguments.size());
    std::ranges::transform(m_arguments, m_keys.begin(),
                           [this](const ImportedArgument& argument) { return define(argument.key, false); });
    m_encoder.startEvent(m_keys);
    for (std::size_t at = 0; at < m_keys.size(); ++at) {
        const ImportedArgument& argument = m_arguments[at];
        if (argument.text != Text::None) {
            m_encoder.addText(define(argument.text, argument.isJson));
        } else if (argument.integer > -kIntegerLimit && argument.integer < kIntegerLimit) {
            m_encoder.addInteger(m_keys[at], argument.integer);
        } else {
            m_encoder.addText(m_encoder.define(fmt::format_int(argument.integer).c_str()));
        }
    }
    m_arguments.clear();
}

void EventBatch::restart(bool mayForgetTexts)
{
    m_events.clear();
    m_notices.clear();
    m_encoder.clear();
    ++m_block;
    if (mayForgetTexts && m_texts.bytes() + (m_entries.size() * sizeof(Entry)) > kMostKeptBytes) {
        m_texts.clear();
        m_entries.clear();
        m_literals = {};
        m_numbers = {};
    }
}

} // namespace assay::trace
