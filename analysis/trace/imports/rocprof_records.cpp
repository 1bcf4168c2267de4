#include "analysis/trace/imports/rocprof_records.h"

#include "analysis/core/text.h"
#include "analysis/trace/imports/json_leaves.h"
#include "analysis/trace/json/plain_numbers.h"

#include <map>

namespace assay::trace::rocprof {

namespace {

using Status = JsonRepairer::Status;

constexpr std::size_t kMostPatterns = 32;

Field fieldAt(std::string_view path)
{
    static const std::map<std::string_view, Field> kFields{
        {"start_timestamp", Field::Start},
        {"end_timestamp", Field::End},
        {"kind", Field::Kind},
        {"operation", Field::Operation},
        {"thread_id", Field::Thread},
        {"correlation_id.internal", Field::Correlation},
        {"stream_id.handle", Field::Stream},
        {"dispatch_info.agent_id.handle", Field::Agent},
        {"dispatch_info.queue_id.handle", Field::Source},
        {"dispatch_info.kernel_id", Field::Id},
        {"dispatch_info.dispatch_id", Field::Dispatch},
        {"dispatch_info.private_segment_size", Field::Scratch},
        {"dispatch_info.group_segment_size", Field::Shared},
        {"dispatch_info.grid_size.x", Field::GridX},
        {"dispatch_info.grid_size.y", Field::GridY},
        {"dispatch_info.grid_size.z", Field::GridZ},
        {"dispatch_info.workgroup_size.x", Field::WorkgroupX},
        {"dispatch_info.workgroup_size.y", Field::WorkgroupY},
        {"dispatch_info.workgroup_size.z", Field::WorkgroupZ},
        {"dst_agent_id.handle", Field::Agent},
        {"src_agent_id.handle", Field::Source},
        {"bytes", Field::Id},
        {"kernel_id", Field::Id},
        {"truncated_kernel_name", Field::TruncatedName},
        {"formatted_kernel_name", Field::FormattedName},
        {"kernel_name", Field::Name},
        {"key", Field::Id},
        {"value", Field::Name},
    };
    const auto found = kFields.find(path);
    return found == kFields.end() ? Field::Ignored : found->second;
}

/// The leads are a dozen bytes or so, for which a call of memcmp costs more than the comparison.
[[gnu::always_inline]] inline bool areEqual(const char* a, const char* b, std::size_t count)
{
    const auto wordsDiffer = [&](auto word, std::size_t at) {
        auto other = word;
        std::memcpy(&word, a + at, sizeof word);
        std::memcpy(&other, b + at, sizeof word);
        return word != other;
    };
    if (count < sizeof(std::uint32_t)) {
        return std::equal(a, a + count, b);
    }
    if (count < sizeof(std::uint64_t)) {
        return !wordsDiffer(std::uint32_t{}, 0) && !wordsDiffer(std::uint32_t{}, count - sizeof(std::uint32_t));
    }
    for (std::size_t at = 0; at + sizeof(std::uint64_t) < count; at += sizeof(std::uint64_t)) {
        if (wordsDiffer(std::uint64_t{}, at)) {
            return false;
        }
    }
    return !wordsDiffer(std::uint64_t{}, count - sizeof(std::uint64_t));
}

} // namespace

Status RecordReader::read(std::string_view text)
{
    for (auto pattern = m_patterns.begin(); pattern != m_patterns.end(); ++pattern) {
        if (match(*pattern, text)) {
            std::rotate(m_patterns.begin(), pattern, pattern + 1);
            m_wasMatched = true;
            return Status::Complete;
        }
    }
    m_wasMatched = false;
    const Status status = m_repairer.readValue(text);
    if (status == Status::Complete) {
        m_length = m_repairer.length();
        m_record = {};
        m_names = {};
        forEachLeaf(m_repairer.json(),
                    [this](std::string_view path, std::string_view json) { assign(fieldAt(path), json); });
        if (m_repairer.repairs().empty()) {
            learn(text.substr(0, m_length));
        }
    }
    return status;
}

std::string RecordReader::name() const
{
    const auto* found = std::ranges::find_if(m_names, [](std::string_view json) { return json.size() > 2; });
    return found == m_names.end() ? "" : textOf(*found);
}

std::span<const Repair> RecordReader::repairs() const
{
    return m_wasMatched ? std::span<const Repair>() : m_repairer.repairs();
}

bool RecordReader::match(const Pattern& pattern, std::string_view text)
{
    constexpr std::size_t kMostDigits = 20;
    const std::size_t fullSize = text.size();
    const char* lead = pattern.leads.data();
    m_record = {};
    m_names = {};
    for (const auto& [leadBytes, field, isText] : pattern.holes) {
        if (text.size() < leadBytes || !areEqual(lead, text.data(), leadBytes)) {
            return false;
        }
        lead += leadBytes;
        text.remove_prefix(leadBytes);
        const auto index = static_cast<std::size_t>(field);
        std::uint64_t value = 0;
        if (isText ? !takeText(field, text)
                   : !takeWholeNumber(text, index < kNumberCount ? ArgsEncoder::kMostDigits : kMostDigits, value)) {
            return false;
        }
        if (index < kNumberCount) {
            m_record.numbers[index] = static_cast<std::int64_t>(value);
            m_record.given |= 1U << index;
        }
    }
    const std::string_view tail(lead, pattern.leads.data() + pattern.leads.size());
    m_length = fullSize - text.size() + tail.size();
    return text.starts_with(tail);
}

/// Only plain ASCII, which needs no check. The opening quote is the end of the lead.
bool RecordReader::takeText(Field field, std::string_view& text)
{
    const std::string_view inside = text.substr(0, text.find('"'));
    bool isPlain = inside.size() < text.size() && field >= Field::TruncatedName;
    for (const char c : inside) {
        isPlain &= static_cast<signed char>(c) >= ' ' && c != '\\';
    }
    if (isPlain) {
        assign(field, {inside.data() - 1, inside.size() + 2});
    }
    text.remove_prefix(inside.size());
    return isPlain;
}

void RecordReader::learn(std::string_view json)
{
    Pattern pattern;
    const char* from = json.data();
    bool isExact = true; // whatever is no hole is compared as a part of a lead, and so must not be a field
    forEachLeaf(json, [&](std::string_view path, std::string_view value) {
        const bool isText = value.starts_with('"');
        const Field field = fieldAt(path);
        if (!isText && value.find_first_not_of("0123456789") != std::string_view::npos) {
            isExact = isExact && field == Field::Ignored;
            return;
        }
        const std::string_view lead(from, value.data() + (isText ? 1 : 0));
        pattern.leads += lead;
        pattern.holes.push_back({static_cast<std::uint32_t>(lead.size()), field, isText});
        from = value.data() + value.size() - (isText ? 1 : 0);
    });
    pattern.leads.append(from, json.data() + json.size());
    if (isExact && std::ranges::count(m_patterns, pattern.leads, &Pattern::leads) == 0) {
        m_patterns.resize(std::min(m_patterns.size(), kMostPatterns - 1));
        m_patterns.insert(m_patterns.begin(), std::move(pattern));
    }
}

void RecordReader::assign(Field field, std::string_view json)
{
    const auto index = static_cast<std::size_t>(field);
    if (index >= kNumberCount) {
        if (field != Field::Ignored && json.starts_with('"')) {
            m_names.at(index - kNumberCount) = json;
        }
    } else if (const std::optional<std::int64_t> number = toInteger(textOf(json))) {
        m_record.numbers.at(index) = *number;
        m_record.given |= 1U << index;
    }
}

} // namespace assay::trace::rocprof
