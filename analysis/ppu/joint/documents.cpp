// The summary of a merge, its CSV and its Perfetto file.
#include "analysis/ppu/evidence/json_text.h"
#include "analysis/ppu/evidence/schemas.h"
#include "analysis/ppu/joint/joint.h"
#include "analysis/ppu/timeline/event_text.h"

#include <nlohmann/json.hpp>

namespace assay::ppu {

namespace fs = std::filesystem;

namespace {

constexpr int kCounterPid = 8;
constexpr int kPlacementPid = 9;
constexpr std::string_view kJoined =
    "bounded_dispatch_offset;possible_and_guaranteed_overlap;device_global_metrics_not_ownership";
constexpr std::string_view kNotJoined = "non_interpretable_metric;no_overlap_evidence";

std::string realText(double value)
{
    std::string text;
    appendReal(text, value);
    return text;
}

std::vector<const Event*> detailRangesOf(const Joint& joint)
{
    std::vector<const Event*> ranges;
    for (const Event& event : joint.capture->timeline.eventsOf(joint.analysis.owner)) {
        if (joint.analysis.covers(event)) {
            ranges.push_back(&event);
        }
    }
    return ranges;
}

SideOutput samplesOf(const Joint& joint)
{
    const std::vector<PmRow> rows = pmRowsOf(joint.acu->counters);
    SideOutput output{.key = "joint_samples",
                      .suffix = ".joint_samples.csv",
                      .count = rows.size(),
                      .columns = {kPmColumns.begin(), kPmColumns.end()}};
    output.columns.insert(output.columns.end(),
                          {"normalized_coverage_duration_survival_count", "possible_overlapping_sampled_ranges",
                           "guaranteed_overlapping_sampled_ranges", "analysis_owner_origin_offset_upper_ns",
                           "join_semantics"});
    output.fillRow = [&joint, rows](std::size_t row, std::vector<std::string>& cells) {
        const Sample& sample = rows[row].sample();
        const std::optional<std::size_t> survival =
            sample.isUsable() ? joint.survivalAt(sample.window.startNs) : std::nullopt;
        fillPmCells(joint.acu->counters, rows[row], cells);
        cells[kPmValueColumn] = realText(sample.value);
        auto cell = cells.begin() + kPmColumns.size();
        *cell++ = survival ? std::to_string(*survival) : "";
        for (const Overlap least : {Overlap::Possible, Overlap::Guaranteed}) {
            *cell++ = sample.isUsable() ? asText(joint.namesWith(least, sample.window)) : "";
        }
        *cell++ = realText(joint.mostOffsetNs);
        *cell = sample.isUsable() ? kJoined : kNotJoined;
    };
    return output;
}

/// The usable windows, and where each range may lie. Never the owners' lanes, which are not on this axis.
class JointEvents {
public:
    explicit JointEvents(const Joint& joint)
        : m_joint(joint)
        , m_ranges(detailRangesOf(joint))
        , m_rows(pmRowsOf(joint.acu->counters))
    {
        std::erase_if(m_rows, [](PmRow row) { return !row.sample().isUsable(); });
        for (const Stream* stream : joint.acu->counters.sorted()) {
            if (stream->mean()) {
                m_tids.emplace(stream, m_tids.size() + 1);
            }
        }
    }

    [[nodiscard]] std::size_t count() const { return kNames + m_ranges.size() + (2 * m_rows.size()); }

    void operator()(std::size_t index, std::string& out) const
    {
        if (index < kNames) {
            writeName(out, index == 0 ? kCounterPid : kPlacementPid, {},
                      index == 0 ? "Counters of the whole device" : "Where each range may lie");
        } else if (index -= kNames; index < m_ranges.size()) {
            writePlacement(*m_ranges[index], out);
        } else {
            index -= m_ranges.size();
            writeSample(m_rows[index / 2], index % 2 == 0, out);
        }
    }

private:
    static constexpr std::size_t kNames = 2;

    void writePlacement(const Event& range, std::string& out) const
    {
        ObjectWriter object(out);
        object.text("name", m_joint.capture->timeline.siteOf(range).name + " [possible placement]");
        object.text("cat", "dispatch-offset uncertainty").text("ph", "X");
        object.real("ts", inUs(range.time.startNs));
        object.real("dur", (static_cast<double>(range.time.length()) + m_joint.mostOffsetNs) / kMicrosecond);
        object.integer("pid", kPlacementPid).integer("tid", 1);
        object.object("args")
            .integer("dispatch_offset_lower_ns", 0)
            .real("dispatch_offset_upper_ns", m_joint.mostOffsetNs)
            .close();
        object.close();
    }

    void writeSample(PmRow row, bool isWindow, std::string& out) const
    {
        const Stream& stream = *row.stream;
        const Sample& sample = row.sample();
        const double startUs = inUs(sample.window.startNs);
        const double lengthUs = inUs(sample.window.length());
        ObjectWriter object(out);
        object.text("name", stream.metric);
        isWindow ? object.text("cat", "ACU PM window").text("ph", "X").real("ts", startUs).real("dur", lengthUs)
                 : object.text("cat", "ACU PM counter").text("ph", "C").real("ts", startUs + lengthUs);
        object.integer("pid", kCounterPid).integer("tid", m_tids.at(&stream));
        ObjectWriter args = object.object("args");
        args.real("value", sample.value);
        if (isWindow) {
            args.text("unit", stream.traits.unit).text("logical_metric_group", stream.traits.group);
            args.integer("acu_packet_index", stream.packet).text("scope", stream.traits.scope);
            args.text("validity", wordOf(sample.validity, kValidityWords));
            args.text("possible_ranges", m_joint.namesWith(Overlap::Possible, sample.window));
            args.text("guaranteed_ranges", m_joint.namesWith(Overlap::Guaranteed, sample.window));
            args.text("join_semantics", kJoined);
        }
        args.close();
        object.close();
    }

    const Joint& m_joint;
    std::vector<const Event*> m_ranges;
    std::vector<PmRow> m_rows;
    std::map<const Stream*, std::size_t> m_tids;
};

SideOutput perfettoOf(const Joint& joint)
{
    const JointEvents events(joint);
    const Json head{{"displayTimeUnit", "ns"},
                    {"ppuJointProfile",
                     {{"schemaVersion", 4},
                      {"evidenceId", joint.id},
                      {"evidenceGrade", wordOf(joint.grade, kGradeWords)},
                      {"kernelSha256", joint.kernelSha256},
                      {"timerSource", "globaltimer"},
                      {"timerUnit", "ns"},
                      {"validationStatus", joint.status()}}},
                    {"traceEvents", Json::array()}};
    return {"perfetto", ".perfetto.json", events.count(), fileText(head), "traceEvents", events};
}

Json pmJson(const Counters& counters)
{
    std::vector<std::pair<std::string, Json>> metrics;
    std::vector<std::pair<std::string, Json>> validities;
    std::map<std::string, std::vector<std::string>> members;
    std::size_t usableCount = 0;
    std::size_t count = 0;
    Nanoseconds endNs = 0;
    for (const Stream* stream : counters.sorted()) {
        const Usable& usable = stream->usable;
        if (usable.count > 0) {
            metrics.emplace_back(stream->key(), Json{{"samples", usable.count},
                                                     {"time_weighted_mean", usable.mean},
                                                     {"min", usable.least},
                                                     {"max", usable.greatest}});
        }
        validities.emplace_back(stream->key(), validityCounts({stream, 1}));
        members[std::to_string(stream->packet)].push_back(stream->metric);
        usableCount += usable.count;
        count += stream->samples.size();
        endNs = std::max(endNs, usable.endNs);
    }
    return {{"metrics", objectOf(std::move(metrics))}, {"validity_counts", objectOf(std::move(validities))},
            {"interpretable_row_count", usableCount},  {"excluded_row_count", count - usableCount},
            {"packet_metric_membership", members},     {"coverage_end_ns", endNs},
            {"window_continuity_validated", true}};
}

Json timelineJson(const Joint& joint)
{
    const Receipt& capture = *joint.capture;
    const Field manifest = capture.manifest.root();
    Json names = Json::array();
    for (const Event* range : detailRangesOf(joint)) {
        names.push_back(capture.timeline.siteOf(*range).name);
    }
    return {{"timer", {{"source", "globaltimer"}, {"unit", "ns"}, {"contract_validation", "accepted"}}},
            {"capture_mode", "fine"},
            {"sampling_rationale", manifest["sampling_rationale"].json()},
            {"owner_count", capture.timeline.owners.size()},
            {"coverage", capture.displayedCoverage()},
            {"coverage_range_count", joint.coverageNs.size()},
            {"one_wave_capacity", valueOrNull(joint.waveCapacity)},
            {"normalized_coverage_duration_distribution_valid", joint.hasSurvival},
            {"detail_ranges", std::move(names)},
            {"analysis_owner", joint.analysis.owner},
            {"analysis_block", joint.owner().block},
            {"analysis_thread", joint.owner().thread},
            {"analysis_tile", valueOrNull(manifest["analysis"]["tile"])},
            {"analysis_k_stage", valueOrNull(manifest["analysis"]["k_stage"])},
            {"analysis_window_site_id", manifest["analysis"]["window_site_id"].json()},
            {"analysis_owner_origin_offset_bounds_ns", {0, joint.mostOffsetNs}}};
}

} // namespace

Json Joint::body(const fs::path& folder) const
{
    Json inputs{{"timeline", capture->outputs.at("perfetto").json(folder)},
                {"timeline_receipt", capture->file.json(folder)},
                {"pm_samples", acu->outputs.at("pm_csv").json(folder)},
                {"acu_raw", acu->rawCsv.json(folder)},
                {"acu_metadata", acu->file.json(folder)}};
    if (probeCost) {
        inputs["a_b_perturbation"] = probeCost->file.json(folder);
    }
    if (density) {
        inputs["b_c_density_sensitivity"] = density->file.json(folder);
    }
    Json validation = validationJson();
    validation["duration"] = {
        {"timeline_ns", capture->durationNs}, {"acu_ns", acu->launch.durationNs}, {"relative_delta", durationDelta}};
    validation["identity"] = capture->identity.json(std::to_array<std::string_view>({"kernel_name", "grid", "block"}));
    Json launch = acu->launch.json();
    launch["pm_interval_source"] = acu->launch.pmIntervalNs ? "acu_raw_pmsampler_column" : "exact_pm_sample_windows";
    if (!acu->launch.pmIntervalNs) {
        launch["pm_interval_ns"] = acu->intervalsNs.back();
    }
    return {{"schema", schemaOf(kKind).name},
            {"evidence_grade", wordOf(grade, kGradeWords)},
            {"kernel_sha256", kernelSha256},
            {"inputs", inputs},
            {"outputs", outputsJson(folder)},
            {"validation", validation},
            {"acu_launch", launch},
            {"pm", pmJson(acu->counters)},
            {"timeline", timelineJson(*this)},
            {"probe_effect",
             {{"a_b_end_to_end_perturbation", probeCost ? probeCost->summaryJson() : Json()},
              {"b_c_density_sensitivity", density ? density->summaryJson() : Json()}}},
            {"interpretation_limits",
             {"A counter is of the whole device. Overlap never gives it to an owner or a range."}}};
}

void Joint::completePayload(Json& payload) const
{
    payload.update({{"timeline_evidence_id", capture->id},
                    {"acu_evidence_id", acu->id},
                    {"identity", identity.json(kIdentityKeys)}});
}

std::vector<SideOutput> Joint::sideOutputs() const
{
    return {samplesOf(*this), perfettoOf(*this)};
}

} // namespace assay::ppu
