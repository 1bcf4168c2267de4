// The report of a critical path.
#include "analysis/core/text.h"
#include "analysis/ppu/critical_path/closure.h"
#include "analysis/ppu/evidence/distribution.h"
#include "analysis/ppu/evidence/json_text.h"
#include "analysis/ppu/evidence/schemas.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <set>

namespace assay::ppu {

namespace fs = std::filesystem;

namespace {

/// More could not be stored in a document of 64 MiB.
constexpr std::size_t kMostInstances = 150'000;

Json durationsOver(std::span<const Instance> instances, const auto& valueOf)
{
    return durationsJson(statsOver(instances, valueOf));
}

Json ownerJson(const Receipt& capture, std::uint32_t id)
{
    const Owner& owner = capture.timeline.owners[id];
    return {{"owner", id}, {"owner_label", owner.label}, {"block", owner.block}, {"thread", owner.thread}};
}

Json captureJson(const CriticalPath& path, std::size_t index)
{
    const Receipt& capture = *path.captures[index];
    const OwnerSpread& spread = path.spreads[index];
    Json owners = Json::array();
    std::set<std::uint64_t> blocks;
    for (std::uint32_t id = 0; id < capture.timeline.owners.size(); ++id) {
        const std::span<const Instance> own = path.instancesOf(index, id);
        Json& owner = owners.emplace_back(ownerJson(capture, id));
        owner["parent_duration"] = durationsOver(own, &Instance::parentNs);
        if (!path.plan.components.empty()) {
            owner["uncovered_gap"] = durationsOver(own, &Instance::uncoveredNs);
            owner["component_union_fraction_median"] = statsOver(own, &Instance::unionFraction).median;
        }
        blocks.insert(capture.timeline.owners[id].block);
    }
    Json slowest = ownerJson(capture, spread.slowest);
    slowest["median_ns"] = spread.mediansNs[spread.slowest];
    return {{"capture_evidence_id", capture.id},
            {"launch_id", capture.launch.id},
            {"owner_count", capture.timeline.owners.size()},
            {"unique_blocks", blocks.size()},
            {"owners", std::move(owners)},
            {"slowest_owner_by_parent_median", slowest},
            {"owner_median_spread_ns", spread.spreadNs},
            {"owner_median_relative_spread", spread.relativeSpread},
            {"observed_parent_duration", durationsOver(path.instancesOf(index), &Instance::parentNs)}};
}

Json instanceJson(const CriticalPath& path, const Instance& instance)
{
    const Receipt& capture = *path.captures[instance.capture];
    const bool hasComponents = !path.plan.components.empty();
    Json durations = Json::object();
    Json counts = Json::object();
    for (const ComponentTime& time : instance.components) {
        durations[path.plan.components[time.component].name] = time.totalNs;
        counts[path.plan.components[time.component].name] = time.count;
    }
    Json json{{"capture_evidence_id", capture.id}, {"launch_id", capture.launch.id}};
    json.update(ownerJson(capture, instance.owner));
    json.update({{"occurrence", instance.occurrence},
                 {"parent_duration_ns", instance.parentNs},
                 {"component_duration_ns", std::move(durations)},
                 {"component_occurrences", std::move(counts)},
                 {"component_sum_ns", instance.sumNs},
                 {"component_union_ns", instance.unionNs},
                 {"component_overlap_ns", instance.overlapNs()},
                 {"uncovered_gap_ns", hasComponents ? Json(instance.uncoveredNs()) : Json()},
                 {"component_union_fraction", hasComponents ? Json(instance.unionFraction()) : Json()}});
    return json;
}

Json componentsJson(const CriticalPath& path)
{
    std::vector<std::pair<std::string, Json>> components;
    for (const Stats& durations : path.componentStatistics()) {
        const PlannedSite& site = path.plan.components[components.size()];
        components.emplace_back(site.name, Json{{"site_id", numberOf(site.id)},
                                                {"parents_with_component", durations.count},
                                                {"parent_count", path.instances.size()},
                                                {"duration", durationsJson(durations)}});
    }
    return objectOf(std::move(components));
}

void addWhatThePlanAsks(const CriticalPath& path, Json& json)
{
    const std::span<const Instance> all = path.instances;
    if (!path.plan.components.empty()) {
        json["closure"] = {{"component_union", durationsOver(all, &Instance::unionNs)},
                           {"component_overlap", durationsOver(all, &Instance::overlapNs)},
                           {"uncovered_gap", durationsOver(all, &Instance::uncoveredNs)},
                           {"component_union_fraction_median", statsOver(all, &Instance::unionFraction).median}};
    }
    if (const std::optional<CleanReference>& clean = path.plan.clean) {
        const Stats& stats = clean->durations;
        const double medianNs = statsOver(all, &Instance::parentNs).median;
        json["clean_reference"] = {{"count", stats.count},
                                   {"min_ns", stats.least},
                                   {"median_ns", stats.median},
                                   {"mean_ns", stats.mean},
                                   {"max_ns", stats.greatest},
                                   {"source", clean->source},
                                   {"instrumented_parent_median_ns", medianNs},
                                   {"relative_delta", (medianNs / stats.median) - 1}};
    }
    if (path.plan.materialSpread) {
        const Stats spreads = statsOver(path.spreads, &OwnerSpread::relativeSpread);
        json["topology_stability"] = {
            {"agent_declared_material_relative_spread", *path.plan.materialSpread},
            {"capture_relative_spread",
             {{"count", spreads.count}, {"min", spreads.least}, {"median", spreads.median}, {"max", spreads.greatest}}},
            {"material_spread_observed", valueOrNull(path.hasMaterialSpread())}};
    }
}

std::multiset<std::string> captureIdsOf(const CriticalPath& path)
{
    std::multiset<std::string> ids;
    for (const ReceiptPtr& capture : path.captures) {
        ids.insert(capture->id);
    }
    return ids;
}

} // namespace

Json CriticalPath::body(const fs::path& folder) const
{
    if (instances.size() > kMostInstances) {
        reject("too_large", planFile.path,
               fmt::format("The parent has {} instances, and a report holds at most {}. Choose a longer parent, or "
                           "fewer captures.",
                           formatCount(instances.size()), formatCount(kMostInstances)));
    }
    Json inputs = Json::array();
    Json reports = Json::array();
    std::set<std::uint64_t> launches;
    for (const ReceiptPtr& capture : captures) {
        inputs.push_back(
            {{"canonical", capture->outputs.at("canonical").json(folder)}, {"receipt", capture->file.json(folder)}});
        reports.push_back(captureJson(*this, reports.size()));
        launches.insert(capture->launch.id);
    }
    Json listed = Json::array();
    for (const Instance& instance : instances) {
        listed.push_back(instanceJson(*this, instance));
    }
    Json json{{"schema", schemaOf(kKind).name},
              {"validation", "accepted"},
              {"evidence_grade", wordOf(grade, kGradeWords)},
              {"kernel_sha256", kernelSha256},
              {"inputs", {{"plan", planFile.json(folder)}, {"captures", inputs}}},
              {"plan",
               {{"source", "inputs.plan"},
                {"parent", plan.parent.json()},
                {"components", plan.componentsJson()},
                {"owner_topology", plan.topology()}}},
              {"identity", identity.json(kLaunchKeys)},
              {"capture_count", captures.size()},
              {"launch_ids", launches},
              {"capture_evidence_ids", captureIdsOf(*this)},
              {"parent_duration", durationsOver(instances, &Instance::parentNs)},
              {"components", componentsJson(*this)},
              {"slowest_owner_stable", valueOrNull(isSlowestOwnerStable())},
              {"interpretation_limits", {"Time that no component covers is given no cause."}}};
    addWhatThePlanAsks(*this, json);
    json["captures"] = std::move(reports);
    json["instances"] = std::move(listed);
    return json;
}

void CriticalPath::completePayload(Json& payload) const
{
    payload["capture_evidence_ids"] = captureIdsOf(*this);
}

} // namespace assay::ppu
