#include "analysis/ppu/acu/counters.h"

#include "analysis/core/documents/field.h"
#include "analysis/core/resource.h"
#include "analysis/core/text.h"

#include <fmt/format.h>

#include <cmath>
#include <map>

namespace assay::ppu {

namespace {

constexpr auto kResources = std::to_array<Resource>({
#include "generated/ppu_resources.inc"
});

/// Name, group and unit; then, for a hit rate, the two metrics that count its requests.
using MetricRow = std::vector<std::string_view>;

const MetricRow* rowOf(std::string_view metric)
{
    static const std::vector<MetricRow> kRows = tabbedRows(resourceText(kResources, "metrics.tsv"));
    const auto found = std::ranges::find(kRows, metric, [](const MetricRow& row) { return row.front(); });
    return found != kRows.end() ? &*found : nullptr;
}

constexpr auto kByWindow = [](const Sample& sample) { return std::pair(sample.window.startNs, sample.window.endNs); };

using SortedStreams = std::map<std::pair<std::size_t, std::string_view>, std::vector<Sample>>;

/// A hit rate means something only where its own packet saw requests in the very same window.
Validity hitRateValidity(const Stream& stream, const Sample& sample, std::span<const std::string_view> activity,
                         const SortedStreams& streams)
{
    std::size_t idleCount = 0;
    for (const std::string_view metric : activity) {
        const auto other = streams.find({stream.packet, metric});
        if (other == streams.end()) {
            continue;
        }
        for (const Sample& requests : std::ranges::equal_range(other->second, kByWindow(sample), {}, kByWindow)) {
            if (requests.value > 0) {
                return Validity::ActivityPositive;
            }
            ++idleCount;
        }
    }
    return idleCount == 2 ? Validity::NoActivity : Validity::NoActivityCounter;
}

Usable usableOf(std::span<const Sample> samples)
{
    Usable usable;
    double weighted = 0;
    for (const Sample& sample : samples) {
        if (sample.isUsable()) {
            const Nanoseconds lengthNs = sample.window.length();
            usable.least = usable.count == 0 ? sample.value : std::min(usable.least, sample.value);
            usable.greatest = usable.count++ == 0 ? sample.value : std::max(usable.greatest, sample.value);
            usable.endNs = std::max(usable.endNs, sample.window.endNs);
            usable.totalNs = saturatingAdd(usable.totalNs, lengthNs);
            usable.shortestNs = std::min(usable.shortestNs, lengthNs);
            usable.longestNs = std::max(usable.longestNs, lengthNs);
            weighted += sample.value * static_cast<double>(lengthNs);
        }
    }
    usable.mean = usable.count > 0 ? weighted / static_cast<double>(usable.totalNs) : 0;
    return usable;
}

} // namespace

std::string_view meaningOf(Validity validity)
{
    constexpr auto kMeanings =
        std::to_array<std::string_view>({"usable", "usable", "no requests were made",
                                         "no count of requests in this packet", "the metric is not known"});
    return kMeanings[static_cast<std::size_t>(validity)];
}

MetricTraits traitsOf(std::string_view metric)
{
    const MetricRow* row = rowOf(metric);
    return row != nullptr ? MetricTraits{(*row)[1], (*row)[2], "device_global_aggregate"} : MetricTraits();
}

std::string Stream::key() const
{
    return fmt::format("packet_{}:{}", packet, metric);
}

std::vector<Sample> Stream::samplesByTime() const
{
    std::vector<Sample> sorted = samples;
    std::ranges::sort(sorted, {}, kByWindow);
    return sorted;
}

std::vector<const Stream*> Counters::sorted() const
{
    std::vector<const Stream*> all;
    std::ranges::transform(streams, std::back_inserter(all), [](const Stream& stream) { return &stream; });
    std::ranges::sort(all, {}, [](const Stream* stream) { return std::tie(stream->packet, stream->metric); });
    return all;
}

const Stream* Counters::find(std::string_view key) const
{
    const auto found = std::ranges::find(streams, key, &Stream::key);
    return found != streams.end() ? &*found : nullptr;
}

void interpret(Counters& counters, const std::filesystem::path& file)
{
    SortedStreams sorted;
    for (const Stream& stream : counters.streams) {
        const auto [entry, isNew] = sorted.try_emplace({stream.packet, stream.metric}, stream.samplesByTime());
        if (!isNew || std::ranges::adjacent_find(entry->second, {}, kByWindow) != entry->second.end()) {
            reject("ACU-DUPLICATE", file,
                   fmt::format("{} {}.", printable(stream.key()),
                               isNew ? "has a window twice" : "is in its packet twice"));
        }
    }
    for (Stream& stream : counters.streams) {
        stream.traits = traitsOf(stream.metric);
        const MetricRow* row = rowOf(stream.metric);
        const auto activity = row != nullptr ? std::span(*row).subspan(3) : std::span<const std::string_view>();
        const bool isHitRate = stream.metric.ends_with("requests_hit_rate.pct");
        const Validity plain = stream.traits.isKnown() ? Validity::Valid : Validity::UnknownSemantics;
        for (Sample& sample : stream.samples) {
            sample.validity = isHitRate ? hitRateValidity(stream, sample, activity, sorted) : plain;
        }
        stream.usable = usableOf(stream.samples);
        if (!std::isfinite(stream.usable.mean)) {
            reject("ACU-REPORT", file, fmt::format("The mean of {} is not finite.", printable(stream.key())));
        }
    }
}

} // namespace assay::ppu
