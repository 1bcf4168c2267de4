#include "analysis/ppu/bounds/comparison.h"

#include "analysis/core/text.h"
#include "analysis/ppu/evidence/json_text.h"
#include "analysis/ppu/evidence/schemas.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::ppu {

namespace fs = std::filesystem;

namespace {

constexpr auto kSharedKeys = std::to_array<std::string_view>(
    {"kernel_name", "workload_identity", "device_identity", "runtime_identity", "cache_policy", "clock_configuration"});

std::vector<Delta> launchDeltas(const AcuLaunch& a, const AcuLaunch& b)
{
    const auto delta = [&](const char* name, std::string_view unit, auto member) {
        return Delta{name, unit, static_cast<double>(a.*member), static_cast<double>(b.*member)};
    };
    return {delta("duration_ns", "ns", &AcuLaunch::durationNs),
            delta("occupancy_blocks_per_cu", "unitless", &AcuLaunch::blocksPerCu),
            delta("registers_per_thread", "unitless", &AcuLaunch::registersPerThread),
            delta("shared_mem_per_block", "bytes", &AcuLaunch::sharedBytesPerBlock)};
}

std::vector<Delta> metricDeltas(const Extraction& incumbent, const Extraction& candidate)
{
    const std::vector<const Stream*> before = incumbent.counters.sorted();
    const std::vector<const Stream*> after = candidate.counters.sorted();
    if (const auto [a, b] = std::ranges::mismatch(before, after, {}, &Stream::key, &Stream::key);
        a != before.end() || b != after.end()) {
        const bool lacksIt = a != before.end() && candidate.counters.find((*a)->key()) == nullptr;
        reject("CMP-STREAMS", (lacksIt ? candidate : incumbent).file.path,
               fmt::format("It lacks the stream {}, which the other has. Collect the same metrics for both.",
                           printable((lacksIt ? *a : *b)->key())));
    }
    std::vector<Delta> deltas;
    for (std::size_t at = 0; at < before.size(); ++at) {
        const Delta& delta = deltas.emplace_back(
            Delta{before[at]->key(), before[at]->traits.unit, before[at]->mean(), after[at]->mean()});
        if (delta.absolute() && (delta.incumbent < 0 || delta.candidate < 0)) {
            reject("EV-FIELD", (delta.incumbent < 0 ? incumbent : candidate).file.path,
                   fmt::format("The mean of {} is below 0.", delta.name));
        }
    }
    return deltas;
}

Json deltaJson(const Delta& delta)
{
    Json json{{"incumbent", valueOrNull(delta.incumbent)}, {"candidate", valueOrNull(delta.candidate)}};
    if (delta.absolute()) {
        json.update(
            {{"absolute_delta", valueOrNull(delta.absolute())}, {"relative_delta", valueOrNull(delta.relative())}});
    }
    return json;
}

Json metricJson(const Delta& delta, const Stream& stream)
{
    Json json{{"metric_name", stream.metric}};
    if (delta.absolute()) {
        json.update({{"logical_metric_group", stream.traits.group}, {"scope", stream.traits.scope}});
    }
    json.update({{"unit", delta.unit}, {"comparable", delta.absolute().has_value()}});
    json.update(deltaJson(delta));
    return json;
}

Json sideJson(const Extraction& side, const fs::path& folder)
{
    return {{"artifact", side.file.json(folder)},
            {"evidence_id", side.id},
            {"kernel_sha256", side.kernelSha256},
            {"kernel_specialization", side.identity["kernel_specialization"]}};
}

} // namespace

std::optional<double> Delta::absolute() const
{
    return incumbent && candidate ? std::optional(*candidate - *incumbent) : std::nullopt;
}

std::optional<double> Delta::relative() const
{
    return incumbent && candidate && *incumbent != 0 ? std::optional((*candidate / *incumbent) - 1) : std::nullopt;
}

Json Comparison::body(const fs::path& folder) const
{
    Json launchJson;
    for (const Delta& delta : launch) {
        launchJson[delta.name] = deltaJson(delta);
    }
    launchJson["duration_ns"]["speedup"] = speedup();
    std::vector<std::pair<std::string, Json>> streams;
    for (const Stream* stream : candidate->counters.sorted()) {
        streams.emplace_back(stream->key(), metricJson(metrics[streams.size()], *stream));
    }
    return {{"schema", schemaOf(kKind).name},
            {"validation", "accepted"},
            {"evidence_grade", "decision"},
            {"kernel_sha256", kernelSha256},
            {"identity", identity.json(kSharedKeys)},
            {"incumbent", sideJson(*incumbent, folder)},
            {"candidate", sideJson(*candidate, folder)},
            {"launch", launchJson},
            {"metrics", objectOf(std::move(streams))}};
}

std::shared_ptr<Comparison> compare(Examiner& examiner, const fs::path& incumbent, const fs::path& candidate)
{
    const auto before = examiner.reusable<Extraction>(incumbent);
    const auto after = examiner.reusable<Extraction>(candidate);
    if (const std::string difference = after->identity.differenceFrom(before->identity, kSharedKeys);
        !difference.empty()) {
        reject("CMP-IDENTITY", after->file.path,
               fmt::format("It was not measured as the incumbent was: {}.", difference));
    }
    auto comparison = std::make_shared<Comparison>();
    comparison->bind(*(comparison->incumbent = before));
    comparison->bind(*(comparison->candidate = after));
    comparison->kernelSha256 = after->kernelSha256;
    comparison->identity = after->identity;
    comparison->launch = launchDeltas(before->launch, after->launch);
    comparison->metrics = metricDeltas(*before, *after);
    return comparison;
}

} // namespace assay::ppu
