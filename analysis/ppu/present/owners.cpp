// Durations by site and by owner, and critical paths: all of it owner-local.
#include "analysis/ppu/present/owners.h"

#include "analysis/ppu/evidence/distribution.h"
#include "analysis/ppu/present/parts.h"
#include "analysis/ppu/timeline/statistics.h"

#include <fmt/format.h>

namespace assay::ppu {

namespace {

constexpr std::size_t kMostBars = 12;

void addDurations(TableBuilder<DurationGroup>& table)
{
    table.add({"count", "Ranges", Unit::Count},
              [](const DurationGroup& row) { return countCell(row.durations.count); });
    for (const auto& [name, label, value] : {std::tuple("median_ns", "Median (ns)", &Stats::median),
                                             {"mean_ns", "Mean (ns)", &Stats::mean},
                                             {"min_ns", "Min (ns)", &Stats::least},
                                             {"max_ns", "Max (ns)", &Stats::greatest}}) {
        const bool isWhole = value == &Stats::least || value == &Stats::greatest;
        table.add({.name = name,
                   .label = label,
                   .unit = isWhole ? Unit::Count : Unit::Number,
                   .isCost = value == &Stats::median,
                   .isDetail = value == &Stats::mean},
                  [isWhole, member = value](const DurationGroup& row) {
                      return isWhole ? Cell(std::llround(row.durations.*member)) : Cell(row.durations.*member);
                  });
    }
    table.leadTo([](const DurationGroup& row) { return idAt<SliceId>(row.longest); });
}

double medianOf(const DurationGroup& group)
{
    return group.durations.median;
}

Table instanceTable(const std::shared_ptr<const CriticalPath>& path)
{
    TableBuilder<Instance> table({path, &path->instances});
    table.add({"launch_id", "Launch"},
              [path](const Instance& row) { return std::to_string(path->captures[row.capture]->launch.id); });
    table.add({"owner_label", "Owner", Unit::Text, true},
              [path](const Instance& row) { return path->captures[row.capture]->timeline.owners[row.owner].label; });
    table.add({"occurrence", "No.", Unit::Count}, [](const Instance& row) { return countCell(row.occurrence); });
    table.add({"parent_duration_ns", "Parent (ns)", Unit::Count, false, true}, &Instance::parentNs);
    if (!path->plan.components.empty()) {
        table.add({"component_union_ns", "Union (ns)", Unit::Count}, &Instance::unionNs);
        table.add({"component_overlap_ns", "Overlap (ns)", Unit::Count}, &Instance::overlapNs);
        table.add({"uncovered_gap_ns", "Uncovered (ns)", Unit::Count}, &Instance::uncoveredNs);
        table.add({"covered_pct", "Covered", Unit::Percent},
                  [](const Instance& row) { return row.unionFraction() * 100; });
    }
    return table.finish();
}

/// Of the owners with the longest parents, the instance nearest to each one's median.
std::vector<const Instance*> typicalInstances(const CriticalPath& path)
{
    std::vector<const Instance*> typical;
    for (std::size_t capture = 0; capture < path.captures.size(); ++capture) {
        const std::vector<double>& mediansNs = path.spreads[capture].mediansNs;
        for (std::uint32_t owner = 0; owner < mediansNs.size(); ++owner) {
            const auto distance = [&](const Instance& each) {
                return std::abs(static_cast<double>(each.parentNs) - mediansNs[owner]);
            };
            typical.push_back(&*std::ranges::min_element(path.instancesOf(capture, owner), {}, distance));
        }
    }
    std::ranges::stable_sort(typical, std::greater(), &Instance::parentNs);
    typical.resize(std::min(typical.size(), kMostBars));
    return typical;
}

Figure closureChart(const CriticalPath& path)
{
    const bool hasComponents = !path.plan.components.empty();
    Figure chart{.title = fmt::format("A typical {} of the slowest owners (owner-local)", path.plan.parent.name),
                 .categoryAxis = "Owner",
                 .valueAxis = "Duration (ns)",
                 .valueUnit = Unit::Count,
                 .series = {{hasComponents ? "Union of components" : "Parent", Series::Compute}}};
    if (hasComponents) {
        chart.series.push_back({"Uncovered", Series::Other});
    }
    for (const Instance* instance : typicalInstances(path)) {
        const Receipt& capture = *path.captures[instance->capture];
        chart.categories.push_back(
            fmt::format("{}, launch {}", capture.timeline.owners[instance->owner].label, capture.launch.id));
        chart.series.front().values.push_back(
            static_cast<double>(hasComponents ? instance->unionNs : instance->parentNs));
        if (hasComponents) {
            chart.series.back().values.push_back(static_cast<double>(instance->uncoveredNs()));
        }
    }
    return chart;
}

Claim closureClaim(const CriticalPath& path)
{
    Claim claim{"Closure"};
    const std::vector<Stats> components = path.componentStatistics();
    for (std::size_t at = 0; at < std::min(components.size(), kMostStatements); ++at) {
        claim.statements.push_back(
            {Reach::OwnerLocal,
             fmt::format("{} takes a median of {} in the {} of {} that hold it.", path.plan.components[at].name,
                         durationText(components[at].median), formatCount(components[at].count),
                         countOf(path.instances.size(), "instance"))});
    }
    claim.statements.push_back(
        {Reach::OwnerLocal, components.empty()
                                ? "The plan names no components, so the closure is unknown."
                                : "Components that overlap count once. What stays uncovered is given no cause."});
    if (const std::optional<CleanReference>& clean = path.plan.clean) {
        claim.statements.push_back(
            {Reach::OwnerLocal,
             fmt::format(
                 "With probes the parent's median is {} against {} without ({}).",
                 changeText((statsOver(path.instances, &Instance::parentNs).median / clean->durations.median) - 1),
                 durationText(clean->durations.median), clean->source)});
    }
    return claim;
}

Claim spreadClaim(const CriticalPath& path)
{
    Claim claim{"Spread across owners and captures"};
    for (std::size_t capture = 0; capture < std::min(path.captures.size(), kMostStatements); ++capture) {
        const OwnerSpread& spread = path.spreads[capture];
        claim.statements.push_back(
            {Reach::OwnerLocal,
             fmt::format("In launch {}, the owners' medians lie {} apart ({}), and {} is the slowest.",
                         path.captures[capture]->launch.id, durationText(spread.spreadNs),
                         formatPercent(spread.relativeSpread * 100), path.slowestOwnerOf(capture).label)});
    }
    const std::optional<bool> isStable = path.isSlowestOwnerStable();
    claim.statements.push_back(
        {Reach::OwnerLocal,
         isStable ? fmt::format("The slowest owner is {}the same in every capture.", *isStable ? "" : "not ")
                  : "One capture cannot tell whether the slowest owner stays the same."});
    if (const std::optional<bool> isMaterial = path.hasMaterialSpread()) {
        claim.statements.push_back(
            {Reach::OwnerLocal,
             fmt::format("{} capture spreads by more than the plan's {}.", *isMaterial ? "At least one" : "No",
                         formatPercent(path.plan.materialSpread.value_or(0) * 100))});
    }
    return claim;
}

} // namespace

Table siteTable(const TimelinePtr& timeline)
{
    TableBuilder table(durationsBySite(*timeline));
    table.add({"name", "Site", Unit::Text, true},
              [timeline](const DurationGroup& row) { return timeline->sites[row.key].name; });
    table.add({"async_domain", "Domain"},
              [timeline](const DurationGroup& row) { return timeline->sites[row.key].asyncDomain; });
    table.add({"owner_count", "Owners", Unit::Count},
              [](const DurationGroup& row) { return countCell(row.ownerCount); });
    addDurations(table);
    return table.finish();
}

Table ownerTable(const TimelinePtr& timeline, SiteId site)
{
    TableBuilder table(durationsByOwner(*timeline, site));
    table.add({"owner_label", "Owner", Unit::Text, true},
              [timeline](const DurationGroup& row) { return timeline->owners[row.key].label; });
    table.add({"block", "Block", Unit::Count},
              [timeline](const DurationGroup& row) { return countCell(timeline->owners[row.key].block); });
    table.add({"thread", "Thread", Unit::Count},
              [timeline](const DurationGroup& row) { return countCell(timeline->owners[row.key].thread); });
    addDurations(table);
    return table.finish();
}

Figure siteHistogram(const Timeline& timeline, const Tracks& tracks, SiteId site)
{
    std::vector<SliceId> members;
    for (std::size_t index = 0; index < timeline.events.size(); ++index) {
        if (timeline.events[index].isRangeOn(site)) {
            members.push_back(idAt<SliceId>(index));
        }
    }
    Figure histogram = durationHistogram(*tracks.slices, members, Series::Compute);
    histogram.title = fmt::format("Durations of {}", timeline.findSite(site)->name);
    histogram.valueAxis = "Ranges";
    for (FigureSeries& series : histogram.series) {
        series.name = histogram.valueAxis;
    }
    return histogram;
}

Figure ownerChart(const Timeline& timeline, SiteId site)
{
    std::vector<DurationGroup> owners = durationsByOwner(timeline, site);
    std::ranges::stable_sort(owners, std::greater(), medianOf);
    Figure chart{.kind = Figure::Kind::Forest,
                 .title = owners.size() > kMostBars
                              ? fmt::format("The slowest {} of {} owners", kMostBars, formatCount(owners.size()))
                              : "Owners by duration",
                 .categoryAxis = "Owner",
                 .x = {.title = "Median, and min to max (ns)", .from = 0},
                 .curves = {{timeline.findSite(site)->name, Series::Compute, Curve::Style::Points}}};
    for (const DurationGroup& owner : std::span(owners).first(std::min(owners.size(), kMostBars))) {
        const std::size_t row = chart.categories.size();
        chart.categories.push_back(timeline.owners[owner.key].label);
        chart.slices.push_back(idAt<SliceId>(owner.longest));
        chart.curves.front().points.push_back({.x = owner.durations.median,
                                               .y = static_cast<double>(row),
                                               .interval = std::pair(owner.durations.least, owner.durations.greatest),
                                               .id = row,
                                               .label = chart.categories.back()});
    }
    return chart;
}

Presentation presentTimeline(const TimelinePtr& timeline, const std::filesystem::path& file)
{
    std::vector<DurationGroup> sites = durationsBySite(*timeline);
    std::ranges::stable_sort(sites, std::greater(), medianOf);
    Presentation shown{
        {fmt::format("{} of {} recorded {}", countOf(timeline->owners.size(), "owner"), timeline->kernelName,
                     countOf(timeline->events.size(), "event")),
         "Every figure is owner-local, and includes the cost of the probes. Only durations compare between owners."}};
    Claim& claim = shown.claims.emplace_back(Claim{"Ranges"});
    Figure chart{.title = "Median duration by site (owner-local)",
                 .categoryAxis = "Site",
                 .valueAxis = "Median (ns)",
                 .valueUnit = Unit::Number,
                 .series = {{"Median", Series::Compute}}};
    for (const DurationGroup& site : std::span(sites).first(std::min(sites.size(), kMostStatements))) {
        const Stats& stats = site.durations;
        chart.categories.push_back(timeline->sites[site.key].name);
        chart.series.front().values.push_back(stats.median);
        claim.statements.push_back(
            {Reach::OwnerLocal,
             fmt::format("{} takes a median of {} ({} to {}) over {} of {}.", chart.categories.back(),
                         durationText(stats.median), durationText(stats.least), durationText(stats.greatest),
                         countOf(stats.count, "range"), countOf(site.ownerCount, "owner"))});
    }
    if (sites.empty()) {
        claim.statements.push_back({Reach::OwnerLocal, "No range was recorded."});
        return shown;
    }
    shown.charts.push_back(std::move(chart));
    const Table table = siteTable(timeline);
    shown.exhibits.push_back({"Sites", Reach::OwnerLocal, table, [file, sliceOf = table.slice](std::size_t row) {
                                  return Origin{file, indexOf(sliceOf(row))};
                              }});
    return shown;
}

Presentation presentCriticalPath(const std::shared_ptr<const CriticalPath>& path)
{
    const auto median = [&](const auto& valueOf) { return statsOver(path->instances, valueOf).median; };
    const std::string& parent = path->plan.parent.name;
    const std::string parentTime = durationText(median(&Instance::parentNs));
    Presentation shown{{fmt::format("{} takes a median of {}", parent, parentTime),
                        "Every figure is owner-local, and includes the cost of the probes."},
                       {{"Parent", parentTime, "median of " + countOf(path->instances.size(), "instance")}},
                       {closureClaim(*path), spreadClaim(*path)},
                       {closureChart(*path)}};
    if (!path->plan.components.empty()) {
        shown.verdict.headline +=
            fmt::format(", and its components cover {}", formatPercent(median(&Instance::unionFraction) * 100));
        shown.figures.insert(shown.figures.end(),
                             {{"Union", durationText(median(&Instance::unionNs)), "median, overlaps counted once"},
                              {"Overlap", durationText(median(&Instance::overlapNs)), "median of sum less union"},
                              {"Uncovered", durationText(median(&Instance::uncoveredNs)), "median, with no cause"}});
    }
    shown.figures.push_back({"Owner spread",
                             formatPercent(statsOver(path->spreads, &OwnerSpread::relativeSpread).greatest * 100),
                             "widest of " + countOf(path->captures.size(), "capture")});
    shown.exhibits.push_back({"Instances", Reach::OwnerLocal, instanceTable(path), [path](std::size_t row) {
                                  return Origin{path->captures[path->instances[row].capture]->file.path,
                                                path->instances[row].event};
                              }});
    return shown;
}

} // namespace assay::ppu
