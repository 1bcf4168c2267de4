#include "analysis/trace/json/event_parser.h"

#include "analysis/core/text.h"
#include "analysis/trace/json/json_text.h"
#include "analysis/trace/json/plain_numbers.h"

namespace assay::trace {

namespace {

using Key = ValueTable::Key;

constexpr int kInEvent = 1;
constexpr int kInArguments = 2;

/// An id or a correlation as a number. Whatever is not an integer, in quotes or not, is known by its hash.
std::uint64_t linkKeyOf(std::string_view json)
{
    if (json == "null") {
        return 0;
    }
    const std::string text = textOf(json.substr(0, json.size() - (json.ends_with(".0") ? 2 : 0)));
    const std::optional<std::int64_t> integer = toInteger(text);
    return integer ? static_cast<std::uint64_t>(*integer) : hashText(text);
}

} // namespace

/// One pass over the tokens of a text. Each step returns false where the text is not valid JSON.
class EventParser::Walk {
public:
    Walk(EventParser& parser, std::string_view text, std::span<const std::uint32_t> tokens)
        : m_parser(parser)
        , m_values(parser.m_values)
        , m_text(text.data())
        , m_token(tokens.data())
        , m_end(tokens.data() + tokens.size())
    {
    }

    /// Flattened, the walk keeps its position in registers.
    [[gnu::flatten]] std::size_t run()
    {
        std::size_t length = 0;
        while (event()) {
            length = m_token[-1] + 1;
            if (!take(',')) {
                break;
            }
        }
        return length;
    }

private:
    bool take(char c)
    {
        const bool found = m_token != m_end && m_text[*m_token] == c;
        m_token += found ? 1 : 0;
        return found;
    }

    /// From the start of the token `first` to the end of the one before the current.
    [[nodiscard]] std::string_view textFrom(const std::uint32_t* first) const
    {
        const char* end = m_text + *m_token;
        while (isJsonSpace(end[-1])) {
            --end;
        }
        return {m_text + *first, end};
    }

    /// The raw text of the next value, unchecked. Empty if no token follows it.
    std::string_view rawValue()
    {
        const std::uint32_t* first = m_token;
        int depth = 0;
        do {
            const char bracket = static_cast<char>(m_text[*m_token] | 0x20); // folds [ ] onto { }
            depth += static_cast<int>(bracket == '{') - static_cast<int>(bracket == '}');
        } while (++m_token != m_end && depth > 0);
        return m_token == m_end ? std::string_view() : textFrom(first);
    }

    /// Calls `member(key)` at each value of the object whose `{` was just taken.
    bool members(const auto& member)
    {
        constexpr std::ptrdiff_t kLeastTokens = 4; // key : value }
        if (take('}')) {
            return true;
        }
        do {
            if (m_end - m_token < kLeastTokens || m_text[m_token[0]] != '"' || m_text[m_token[1]] != ':') {
                return false;
            }
            const std::uint32_t* keyToken = m_token++;
            const StringId key = m_values.find(textFrom(keyToken), kInEvent);
            ++m_token;
            if (key == StringId::None || !member(key)) {
                return false;
            }
        } while (take(','));
        return take('}');
    }

    bool event()
    {
        m_event = {};
        m_parser.m_pending.clear();
        if (!take('{') || !members([this](StringId key) { return eventMember(key); })) {
            return false;
        }
        m_parser.m_events.push(m_event);
        ArgsEncoder& args = m_parser.m_args;
        Column<std::uint32_t>& keys = m_parser.m_pendingKeys;
        keys.clear();
        for (const PendingArgument& argument : m_parser.m_pending) {
            keys.push(m_values.indexIn(args, argument.key));
        }
        args.startEvent(keys);
        for (std::size_t at = 0; at < keys.size(); ++at) {
            if (const PendingArgument& argument = m_parser.m_pending[at]; argument.text == StringId::None) {
                args.addInteger(keys[at], argument.integer);
            } else {
                args.addText(m_values.indexIn(args, argument.text));
            }
        }
        return true;
    }

    bool eventMember(StringId key)
    {
        m_event.phase = m_event.phase == RawEvent::kEmpty ? RawEvent::kNoPhase : m_event.phase;
        switch (m_values.keyOf(key)) {
        case Key::Ph:
            return letter(m_event.phase);
        case Key::Cat:
            return label(m_event.category);
        case Key::Name:
            return label(m_event.name);
        case Key::Pid:
            return label(m_event.pid);
        case Key::Tid:
            return label(m_event.tid);
        case Key::Ts:
            return time(m_event.startNs, m_event.hasStart);
        case Key::Dur:
            return time(m_event.durationNs, m_event.hasDuration);
        case Key::Id:
            return flowId();
        case Key::Bp:
            return bindingPoint();
        case Key::Args:
            return arguments(key);
        default: {
            const std::string_view raw = rawValue();
            return isJsonNumber(raw) || m_values.find(raw, kInEvent) != StringId::None;
        }
        }
    }

    bool label(StringId& value)
    {
        value = m_values.find(rawValue(), kInEvent);
        return value != StringId::None;
    }

    bool letter(char& value)
    {
        StringId id{};
        if (!label(id)) {
            return false;
        }
        const std::string_view json = m_values.jsonOf(id);
        value = json.size() == 3 && json.front() == '"' ? json[1] : RawEvent::kNoPhase;
        return true;
    }

    bool bindingPoint()
    {
        char point = 0;
        const bool isValid = letter(point);
        m_event.bindsToEnclosing = point == 'e';
        return isValid;
    }

    bool time(Nanoseconds& valueNs, bool& isKnown)
    {
        const std::string_view raw = rawValue();
        std::optional<Nanoseconds> time = plainMicrosecondsToNs(raw);
        if (!time && isJsonNumber(raw)) {
            time = microsecondsToNs(raw);
        } else if (!time) {
            const StringId id = m_values.find(raw, kInEvent);
            if (id == StringId::None) {
                return false;
            }
            time = microsecondsToNs(trimmed(textOf(m_values.jsonOf(id))));
        }
        valueNs = time.value_or(0);
        isKnown = time.has_value();
        return true;
    }

    bool flowId()
    {
        PendingArgument id{};
        const bool isValid = integerOrText(rawValue(), kInEvent, id);
        m_event.id = isValid ? linkKey(id) : 0;
        return isValid;
    }

    bool arguments(StringId key)
    {
        m_parser.m_pending.clear();
        m_event.correlation = 0;
        m_event.stream = StringId::None;
        if (take('{')) {
            return members([this](StringId argumentKey) { return argument(argumentKey, kInArguments); });
        }
        return argument(key, kInEvent); // not an object, so kept under its own key
    }

    bool argument(StringId key, int depth)
    {
        const std::string_view raw = rawValue();
        PendingArgument argument{.key = key};
        if (!integerOrText(raw, depth, argument)) {
            return false;
        }
        m_parser.m_pending.push(argument);
        if (const Key meaning = m_values.keyOf(key); meaning == Key::Correlation) {
            m_event.correlation = linkKey(argument);
        } else if (meaning == Key::Stream) {
            m_event.stream = m_values.find(raw, depth);
        }
        return true;
    }

    bool integerOrText(std::string_view raw, int depth, PendingArgument& value)
    {
        const std::optional<std::int64_t> integer = plainInteger(raw);
        value.integer = integer.value_or(0);
        value.text = integer ? StringId::None : m_values.find(raw, depth);
        return integer || value.text != StringId::None;
    }

    [[nodiscard]] std::uint64_t linkKey(const PendingArgument& value) const
    {
        return value.text == StringId::None ? static_cast<std::uint64_t>(value.integer)
                                            : linkKeyOf(m_values.jsonOf(value.text));
    }

    EventParser& m_parser;
    ValueTable& m_values;
    const char* m_text;
    const std::uint32_t* m_token;
    const std::uint32_t* m_end;
    RawEvent m_event;
};

void EventParser::startBlock()
{
    m_events.clear();
    m_args.clear();
    m_values.startBlock();
}

std::optional<std::size_t> EventParser::readRun(std::string_view text)
{
    const std::span<const std::uint32_t> tokens = m_tokens.find(text);
    return tokens.empty() ? std::nullopt : std::optional(Walk(*this, text, tokens).run());
}

bool EventParser::anyHasPhase() const
{
    return std::ranges::any_of(m_events, [](const RawEvent& event) { return event.phase > RawEvent::kNoPhase; });
}

void EventParser::addTo(TraceBuilder& builder)
{
    for (RawEvent event : m_events) {
        for (StringId* label : {&event.name, &event.category, &event.pid, &event.tid, &event.stream}) {
            *label = m_values.labelIn(builder, *label);
        }
        builder.add(event);
    }
    builder.addArguments(m_args);
}

} // namespace assay::trace
