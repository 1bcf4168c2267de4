#include "analysis/core/text.h"
#include "analysis/spill/kernels/names.h"
#include "analysis/spill/present/kernel_sheets.h"

#include <fmt/format.h>

namespace assay::spill {

namespace {

DetailSection sectionOf(std::string title, std::initializer_list<std::pair<std::string_view, Value>> values)
{
    DetailSection section{std::move(title)};
    for (const auto& [label, value] : values) {
        if (value) {
            section.details.push_back({std::string(label), textOf(value)});
        }
    }
    return section;
}

DetailSection occupancySection(const Evidence& evidence, const Measures& measures)
{
    DetailSection section = sectionOf(
        "Occupancy", {{evidence.metric(Key::OccTheory) ? "From ncu (%)" : "Modelled (%)", measures.occupancyPercent},
                      {"Registers", measures.regs},
                      {"Threads", measures.threads},
                      {"Shared bytes", measures.smem}});
    if (const Result<Architecture> architecture = findArchitecture(evidence.arch); architecture && measures.needs) {
        section.details.push_back({"Model", explainOccupancy(*architecture, *measures.needs)});
    }
    return section;
}

DetailSection profileSection(const Profile& profile)
{
    DetailSection section{profile.launchCount == 1 ? "Nsight Compute"
                                                   : fmt::format("Nsight Compute, medians of {} launches",
                                                                 formatCount(profile.launchCount))};
    for (const Key key : every<Key>()) {
        const std::string model(profile.models.areBoth() ? "both" : wordOf(profile.models.only()));
        if (profile.has(key) || profile.isMentioned[key]) {
            section.details.push_back(
                {std::string(wordOf(key)), key == Key::Model ? model : textOf(profile.medians[key])});
        }
    }
    return section;
}

} // namespace

std::string describe(const LocalAccesses& accesses)
{
    std::vector<std::string> parts;
    for (const auto& [noun, count, bytes] : {std::tuple("local load", accesses.loads, accesses.loadBytes),
                                             {"local store", accesses.stores, accesses.storeBytes}}) {
        if (count > 0) {
            parts.push_back(fmt::format("{} ({} B)", countOf(static_cast<std::uint64_t>(count), noun), textOf(bytes)));
        }
    }
    return parts.empty() ? "no local loads or stores" : fmt::to_string(fmt::join(parts, ", "));
}

std::vector<DetailSection> sectionsOf(const Evidence& evidence, const Measures& measures)
{
    const LocalUse& local = measures.local;
    std::vector<DetailSection> sections{
        {"Local memory",
         {{"Class", fmt::format("{}, with {} confidence", wordOf(local.kind), wordOf(local.confidence))},
          {"Why", local.reason}}},
        occupancySection(evidence, measures)};
    if (const std::optional<LoggedFunction>& logged = evidence.logged) {
        sections.push_back(sectionOf("ptxas, in bytes", {{"Spill stores", logged->spillStores},
                                                         {"Spill loads", logged->spillLoads},
                                                         {"Frame", logged->frame},
                                                         {"Stack", logged->stack}}));
    }
    if (evidence.dumped) {
        sections.push_back(sectionOf("Resource dump",
                                     {{"Registers", evidence.dumped->regs}, {"Stack bytes", evidence.dumped->stack}}));
    }
    if (evidence.sass) {
        sections.push_back({"SASS", {{"In the code", describe(evidence.sass->local)}}});
    }
    if (evidence.profile) {
        sections.push_back(profileSection(*evidence.profile));
    }
    std::erase_if(sections, [](const DetailSection& section) { return section.details.empty(); });
    return sections;
}

Details detailsOf(const Kernel& kernel)
{
    Details details{.title = shortName(kernel.name),
                    .subtitle = fmt::format("{}{}{}", kernel.isDeviceFunction ? "Device function" : "Kernel",
                                            kernel.evidence.arch.empty() ? "" : " for ", kernel.evidence.arch),
                    .sections = sectionsOf(kernel.evidence, kernel.measures)};
    if (kernel.name != details.title) {
        details.sections.push_back({.title = "Name", .details = {{"In full", kernel.name}}});
    }
    return details;
}

} // namespace assay::spill
