#include "analysis/trace/json/event_array.h"

#include "analysis/trace/json/json_text.h"

namespace assay::trace {

namespace {

using Status = JsonRepairer::Status;

/// One fault can fail the tokens of a whole text. After the first, text is taken in pieces this small, so that each
/// further fault sends only a few events through the repairer.
constexpr std::size_t kCarefulRunBytes = 4096;

/// Whether `expected` is the last character of `text` but for white space. If so, it is removed.
bool takeLast(std::string_view& text, char expected)
{
    while (!text.empty() && isJsonSpace(text.back())) {
        text.remove_suffix(1);
    }
    const bool found = text.ends_with(expected);
    text.remove_suffix(found ? 1 : 0);
    return found;
}

} // namespace

std::size_t lastEventStart(std::string_view text)
{
    for (std::size_t at = text.rfind('{'); at != std::string_view::npos && at > 0; at = text.rfind('{', at - 1)) {
        std::string_view before = text.substr(0, at);
        if (text.substr(skipSpace(text, at + 1)).starts_with('"') && takeLast(before, ',') && takeLast(before, '}')) {
            return at;
        }
    }
    return 0;
}

void EventArrayReader::read(std::string_view text, ArrayState state, bool isLast)
{
    m_events.startBlock();
    m_repairs.clear();
    m_text = text;
    m_at = 0;
    m_runBytes = text.size();
    m_state = state;
    m_isLast = isLast;
    while (step()) {
    }
    m_events.finishBlock();
}

void EventArrayReader::addTo(TraceBuilder& builder, std::uint64_t byteOffset)
{
    for (const auto& [repair, event] : m_repairs) {
        builder.notices().add(repair.notice, event ? idAt<EventId>(builder.eventCount() + *event) : EventId::None,
                              byteOffset + repair.offset);
    }
    m_events.addTo(builder);
}

bool EventArrayReader::step()
{
    if (m_state == ArrayState::Lost) {
        return resume();
    }
    m_at = skipSpace(m_text, m_at);
    if (m_at == m_text.size()) {
        return false;
    }
    switch (m_text[m_at]) {
    case ']':
        m_state = m_state == ArrayState::AfterComma ? ArrayState::ClosedAfterComma : ArrayState::Closed;
        ++m_at;
        return false;
    case ',':
        if (m_state == ArrayState::AfterItem) {
            m_state = ArrayState::AfterComma;
        } else {
            m_repairs.push_back({{Notice::StrayComma, m_at}});
        }
        ++m_at;
        return true;
    case '{':
        if (m_state == ArrayState::AfterItem) { // the comma is missing, but the event may be whole
            m_repairs.push_back({{Notice::StrayComma, m_at}});
            m_state = ArrayState::AfterComma;
        }
        return readValidRun() || readFaultyEvent();
    default:
        loseTrack();
        return true;
    }
}

bool EventArrayReader::readValidRun()
{
    std::string_view run = m_text.substr(m_at);
    if (run.size() > m_runBytes) {
        run = run.substr(0, lastEventStart(run.substr(0, m_runBytes)));
    }
    const std::optional<std::size_t> length = m_events.readRun(run);
    const bool wasCareful = std::exchange(m_runBytes, kCarefulRunBytes) == kCarefulRunBytes;
    if (!length && !wasCareful) {
        return readValidRun();
    }
    if (length.value_or(0) == 0) {
        return false;
    }
    m_at += length.value_or(0);
    m_state = ArrayState::AfterItem;
    return true;
}

bool EventArrayReader::readFaultyEvent()
{
    const Status status = m_repairer.readEvent(m_text.substr(m_at), m_isLast);
    if (status == Status::Complete) {
        for (const Repair& repair : m_repairer.repairs()) {
            m_repairs.push_back({{repair.notice, m_at + repair.offset}, m_events.eventCount()});
        }
        [[maybe_unused]] const std::optional<std::size_t> length = m_events.readRun(m_repairer.json());
        assert(length == m_repairer.json().size());
        m_at += m_repairer.length();
        m_state = ArrayState::AfterItem;
        return true;
    }
    // An event with a bracket left open swallows all that follow, and so looks cut short.
    if (status == Status::Incomplete && !(m_isLast && findResumption(m_at).isFound)) {
        return false;
    }
    loseTrack();
    return true;
}

void EventArrayReader::loseTrack()
{
    m_repairs.push_back({{Notice::BadEvent, m_at}});
    m_state = ArrayState::Lost;
}

bool EventArrayReader::resume()
{
    const Resumption resumption = findResumption(m_at);
    m_at = resumption.at;
    m_state = resumption.isFound ? ArrayState::AfterComma : ArrayState::Lost;
    return resumption.isFound;
}

/// The first `{` after a comma that starts an object with `ph` and `ts`.
EventArrayReader::Resumption EventArrayReader::findResumption(std::size_t from)
{
    std::size_t undecidedFrom = m_text.size();
    for (std::size_t comma = m_text.find(',', from); comma != std::string_view::npos;
         comma = m_text.find(',', comma + 1)) {
        const std::size_t at = skipSpace(m_text, comma + 1);
        if (at < m_text.size() && m_text[at] != '{') {
            continue;
        }
        const Status status = m_repairer.readEvent(m_text.substr(at), m_isLast);
        if (status == Status::Complete && m_repairer.hasPhaseAndTime()) {
            return {at, true};
        }
        if (status == Status::Incomplete) {
            undecidedFrom = std::min(undecidedFrom, comma);
            if (!m_isLast) {
                break;
            }
        }
    }
    return {undecidedFrom, false};
}

} // namespace assay::trace
