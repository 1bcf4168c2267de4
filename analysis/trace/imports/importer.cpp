#include "analysis/trace/imports/importer.h"

#include "analysis/core/text.h"
#include "analysis/trace/block_pipeline.h"
#include "analysis/trace/json/json_text.h"

#include <fmt/format.h>

namespace assay::trace {

namespace {

/// Devices are owners too, so a pid below this, as in a container, could be taken for one.
constexpr std::int64_t kMostDevices = 64;
/// A process's number goes above any correlation that a profiler counts to.
constexpr unsigned kCorrelationBits = 44;

} // namespace

std::size_t Importer::ClaimHash::operator()(const Claim& claim) const
{
    constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15;
    return (((claim.process * kOdd) + indexOf(claim.owner)) * kOdd) + indexOf(claim.label);
}

Importer::Importer(const std::filesystem::path& file, Format format, Progress progress)
    : m_file(file)
    , m_progress(std::move(progress))
    , m_builder(file, format)
    , m_batches(blocksInFlight())
{
}

void Importer::run(const Stages& stages)
{
    flush();
    std::vector<Result<>> outcomes(slotCount());
    const auto fill = [&](std::size_t slot) {
        outcomes[slot] = stages.fill(slot, m_batches[slot]);
        m_batches[slot].m_encoder.seal();
    };
    const auto merge = [&](std::size_t slot) {
        const EventId first = nextEvent();
        if (check(outcomes[slot])) {
            append(m_batches[slot]);
        }
        if (isGoing() && stages.appended) {
            stages.appended(slot, first);
        }
        m_batches[slot].restart(true);
        return isGoing();
    };
    if (isGoing()) {
        runBlockPipeline(slotCount(), stages.cut, fill, merge);
    }
}

bool Importer::check(const Result<>& outcome)
{
    if (isGoing()) {
        m_status = outcome;
    }
    return isGoing();
}

void Importer::addProperty(std::string_view key, std::string_view text)
{
    if (!text.empty()) {
        m_builder.addProperty(key, jsonOf(m_own[m_own.text(text)]));
    }
}

void Importer::addProperty(std::string_view key, std::int64_t number)
{
    m_builder.addProperty(key, fmt::to_string(number));
}

void Importer::addRemark(std::string_view rule, std::string_view text)
{
    constexpr std::size_t kMostRemarks = 100;
    if (m_remarks.size() < kMostRemarks && m_remarks.insert(m_own.text(text)).second) {
        m_builder.addRemark(rule, m_own[m_own.text(text)]);
    }
}

Result<Trace> Importer::finish(std::uint64_t bytes) &&
{
    flush();
    if (!m_status) {
        return Failure(m_status.error());
    }
    if (m_cutAt && !m_hasTimedEvent) {
        return refuseAsCut(m_file, bytes);
    }
    if (m_cutAt) {
        m_builder.notices().add(Notice::Truncated, EventId::None, *m_cutAt);
    }
    describeDevices();
    return std::move(m_builder).finish(bytes);
}

void Importer::flush()
{
    m_own.m_encoder.seal();
    if (isGoing()) {
        append(m_own);
    }
    m_own.restart(false);
}

void Importer::append(EventBatch& batch)
{
    for (const auto& [notice, byteOffset, event, count] : batch.m_notices) {
        m_builder.notices().add(notice, event ? idAt<EventId>(m_builder.eventCount() + *event) : EventId::None,
                                byteOffset, count);
    }
    for (const ImportedEvent& event : batch.m_events) {
        const auto& [ownerText, laneText, process, isDevice] = event.location;
        const StringId owner = labelOf(batch, ownerText);
        const StringId lane = labelOf(batch, laneText);
        const Granted& granted = grant(isDevice ? Claim{owner, lane, process} : Claim{StringId::None, owner, process});
        RawEvent raw{.startNs = event.startNs.value_or(0),
                     .id = event.id,
                     .correlation = event.correlation,
                     .name = labelOf(batch, event.name),
                     .category = labelOf(batch, event.category),
                     .pid = isDevice ? owner : granted.label,
                     .tid = isDevice ? granted.label : lane,
                     .stream = isDevice ? granted.label : StringId::None,
                     .phase = event.phase,
                     .hasStart = event.startNs.has_value(),
                     .bindsToEnclosing = true};
        raw.correlation ^= raw.correlation == 0 ? 0 : granted.processNumber << kCorrelationBits;
        raw.hasDuration = event.endNs && !__builtin_sub_overflow(*event.endNs, raw.startNs, &raw.durationNs);
        m_hasTimedEvent = m_hasTimedEvent || (raw.hasStart && raw.phase != 'B');
        m_builder.add(raw);
    }
    m_builder.addArguments(batch.m_encoder);
    check(m_progress.isCancelled() ? Result<>(cancelled()) : m_builder.checkLimits());
}

inline StringId Importer::labelOf(EventBatch& batch, Text text)
{
    if (text == Text::None) {
        return StringId::None;
    }
    StringId& label = batch.m_entries[indexOf(text)].label;
    if (label == StringId::None) [[unlikely]] {
        label = m_builder.intern(batch[text]);
    }
    return label;
}

/// The first process to use a label keeps it. The next gets "7 (2)".
const Importer::Granted& Importer::grant(const Claim& claim)
{
    if (m_lastGranted.second != nullptr && m_lastGranted.first == claim) {
        return *m_lastGranted.second;
    }
    const auto [entry, isNew] = m_granted.try_emplace(claim);
    if (isNew) {
        std::string label(m_builder.text(claim.label));
        if (claim.owner == StringId::None && toInteger(label).value_or(kMostDevices) < kMostDevices) {
            label = "pid " + label;
        }
        const std::size_t place = ++m_claimantCounts[{claim.owner, claim.label}];
        entry->second = {m_builder.intern(place == 1 ? label : fmt::format("{} ({})", label, place)),
                         m_processNumbers.try_emplace(claim.process, m_processNumbers.size()).first->second};
    }
    m_lastGranted = {claim, &entry->second};
    return entry->second;
}

/// As Kineto does, so that a saved range keeps them too.
void Importer::describeDevices()
{
    std::vector<std::string> entries;
    for (const DeviceProperties& device : m_devices) {
        std::string& entry = entries.emplace_back(fmt::format(R"({{"id":{},"name":{})",
                                                              toInteger(device.id) ? device.id : jsonOf(device.id),
                                                              jsonOf(m_own[m_own.text(device.name)])));
        const std::vector<std::string_view> version = split(device.architecture, '.');
        for (const auto& [key, value] : {std::pair("computeMajor", toInteger(version.empty() ? "" : version.front())),
                                         {"computeMinor", toInteger(version.empty() ? "" : version.back())},
                                         {"numSms", device.smCount},
                                         {"totalGlobalMem", device.memoryBytes}}) {
            entry += value ? fmt::format(R"(,"{}":{})", key, *value) : "";
        }
        entry += '}';
    }
    if (!entries.empty()) {
        m_builder.addProperty("deviceProperties", fmt::format("[{}]", fmt::join(entries, ",")));
    }
}

} // namespace assay::trace
