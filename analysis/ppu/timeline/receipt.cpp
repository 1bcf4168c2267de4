// The four documents of a decoded capture. Their keys are in the order of upstream's.
#include "analysis/ppu/evidence/distribution.h"
#include "analysis/ppu/evidence/json_text.h"
#include "analysis/ppu/evidence/schemas.h"
#include "analysis/ppu/timeline/event_text.h"
#include "analysis/ppu/timeline/statistics.h"

#include <nlohmann/json.hpp>

namespace assay::ppu {

namespace fs = std::filesystem;

namespace {

constexpr auto kCaptureKeys = std::to_array<std::string_view>(
    {"kernel_name", "workload_identity", "device_identity", "runtime_identity", "launch_id", "grid", "block",
     "kernel_specialization", "cache_policy", "clock_configuration"});

Json siteIdOrNull(std::optional<SiteId> site)
{
    return site ? Json(numberOf(*site)) : Json();
}

Json siteNameOrNull(const Timeline& timeline, std::optional<SiteId> site)
{
    return site ? Json(timeline.findSite(*site)->name) : Json();
}

Json coverageJson(const BlockCoverage& coverage, const fs::path& folder)
{
    Json launch;
    if (coverage.launch) {
        launch = {{"cu_count", coverage.launch->cuCount},
                  {"occupancy_blocks_per_cu", coverage.launch->blocksPerCu},
                  {"evidence_artifact", coverage.launch->evidence.json(folder)}};
    }
    return {{"all_blocks", coverage.hasAllBlocks},
            {"range_site_id", siteIdOrNull(coverage.site)},
            {"instrumented_launch", launch}};
}

Json provenanceJson(const Receipt& receipt, const fs::path& folder)
{
    const Provenance& files = receipt.provenance;
    Json json{{"evidence_grade", wordOf(receipt.grade, kGradeWords)}};
    json.update(receipt.identity.json(Keys(kCaptureKeys).last(3)));
    json.update({{"instrumented_sources", jsonOf(files.sources, folder)},
                 {"compiled_binaries", jsonOf(files.binaries, folder)},
                 {"workload_inputs", jsonOf(files.workloads, folder)},
                 {"authoritative_kernel", files.kernel.json(folder)}});
    Json missing = Json::array();
    for (const char* key : {"compiled_binaries", "workload_inputs"}) {
        if (json[key].empty()) {
            missing.push_back(key);
        }
    }
    json["missing_decision_bindings"] = missing;
    return json;
}

const Json& ownersJson(const Receipt& receipt)
{
    return receipt.manifest.root()["owner_layout"]["owners"].json();
}

Json canonicalHead(const Receipt& receipt)
{
    Json sites = receipt.dictionary.root()["sites"].json();
    for (Json& site : sites) {
        site.emplace("role", "observation");
    }
    std::ranges::sort(sites.get_ref<Json::array_t&>(),
                      [](const Json& a, const Json& b) { return a["site_id"] < b["site_id"]; });
    return {{"schema", kCanonicalSchema},
            {"kernel_sha256", receipt.kernelSha256},
            {"clock_scope", "owner_local"},
            {"timer", {{"source", "globaltimer"}, {"unit", "ns"}}},
            {"capture_mode", receipt.identity["capture_mode"]},
            {"evidence", {{"id", receipt.id}, {"grade", wordOf(receipt.grade, kGradeWords)}}},
            {"identity", receipt.identity.json(kCaptureKeys)},
            {"validation", {{"capture", "accepted"}, {"timer_contract", "accepted"}, {"correctness", "accepted"}}},
            {"grid", receipt.identity["grid"]},
            {"block", receipt.identity["block"]},
            {"coverage", viewOf(coverageJson(receipt.coverage, {}))},
            {"owners", ownersJson(receipt)},
            {"sites", sites},
            {"events", Json::array()}};
}

Json displayOffsets(const Timeline& timeline)
{
    const std::uint64_t bandNs = displayBandNs(timeline);
    std::vector<std::pair<std::string, Json>> offsets;
    offsets.reserve(timeline.owners.size());
    for (std::size_t owner = 0; owner < timeline.owners.size(); ++owner) {
        offsets.emplace_back(std::to_string(owner), owner * bandNs);
    }
    return objectOf(std::move(offsets));
}

Json perfettoHead(const Receipt& receipt)
{
    const Field manifest = receipt.manifest.root();
    const Field analysis = manifest["analysis"];
    const Owner* analysed = receipt.analysis ? &receipt.timeline.owners[receipt.analysis->owner] : nullptr;
    const Identity& identity = receipt.identity;
    const std::string_view grade = wordOf(receipt.grade, kGradeWords);
    Json about{
        {"schemaVersion", 5},
        {"kernelName", identity["kernel_name"]},
        {"kernelDurationNs", manifest["kernel_duration_ns"].json()},
        {"grid", identity["grid"]},
        {"blockDims", identity["block"]},
        {"captureMode", identity["capture_mode"]},
        {"samplingRationale", manifest["sampling_rationale"].json()},
        {"owners", ownersJson(receipt)},
        {"ownerEventPid", kOwnerPid},
        {"analysisOwner", valueOrNull(analysis["owner"])},
        {"analysisBlock", analysed != nullptr ? Json(analysed->block) : Json()},
        {"analysisThread", analysed != nullptr ? Json(analysed->thread) : Json()},
        {"analysisWindowSiteId", valueOrNull(analysis["window_site_id"])},
        {"analysisSiteIds", valueOrNull(analysis["site_ids"])},
        {"analysisWindowEventName", siteNameOrNull(receipt.timeline, receipt.analysis.value_or(Analysis()).window)},
        {"tile", valueOrNull(analysis["tile"])},
        {"kStage", valueOrNull(analysis["k_stage"])},
        {"coverage", receipt.displayedCoverage()},
        {"clockScope", "owner_local"},
        {"ownerDisplayMode", "sequential_unaligned_bands"},
        {"ownerDisplayOffsetsNs", displayOffsets(receipt.timeline)},
        {"launchId", identity["launch_id"]},
        {"workloadIdentity", identity["workload_identity"]},
        {"deviceIdentity", identity["device_identity"]},
        {"runtimeIdentity", identity["runtime_identity"]},
        {"kernelSpecialization", identity["kernel_specialization"]},
        {"kernelSha256", receipt.kernelSha256},
        {"cachePolicy", identity["cache_policy"]},
        {"clockConfiguration", identity["clock_configuration"]},
        {"evidenceGrade", grade},
        {"evidenceBinding", {{"evidenceId", receipt.id}, {"evidenceGrade", grade}}},
        {"timerSource", "globaltimer"},
        {"timerUnit", "ns"},
        {"timerContractValidation", "accepted"},
        {"correctnessValidation", "accepted"},
        {"captureValidation", "accepted"}};
    return {{"displayTimeUnit", "ns"}, {"ppuTimeline", std::move(about)}, {"traceEvents", Json::array()}};
}

Json rangesJson(const Timeline& timeline)
{
    std::vector<std::pair<std::string, Json>> ranges;
    for (const DurationGroup& each : durationsBySite(timeline)) {
        ranges.emplace_back(timeline.sites[each.key].name, durationsJson(each.durations, Mean::Omitted));
    }
    std::ranges::sort(ranges, {}, &std::pair<std::string, Json>::first);
    return objectOf(std::move(ranges));
}

Json summaryOf(const Receipt& receipt)
{
    return {
        {"schema", "ppu-fixed-slot-summary/v5"},
        {"validation", "accepted"},
        {"kernel_sha256", receipt.kernelSha256},
        {"clock_scope", "owner_local"},
        {"capture_mode", receipt.identity["capture_mode"]},
        {"sampling_rationale", receipt.manifest.root()["sampling_rationale"].json()},
        {"owner_count", receipt.timeline.owners.size()},
        {"record_count", receipt.records.count},
        {"owners", ownersJson(receipt)},
        {"analysis", valueOrNull(receipt.manifest.root()["analysis"])},
        {"coverage", viewOf(coverageJson(receipt.coverage, {}))},
        {"evidence",
         {{"id", receipt.id},
          {"grade", wordOf(receipt.grade, kGradeWords)},
          {"provenance", viewOf(provenanceJson(receipt, {}))}}},
        {"identity", receipt.identity.json(kCaptureKeys)},
        {"timer", {{"validation", "accepted"}, {"source", "globaltimer"}, {"unit", "ns"}, {"conversion", "identity"}}},
        {"correctness",
         {{"validation", "accepted"},
          {"checks", receipt.correctness.root()["checks"].json()},
          {"artifact", receipt.correctness.file.view()}}},
        {"ranges", rangesJson(receipt.timeline)},
        {"interpretation_limits",
         {"Starts count from each owner's first record, so only durations compare between owners.",
          "A range includes the cost of its probes.", "Issuing asynchronous work does not complete it."}}};
}

} // namespace

Json Receipt::displayedCoverage() const
{
    return {{"allBlocks", coverage.hasAllBlocks},
            {"rangeSiteId", siteIdOrNull(coverage.site)},
            {"rangeEventName", siteNameOrNull(timeline, coverage.site)},
            {"instrumentedLaunch", viewOf(coverageJson(coverage, {}))["instrumented_launch"]}};
}

Json Receipt::body(const fs::path& folder) const
{
    Json inputs{{"raw", raw.json(folder)},
                {"manifest", manifest.file.json(folder)},
                {"event_dictionary", dictionary.file.json(folder)},
                {"correctness", correctness.file.json(folder)}};
    if (timerSanity) {
        inputs["timer_sanity"] = timerSanity->json(folder);
    }
    return {{"schema", schemaOf(kKind).name},
            {"validation", "accepted"},
            {"evidence_grade", wordOf(grade, kGradeWords)},
            {"kernel_sha256", kernelSha256},
            {"inputs", inputs},
            {"provenance", provenanceJson(*this, folder)},
            {"coverage", coverageJson(coverage, folder)},
            {"identity",
             {{"kernel_name", identity["kernel_name"]},
              {"workload", identity["workload_identity"]},
              {"device", identity["device_identity"]},
              {"runtime", identity["runtime_identity"]},
              {"launch_id", identity["launch_id"]},
              {"capture_mode", identity["capture_mode"]}}},
            {"outputs", outputsJson(folder)}};
}

void Receipt::completePayload(Json& payload) const
{
    payload["identity"].update({{"grid", identity["grid"]}, {"block", identity["block"]}});
}

std::vector<SideOutput> Receipt::sideOutputs() const
{
    std::vector<SideOutput> sides{canonicalEvents(*this), perfettoEvents(*this), {"summary", ".summary.json"}};
    sides[0].head = fileText(canonicalHead(*this));
    sides[1].head = fileText(perfettoHead(*this));
    sides[2].head = fileText(summaryOf(*this));
    return sides;
}

} // namespace assay::ppu
