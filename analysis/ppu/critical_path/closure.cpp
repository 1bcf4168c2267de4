#include "analysis/ppu/critical_path/closure.h"

#include "analysis/core/text.h"
#include "analysis/ppu/evidence/distribution.h"
#include "analysis/ppu/evidence/schemas.h"

#include <fmt/format.h>

#include <set>
#include <unordered_map>

namespace assay::ppu {

namespace fs = std::filesystem;

namespace {

void requireSite(const PlannedSite& planned, const Receipt& capture, const Receipt& first)
{
    const Site* site = capture.timeline.findSite(planned.id);
    const auto meaningOf = [](const Site& of) {
        return std::tie(of.kind, of.role, of.boundarySemantics, of.asyncDomain, of.sourceAnchor);
    };
    if (site == nullptr || site->name != planned.name) {
        reject("CP-SITE", capture.dictionary.file.path,
               fmt::format("It has no site {} named \"{}\", as the plan has.", numberOf(planned.id),
                           printable(planned.name)));
    }
    if (meaningOf(*site) != meaningOf(*first.timeline.findSite(planned.id))) {
        reject("CP-SITE", capture.dictionary.file.path,
               fmt::format("The site \"{}\" has another kind, role or meaning in another capture.",
                           printable(planned.name)));
    }
}

void requireComparable(const Plan& plan, std::span<const ReceiptPtr> captures)
{
    const Receipt& first = *captures.front();
    std::set<std::uint64_t> launches;
    for (const ReceiptPtr& capture : captures) {
        const fs::path& file = capture->file.path;
        const std::string difference = capture->kernelSha256 != first.kernelSha256
                                           ? "\"kernel_sha256\" differs"
                                           : capture->identity.differenceFrom(first.identity, kLaunchKeys);
        if (!difference.empty()) {
            reject("CP-DRIFT", file, fmt::format("It was not captured as the others were: {}.", difference));
        }
        requireSite(plan.parent, *capture, first);
        for (const PlannedSite& component : plan.components) {
            requireSite(component, *capture, first);
        }
        if (!plan.allowsOtherOwners && capture->timeline.owners != first.timeline.owners) {
            reject(
                "CP-OWNERS", file,
                R"(Its owners are not those of the others. If that is meant, set "owner_topology" to "declared_variation".)");
        }
        if (!launches.insert(capture->launch.id).second) {
            reject("CP-LAUNCH", file, fmt::format("Another capture has the \"launch_id\" {} too.", capture->launch.id));
        }
    }
    if (plan.clean) {
        const std::string difference =
            plan.clean->identity.differenceFrom(first.identity, Keys(kLaunchKeys).first(kLaunchKeys.size() - 1));
        if (!difference.empty()) {
            reject("CP-CLEAN", plan.clean->file.path,
                   fmt::format("It was not measured as the captures were: {}.", difference));
        }
    }
}

/// Finds the instances of one capture, owner by owner.
class InstanceFinder {
public:
    InstanceFinder(CriticalPath& path, std::size_t capture)
        : m_path(path)
        , m_capture(capture)
        , m_timeline(path.captures[capture]->timeline)
    {
        for (const PlannedSite& component : path.plan.components) {
            m_components.emplace(component.id, m_components.size());
        }
    }

    void add(std::uint32_t owner)
    {
        const std::span<Instance> instances = addParents(owner);
        std::vector<Nanoseconds> coveredToNs(instances.size());
        for (const Event& event : m_timeline.eventsOf(owner)) {
            const auto component = m_components.find(event.site);
            if (event.kind != SiteKind::Range || component == m_components.end()) {
                continue;
            }
            const auto after = std::ranges::upper_bound(instances, event.time.startNs, {},
                                                        [this](const Instance& each) { return timeOf(each).startNs; });
            if (after == instances.begin() || event.time.endNs > timeOf(after[-1]).endNs) {
                fail("CP-OUTSIDE", event, "is not inside a parent range");
            }
            // Events come by start, so the union grows only at its end.
            Instance& instance = after[-1];
            Nanoseconds& reachedNs = coveredToNs[instance.occurrence];
            instance.unionNs += Interval{std::max(reachedNs, event.time.startNs), event.time.endNs}.length();
            reachedNs = std::max(reachedNs, event.time.endNs);
            count(instance, component->second, event.time.length());
        }
    }

private:
    [[nodiscard]] Interval timeOf(const Instance& instance) const { return m_timeline.events[instance.event].time; }
    [[nodiscard]] const fs::path& file() const { return m_path.captures[m_capture]->file.path; }

    [[noreturn]] void fail(std::string_view rule, const Event& event, std::string_view complaint) const
    {
        reject(rule, file(),
               fmt::format("Owner {}, record {}: \"{}\" {}.", event.owner, event.begin.sequence,
                           printable(m_timeline.siteOf(event).name), complaint));
    }

    std::span<Instance> addParents(std::uint32_t owner)
    {
        std::vector<Instance>& all = m_path.instances;
        const std::size_t first = all.size();
        for (const Event& event : m_timeline.eventsOf(owner)) {
            if (!event.isRangeOn(m_path.plan.parent.id)) {
                continue;
            }
            if (event.time.length() == 0 || (all.size() > first && event.time.startNs < timeOf(all.back()).endNs)) {
                fail("CP-PARENT", event, "is empty, or overlaps the one before");
            }
            all.push_back({m_capture, owner, all.size() - first,
                           static_cast<std::size_t>(&event - m_timeline.events.data()), event.time.length()});
        }
        if (all.size() == first) {
            reject("CP-PARENT", file(),
                   fmt::format("Owner {} has no range \"{}\".", owner, printable(m_path.plan.parent.name)));
        }
        return std::span(all).subspan(first);
    }

    static void count(Instance& instance, std::size_t component, Nanoseconds lengthNs)
    {
        auto entry = std::ranges::lower_bound(instance.components, component, {}, &ComponentTime::component);
        if (entry == instance.components.end() || entry->component != component) {
            entry = instance.components.insert(entry, {component});
        }
        ++entry->count;
        entry->totalNs = saturatingAdd(entry->totalNs, lengthNs);
        instance.sumNs = saturatingAdd(instance.sumNs, lengthNs);
    }

    CriticalPath& m_path;
    std::size_t m_capture;
    const Timeline& m_timeline;
    std::unordered_map<SiteId, std::size_t> m_components;
};

OwnerSpread spreadOf(std::vector<double> mediansNs)
{
    const Stats stats = statsOver(mediansNs, std::identity());
    const auto slowest = static_cast<std::uint32_t>(std::ranges::max_element(mediansNs) - mediansNs.begin());
    return {std::move(mediansNs), slowest, stats.greatest - stats.least, (stats.greatest - stats.least) / stats.median};
}

} // namespace

std::span<const Instance> CriticalPath::instancesOf(std::size_t capture) const
{
    return std::ranges::equal_range(instances, capture, {}, &Instance::capture);
}

std::span<const Instance> CriticalPath::instancesOf(std::size_t capture, std::uint32_t owner) const
{
    return std::ranges::equal_range(instancesOf(capture), owner, {}, &Instance::owner);
}

const Owner& CriticalPath::slowestOwnerOf(std::size_t capture) const
{
    return captures[capture]->timeline.owners[spreads[capture].slowest];
}

std::optional<bool> CriticalPath::isSlowestOwnerStable() const
{
    std::set<std::pair<std::uint64_t, std::uint64_t>> slowest;
    for (std::size_t capture = 0; capture < captures.size(); ++capture) {
        slowest.emplace(slowestOwnerOf(capture).block, slowestOwnerOf(capture).thread);
    }
    return captures.size() > 1 ? std::optional(slowest.size() == 1) : std::nullopt;
}

std::optional<bool> CriticalPath::hasMaterialSpread() const
{
    const double widest = statsOver(spreads, &OwnerSpread::relativeSpread).greatest;
    return plan.materialSpread ? std::optional(widest > *plan.materialSpread) : std::nullopt;
}

std::vector<Stats> CriticalPath::componentStatistics() const
{
    std::vector<std::vector<double>> durations(plan.components.size());
    for (const Instance& instance : instances) {
        for (const ComponentTime& time : instance.components) {
            durations[time.component].push_back(static_cast<double>(time.totalNs));
        }
    }
    std::vector<Stats> all;
    std::ranges::transform(durations, std::back_inserter(all), statsOf);
    return all;
}

std::shared_ptr<CriticalPath> closeOver(Plan plan, const Descriptor& planFile, std::vector<ReceiptPtr> captures)
{
    if (captures.empty()) {
        reject("EV-FIELD", planFile.path, "A critical path needs at least one capture.");
    }
    std::ranges::sort(captures, {}, [](const ReceiptPtr& capture) { return capture->file.sha256; });
    requireComparable(plan, captures);
    auto path = std::make_shared<CriticalPath>();
    path->bind(path->planFile = planFile);
    if (plan.clean) {
        path->bind(plan.clean->file);
    }
    path->plan = std::move(plan);
    path->kernelSha256 = captures.front()->kernelSha256;
    path->identity = captures.front()->identity;
    path->captures = std::move(captures);
    for (const ReceiptPtr& receipt : path->captures) {
        const std::size_t capture = path->spreads.size();
        InstanceFinder finder(*path, capture);
        std::vector<double> mediansNs;
        for (std::uint32_t owner = 0; owner < receipt->timeline.owners.size(); ++owner) {
            finder.add(owner);
            mediansNs.push_back(statsOver(path->instancesOf(capture, owner), &Instance::parentNs).median);
        }
        path->spreads.push_back(spreadOf(std::move(mediansNs)));
        path->grade = std::min(path->grade, receipt->grade);
        path->bind(*receipt);
    }
    const std::vector<Stats> components = path->componentStatistics();
    if (const auto unseen = std::ranges::find(components, 0U, &Stats::count); unseen != components.end()) {
        reject(
            "CP-UNSEEN", planFile.path,
            fmt::format("The component \"{}\" occurs in no capture.",
                        printable(path->plan.components[static_cast<std::size_t>(unseen - components.begin())].name)));
    }
    return path;
}

std::shared_ptr<CriticalPath> criticalPath(Examiner& examiner, const fs::path& plan, std::span<const fs::path> receipts)
{
    const Document document = examiner.readDocument(plan, kPlanSchema);
    Plan read = planIn(examiner, document);
    std::vector<ReceiptPtr> captures;
    for (const fs::path& receipt : receipts) {
        captures.push_back(examiner.valid<Receipt>(receipt));
    }
    return closeOver(std::move(read), document.file, std::move(captures));
}

} // namespace assay::ppu
