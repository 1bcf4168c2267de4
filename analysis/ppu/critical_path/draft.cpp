#include "analysis/ppu/critical_path/draft.h"

#include "analysis/core/io/files.h"
#include "analysis/core/io/sha256.h"
#include "analysis/ppu/evidence/store.h"
#include "analysis/ppu/timeline/statistics.h"

namespace assay::ppu {

namespace fs = std::filesystem;

namespace {

std::vector<PlannedSite> sitesWhere(const Timeline& timeline, const std::function<bool(const DurationGroup&)>& fits)
{
    std::vector<PlannedSite> sites;
    for (const DurationGroup& group : durationsBySite(timeline)) {
        if (fits(group)) {
            sites.push_back({timeline.sites[group.key].id, timeline.sites[group.key].name});
        }
    }
    return sites;
}

} // namespace

std::vector<PlannedSite> possibleParents(const Timeline& timeline)
{
    return sitesWhere(timeline, [&](const DurationGroup& group) { return group.ownerCount == timeline.owners.size(); });
}

std::vector<PlannedSite> possibleComponents(const Timeline& timeline, SiteId parent)
{
    return sitesWhere(timeline, [&](const DurationGroup& group) { return timeline.sites[group.key].id != parent; });
}

Result<fs::path> savePlanAndReport(const Plan& plan, const std::vector<ReceiptPtr>& captures, const fs::path& prefix,
                                   const Progress& progress)
{
    return orRejection([&] {
        const std::string text = plan.text();
        const Descriptor planFile{requireNew(fs::path(prefix) += ".plan.json"), sha256Of(text), text.size()};
        const fs::path report = requireNew(fs::path(prefix) += ".report.json");
        store(*closeOver(plan, planFile, captures), report, progress);
        orReject(saveFile(planFile.path, text));
        return report;
    });
}

} // namespace assay::ppu
