#include "analysis/ppu/critical_path/plan.h"

#include "analysis/ppu/evidence/distribution.h"
#include "analysis/ppu/evidence/json_text.h"
#include "analysis/ppu/evidence/schemas.h"

#include <nlohmann/json.hpp>

#include <set>

namespace assay::ppu {

namespace {

PlannedSite plannedSiteIn(const Field& field)
{
    return {siteIdIn(field["site_id"]), field["name"].text()};
}

CleanReference cleanReferenceIn(Examiner& examiner, const Field& reference)
{
    constexpr std::string_view kRule = "CP-CLEAN";
    constexpr Keys kKeys = Keys(kLaunchKeys).first(kLaunchKeys.size() - 1);
    const Field artifact = reference["artifact"];
    const std::filesystem::path file = fileNamedBy(artifact["path"]);
    const Document clean =
        orReject(orRejection([&] { return examiner.readDocument(file, "ppu-clean-measurement/v1"); }), kRule);
    artifact.under(kRule)["sha256"].require(artifact["sha256"].text() == clean.file.sha256,
                                            "is not the file's hash, " + clean.file.sha256);

    const Field root = clean.tree.root(kRule);
    root["validation"].require(root["validation"].json() == "accepted", "must be \"accepted\"");
    const Identity identity(reference.under(kRule)["identity"], kKeys);
    const std::string difference = Identity(root["identity"], kKeys).differenceFrom(identity, kKeys);
    root["identity"].require(difference.empty(), "is not the plan's: " + difference);
    const Stats durations = statsOver(root["duration_ns_samples"].items(), &Field::positiveNumber);
    root["duration_ns_samples"].require(durations.count > 0, "must not be empty");
    return {reference["source"].text(), identity, clean.file, durations};
}

} // namespace

Json PlannedSite::json() const
{
    return {{"site_id", numberOf(id)}, {"name", name}};
}

Json Plan::componentsJson() const
{
    Json list = Json::array();
    std::ranges::transform(components, std::back_inserter(list), &PlannedSite::json);
    return list;
}

std::string Plan::text() const
{
    Json json{{"schema", kPlanSchema},
              {"parent", parent.json()},
              {"components", componentsJson()},
              {"owner_topology", topology()}};
    if (materialSpread) {
        json["stability"]["material_relative_spread"] = *materialSpread;
    }
    return fileText(json);
}

Plan planIn(Examiner& examiner, const Document& document)
{
    const Field root = document.root();
    Plan plan{plannedSiteIn(root["parent"])};
    std::set ids{plan.parent.id};
    std::set names{plan.parent.name};
    for (const Field& entry : root["components"].itemsIfAny()) {
        const PlannedSite& site = plan.components.emplace_back(plannedSiteIn(entry));
        entry.under("CP-PLAN").require(ids.insert(site.id).second && names.insert(site.name).second,
                                       "has the id or the name of the parent, or of an earlier component");
    }
    if (const Field topology = root["owner_topology"]) {
        plan.allowsOtherOwners = topology.oneOf(std::to_array<std::string_view>({"same", "declared_variation"})) == 1;
    }
    if (root["stability"]) {
        const Field spread = root["stability"]["material_relative_spread"];
        spread.require(spread.number() >= 0, "must be at least 0");
        plan.materialSpread = spread.number();
    }
    if (root["clean_reference"]) {
        plan.clean = cleanReferenceIn(examiner, root["clean_reference"]);
    }
    return plan;
}

} // namespace assay::ppu
