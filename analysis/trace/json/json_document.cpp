#include "analysis/trace/json/json_document.h"

#include "analysis/trace/json/json_text.h"
#include "analysis/trace/other_formats.h"

#include <fmt/format.h>

namespace assay::trace {

namespace {

using Status = JsonRepairer::Status;

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr std::string_view kEventsKey = "\"traceEvents\"";
constexpr std::size_t kMostKeysKept = 64;

} // namespace

JsonDocument::JsonDocument(const std::filesystem::path& file)
    : m_file(file)
    , m_builder(file)
{
}

Result<> JsonDocument::add(std::string_view text, EventArrayReader& reader, bool isParsed)
{
    if (const std::size_t last = text.find_last_not_of(" \t\r\n"); last != std::string_view::npos) {
        m_lastVisible = text[last];
    }
    if (isParsed && m_pending.empty() && m_phase == Phase::Events && m_arrayState == ArrayState::AfterComma) {
        const std::size_t consumed = acceptEvents(reader);
        m_offset += consumed;
        text.remove_prefix(consumed);
    }
    m_pending += text;
    if (m_pending.size() > std::min(m_retryBytes, kMostEventBytes)) {
        if (Result<> drained = drain(reader, false); !drained) {
            return drained;
        }
    }
    if (m_pending.size() > kMostEventBytes) {
        if (!m_hasEventArray && isKnownByKeys(m_firstKeys)) {
            return notATrace();
        }
        return failure("too_large", m_file,
                       fmt::format("One event or top-level value is over the limit of {} MiB.", kMostEventBytes >> 20),
                       {.byteOffset = m_offset});
    }
    return m_builder.checkLimits();
}

Result<Trace> JsonDocument::finish(EventArrayReader& reader, bool wasCutShort) &&
{
    if (const Result<> drained = drain(reader, true); !drained) {
        return Failure(drained.error());
    }
    const std::uint64_t size = m_offset + m_pending.size();
    const bool isCut = wasCutShort || isCutShort();
    const bool hasOnlyOtherThings =
        m_builder.notices().count(Notice::BadEvent) > 0 || m_builder.notices().count(Notice::NotDrawn) > 0;
    if (m_isArrayForm ? !m_anyHasPhase && hasOnlyOtherThings
                      : m_phase != Phase::Start && !m_hasEventArray && (!isCut || isKnownByKeys(m_firstKeys))) {
        return notATrace();
    }
    if (isCut && m_builder.eventCount() == 0) {
        return refuseAsCut(m_file, size);
    }
    if (m_phase == Phase::Start) {
        return failure("empty", m_file,
                       "The file is empty. The profiler may have been stopped before it wrote anything.");
    }
    if (isCut) {
        note(Notice::Truncated, m_offset);
    }
    if (m_trailingFrom) {
        note(Notice::TrailingData, *m_trailingFrom, size - *m_trailingFrom);
    }
    return std::move(m_builder).finish(size);
}

bool JsonDocument::isCutShort() const
{
    const bool endsAsObject = m_lastVisible == '}';
    switch (m_phase) {
    case Phase::Start:
    case Phase::Finished:
        return false;
    case Phase::Members:
        return true;
    case Phase::SeekingEvents:
    case Phase::GivenUp:
        return !endsAsObject;
    case Phase::Events:
        break;
    }
    const bool endsInsideEvent = m_pending.find('{') != std::string::npos;
    if (m_isArrayForm) {
        return endsInsideEvent || m_arrayState == ArrayState::Opened;
    }
    return endsInsideEvent || m_arrayState != ArrayState::Lost || !endsAsObject;
}

Result<> JsonDocument::drain(EventArrayReader& reader, bool isLast)
{
    std::string_view rest = m_pending;
    while (!rest.empty()) {
        const Phase before = m_phase;
        const Result<std::size_t> consumed = step(rest, reader, isLast);
        if (!consumed) {
            return Failure(consumed.error());
        }
        rest.remove_prefix(*consumed);
        m_offset += *consumed;
        if (m_phase == before && (*consumed == 0 || m_phase == Phase::Events)) {
            break;
        }
    }
    m_pending.erase(0, m_pending.size() - rest.size());
    m_retryBytes = 2 * m_pending.size();
    return {};
}

Result<std::size_t> JsonDocument::step(std::string_view text, EventArrayReader& reader, bool isLast)
{
    switch (m_phase) {
    case Phase::Start:
        return readStart(text, isLast);
    case Phase::Members:
        return text.front() == '"' ? readMember(text) : readPunctuation(text);
    case Phase::SeekingEvents:
        return seekEvents(text);
    case Phase::Events:
        reader.read(text, m_arrayState, isLast);
        return acceptEvents(reader);
    case Phase::Finished:
        return skipTrailingData(text);
    case Phase::GivenUp:
        break;
    }
    return text.size();
}

Result<std::size_t> JsonDocument::readStart(std::string_view text, bool isLast)
{
    if (m_offset == 0 && text.size() < kBytesToRecognise && !isLast) {
        return 0;
    }
    const std::size_t at =
        skipSpace(text, m_offset == 0 && text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
    if (at == text.size()) {
        return at;
    }
    if (text[at] != '{' && text[at] != '[') {
        return refuseByContent(m_file, text);
    }
    m_isArrayForm = m_hasEventArray = text[at] == '[';
    m_phase = m_isArrayForm ? Phase::Events : Phase::Members;
    return at + 1;
}

std::size_t JsonDocument::readPunctuation(std::string_view text)
{
    if (isJsonSpace(text.front())) {
        return skipSpace(text, 0);
    }
    if (text.front() != ',' && text.front() != '}') {
        return skipBrokenMember();
    }
    const bool closes = text.front() == '}';
    if (closes ? m_memberState == ArrayState::AfterComma : m_memberState != ArrayState::AfterItem) {
        note(Notice::StrayComma, m_offset);
    } else {
        m_memberState = ArrayState::AfterComma;
    }
    m_phase = closes ? Phase::Finished : Phase::Members;
    return 1;
}

std::size_t JsonDocument::readMember(std::string_view text)
{
    if (m_repairer.readValue(text) != Status::Complete) {
        return 0;
    }
    const std::string key(m_repairer.json());
    std::vector<Repair> repairs(m_repairer.repairs().begin(), m_repairer.repairs().end());
    const std::size_t colon = skipSpace(text, m_repairer.length());
    if (colon < text.size() && text[colon] != ':') {
        return skipBrokenMember();
    }
    const std::size_t value = skipSpace(text, colon + 1);
    if (value >= text.size()) {
        return 0;
    }
    if (m_firstKeys.size() < kMostKeysKept && (m_firstKeys.empty() || m_firstKeys.back() != textOf(key))) {
        m_firstKeys.push_back(textOf(key));
    }

    std::size_t end = value + 1;
    if (key == kEventsKey && text[value] == '[') {
        m_hasEventArray = true;
        m_phase = Phase::Events;
        m_arrayState = ArrayState::Opened;
    } else if (const Status status = m_repairer.readMemberValue(text.substr(value)); status == Status::Complete) {
        for (const Repair& repair : m_repairer.repairs()) {
            repairs.push_back({repair.notice, value + repair.offset});
        }
        m_builder.addProperty(textOf(key), m_repairer.json());
        if (key == R"("ppuTimeline")") {
            note(Notice::OwnerLocal, m_offset);
        }
        end = value + m_repairer.length();
    } else {
        return status == Status::Incomplete ? 0 : skipBrokenMember();
    }
    if (std::exchange(m_memberState, ArrayState::AfterItem) == ArrayState::AfterItem) { // the comma is missing
        note(Notice::StrayComma, m_offset);
    }
    for (const Repair& repair : repairs) {
        note(repair.notice, m_offset + repair.offset);
    }
    return end;
}

/// Broken metadata must not cost the events, whether they came before it or are still to come.
std::size_t JsonDocument::skipBrokenMember()
{
    note(Notice::BadEvent, m_offset);
    m_phase = m_hasEventArray ? Phase::GivenUp : Phase::SeekingEvents;
    return 1;
}

std::size_t JsonDocument::seekEvents(std::string_view text)
{
    const std::size_t key = text.find(kEventsKey);
    if (key == std::string_view::npos) {
        return text.size() - std::min(text.size(), kEventsKey.size());
    }
    m_phase = Phase::Members;
    m_memberState = ArrayState::Opened;
    return key;
}

std::size_t JsonDocument::acceptEvents(EventArrayReader& reader)
{
    reader.addTo(m_builder, m_offset);
    m_anyHasPhase = m_anyHasPhase || reader.anyHasPhase();
    m_arrayState = reader.state();
    if (m_arrayState == ArrayState::ClosedAfterComma && !m_isArrayForm) {
        note(Notice::StrayComma, m_offset + reader.consumed() - 1);
    }
    if (m_arrayState == ArrayState::Closed || m_arrayState == ArrayState::ClosedAfterComma) {
        m_phase = m_isArrayForm ? Phase::Finished : Phase::Members;
    }
    return reader.consumed();
}

std::size_t JsonDocument::skipTrailingData(std::string_view text)
{
    if (const std::size_t at = skipSpace(text, 0); !m_trailingFrom && at < text.size()) {
        m_trailingFrom = m_offset + at;
    }
    return text.size();
}

void JsonDocument::note(Notice notice, std::uint64_t byteOffset, std::uint64_t count)
{
    m_builder.notices().add(notice, EventId::None, byteOffset, count);
}

Failure JsonDocument::notATrace() const
{
    return refuseByKeys(m_file, m_firstKeys);
}

} // namespace assay::trace
