// The document of an extraction, and its PM CSV.
#include "analysis/ppu/acu/extraction.h"

#include "analysis/ppu/evidence/json_text.h"
#include "analysis/ppu/evidence/schemas.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <set>

namespace assay::ppu {

namespace fs = std::filesystem;

namespace {

Json packetsJson(const Counters& counters)
{
    Json packets = Json::array();
    for (std::size_t packet = 0; packet < counters.packets.size(); ++packet) {
        Json header = Json::object();
        for (std::size_t at = 0; at < kPacketHeaderFields.size(); ++at) {
            if (const std::optional<std::uint64_t>& value = counters.packets[packet][at]) {
                header[std::to_string(kPacketHeaderFields[at])] = *value;
            }
        }
        std::vector<std::string> names;
        std::set<std::size_t> counts;
        for (const Stream& stream : std::ranges::equal_range(counters.streams, packet, {}, &Stream::packet)) {
            names.push_back(stream.metric);
            counts.insert(stream.samples.size());
        }
        packets.push_back({{"packet_index", packet},
                           {"raw_header_fields", header},
                           {"metric_names", names},
                           {"sample_count_min", *counts.begin()},
                           {"sample_count_max", *counts.rbegin()}});
    }
    return packets;
}

Json samplingJson(const Extraction& extraction)
{
    std::set<std::string> observed;
    std::set<std::string> unknown;
    for (const Stream& stream : extraction.counters.streams) {
        observed.insert(stream.metric);
        if (!stream.traits.isKnown()) {
            unknown.insert(stream.metric);
        }
    }
    return {{"requested_metrics", valueOrNull(extraction.requested)},
            {"observed_metrics", observed},
            {"missing_requested_metrics", extraction.missing},
            {"uninterpretable_requested_metrics", extraction.uninterpretable},
            {"unknown_metrics", unknown},
            {"observed_intervals_ns", extraction.intervalsNs},
            {"minimum_interpretable_samples_per_metric", kFewestSamples}};
}

Json summaryJson(const Stream& stream, double durationNs)
{
    const Usable& usable = stream.usable;
    const auto ifAny = [&](auto value) { return usable.count > 0 ? Json(value) : Json(); };
    return {{"packet_index", stream.packet},
            {"metric_name", stream.metric},
            {"logical_metric_group", stream.traits.group},
            {"scope", stream.traits.scope},
            {"unit", stream.traits.unit},
            {"sample_count", stream.samples.size()},
            {"valid_sample_count", usable.count},
            {"excluded_sample_count", stream.samples.size() - usable.count},
            {"validity_counts", validityCounts({&stream, 1})},
            {"coverage_end_ns", ifAny(usable.endNs)},
            {"coverage_ratio", ifAny(std::min(static_cast<double>(usable.totalNs) / durationNs, 1.0))},
            {"interval_min_ns", ifAny(usable.shortestNs)},
            {"interval_max_ns", ifAny(usable.longestNs)},
            {"time_weighted_mean", ifAny(usable.mean)},
            {"min", ifAny(usable.least)},
            {"max", ifAny(usable.greatest)}};
}

} // namespace

Json validityCounts(std::span<const Stream> streams)
{
    std::array<std::size_t, kValidityWords.size()> counts{};
    for (const Stream& stream : streams) {
        for (const Sample& sample : stream.samples) {
            ++counts[static_cast<std::size_t>(sample.validity)];
        }
    }
    Json json = Json::object();
    for (std::size_t at = 0; at < counts.size(); ++at) {
        if (counts[at] > 0) {
            json[std::string(kValidityWords[at])] = counts[at];
        }
    }
    return json;
}

Json Extraction::body(const fs::path& folder) const
{
    Json artifacts{{"source_artifacts", jsonOf(provenance.sources, folder)},
                   {"binary_artifacts", jsonOf(provenance.binaries, folder)},
                   {"workload_inputs", jsonOf(provenance.workloads, folder)},
                   {"producer", producer.json(folder)},
                   {"authoritative_kernel", provenance.kernel.json(folder)}};
    if (correctness) {
        artifacts["correctness"] = correctness->json(folder);
    }
    std::vector<std::pair<std::string, Json>> summaries;
    std::size_t rowCount = 0;
    for (const Stream* stream : counters.sorted()) {
        summaries.emplace_back(stream->key(), summaryJson(*stream, launch.durationNs));
        rowCount += stream->samples.size();
    }
    return {
        {"schema", schemaOf(kKind).name},
        {"validation", validationJson()},
        {"evidence_grade", wordOf(grade, kGradeWords)},
        {"producer", {{"name", "acu"}, {"version", "2.2"}}},
        {"kernel_sha256", kernelSha256},
        {"identity", identity.json(kIdentityKeys)},
        {"inputs",
         {{"report", report.json(folder)}, {"raw_csv", rawCsv.json(folder)}, {"collection", collection.json(folder)}}},
        {"bound_artifacts", artifacts},
        {"outputs", outputsJson(folder)},
        {"packets", packetsJson(counters)},
        {"row_count", rowCount},
        {"validity_counts", validityCounts(counters.streams)},
        {"launch", launch.json()},
        {"sampling", samplingJson(*this)},
        {"metric_summaries", objectOf(std::move(summaries))}};
}

std::vector<SideOutput> Extraction::sideOutputs() const
{
    const std::vector<PmRow> rows = pmRowsOf(counters);
    const auto fillRow = [this, rows](std::size_t row, std::vector<std::string>& cells) {
        fillPmCells(counters, rows[row], cells);
        cells[kPmValueColumn] = fmt::format("{:.17g}", rows[row].sample().value);
    };
    return {{.key = "pm_csv",
             .suffix = ".samples.csv",
             .count = rows.size(),
             .columns = {kPmColumns.begin(), kPmColumns.end()},
             .fillRow = fillRow}};
}

} // namespace assay::ppu
