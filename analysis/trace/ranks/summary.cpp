#include "analysis/trace/ranks/summary.h"

#include "analysis/core/sort_runs.h"

#include <cstring>

namespace assay::trace::ranks {

namespace {

Damage damageOf(const NoticeLog& notices)
{
    using enum Notice;
    const auto has = [&](Notice notice) { return notices.count(notice) > 0; };
    if (std::ranges::any_of(std::array{BadEvent, DataLoss, BadTime, NegativeDuration, ZeroTimestamp}, has)) {
        return Damage::Holes;
    }
    return has(Truncated) || has(Unmatched) ? Damage::Cut : Damage::None;
}

Column<Shares> profileOf(const Device& device)
{
    const Interval window = device.windows.all;
    const auto edgeNs = [&](std::size_t slot) {
        constexpr auto kSlots = static_cast<Nanoseconds>(kProfileSlots);
        const auto count = static_cast<Nanoseconds>(slot);
        return window.startNs + (window.length() / kSlots * count) + (window.length() % kSlots * count / kSlots);
    };
    Column<Shares> profile;
    for (std::size_t slot = 0; slot < kProfileSlots; ++slot) {
        const Interval time{edgeNs(slot), std::max(edgeNs(slot + 1), saturatingAdd(edgeNs(slot), 1))};
        const auto shareOf = [&](const std::shared_ptr<const Coverage>& coverage) {
            return static_cast<std::uint16_t>(static_cast<double>(coverage->within(time)) * UINT16_MAX /
                                              static_cast<double>(std::max<Nanoseconds>(time.length(), 1)));
        };
        const std::uint16_t compute = shareOf(device.activity.compute);
        profile.push({compute, static_cast<std::uint16_t>(shareOf(device.activity.computeOrCommunication) - compute),
                      shareOf(device.activity.busy)});
    }
    return profile;
}

RankSummary summariseRank(const TraceAnalysis& analysis, std::optional<std::size_t> device)
{
    const Metadata& metadata = analysis.metadata;
    CollectiveCalls found =
        findCollectiveCalls(analysis, [&](EventId event) { return !device || analysis.deviceOf(event) == device; });
    RankSummary summary{{metadata.rank, metadata.worldSize, metadata.baseTimeNs, metadata.devices.size(), device,
                         damageOf(analysis.trace->notices)},
                        metadata.host,
                        std::move(found.signatures)};
    for (const CollectiveCall call : found.calls) {
        summary.calls.push({analysis.trace->events.span(call.event), call});
    }
    sortRunsBy(summary.calls, [](const RecordedCall& call) { return call.span.startNs; });
    if (const Device* own = deviceOf(analysis, summary.facts)) {
        summary.facts.time = own->breakdown();
        summary.facts.window = own->windows.all;
        summary.profile = profileOf(*own);
    }
    return summary;
}

void fieldsOf(auto& archive, auto& value)
{
    using Value = std::remove_cvref_t<decltype(value)>;
    if constexpr (std::is_same_v<Value, FileSummary>) {
        archive(value.identity, value.bytes, value.ranks, value.problems);
    } else if constexpr (std::is_same_v<Value, RankSummary>) {
        archive(value.facts, value.host, value.signatures, value.calls, value.profile);
    } else if constexpr (std::is_same_v<Value, Diagnostic>) {
        archive(value.rule, value.severity, value.message, value.file, value.place, value.count, value.hint);
    } else {
        Value::storedFields(value, archive);
    }
}

struct Packer {
    std::string bytes;

    void operator()(const auto&... values) { (put(values), ...); }

    template <typename Value>
    void put(const Value& value)
    {
        if constexpr (std::is_trivially_copyable_v<Value>) {
            bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
        } else if constexpr (std::ranges::sized_range<Value>) {
            put(value.size());
            std::ranges::for_each(value, [this](const auto& item) { put(item); });
        } else {
            fieldsOf(*this, value);
        }
    }
};

struct Unpacker {
    std::string_view bytes;

    void operator()(auto&... values) { (take(values), ...); }

    template <typename Value>
    void take(Value& value)
    {
        if constexpr (std::is_trivially_copyable_v<Value>) {
            assert(bytes.size() >= sizeof value);
            std::memcpy(static_cast<void*>(&value), bytes.data(), sizeof value);
            bytes.remove_prefix(sizeof value);
        } else if constexpr (std::ranges::sized_range<Value>) {
            std::size_t size = 0;
            take(size);
            value.clear();
            if constexpr (requires { value.extend(size); }) {
                value.extend(size);
            } else {
                value.resize(size);
            }
            std::ranges::for_each(value, [this](auto& item) { take(item); });
        } else {
            fieldsOf(*this, value);
        }
    }
};

} // namespace

const Device* deviceOf(const TraceAnalysis& analysis, const RankFacts& facts)
{
    if (analysis.devices.size() <= facts.device.value_or(0)) {
        return nullptr;
    }
    const auto weightOf = [](const Device& device) {
        return std::pair(device.activity.communication->totalNs(), device.activity.busy->totalNs());
    };
    return facts.device ? &analysis.devices[*facts.device] : &*std::ranges::max_element(analysis.devices, {}, weightOf);
}

std::vector<std::size_t> devicesAsRanks(const TraceAnalysis& analysis)
{
    std::vector<std::size_t> communicating;
    for (std::size_t device = 0; device < analysis.devices.size(); ++device) {
        if (analysis.devices[device].activity.communication->totalNs() > 0) {
            communicating.push_back(device);
        }
    }
    return analysis.metadata.rank || communicating.size() < 2 ? std::vector<std::size_t>() : communicating;
}

FileSummary summarise(const TraceAnalysis& analysis)
{
    FileSummary summary{analysis.file, analysis.fileIdentity.value_or(""), analysis.trace->textBytes};
    const std::vector<std::size_t> communicating = devicesAsRanks(analysis);
    if (communicating.empty()) {
        summary.ranks.push_back(summariseRank(analysis, std::nullopt));
    }
    for (const std::size_t device : communicating) {
        summary.ranks.push_back(summariseRank(analysis, device));
    }
    for (Diagnostic notice : analysis.notices) {
        if (notice.severity == Severity::Warning) {
            notice.events = {};
            summary.problems.push_back(std::move(notice));
        }
    }
    return summary;
}

FileSummary summaryOfRefusal(const std::filesystem::path& file, const Diagnostic& refusal)
{
    return {.file = file, .problems = {refusal}};
}

std::string pack(const FileSummary& summary)
{
    Packer packer;
    packer(summary.file.string(), summary);
    return std::move(packer.bytes);
}

FileSummary unpack(std::string_view bytes)
{
    std::string file;
    FileSummary summary;
    Unpacker{bytes}(file, summary);
    summary.file = file;
    return summary;
}

} // namespace assay::trace::ranks
