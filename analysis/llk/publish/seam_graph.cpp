#include "analysis/llk/publish/seam_graph.h"

#include "analysis/core/text.h"
#include "analysis/llk/catalogue.h"

#include <fmt/format.h>

#include <set>

namespace assay::llk {

namespace {

enum Column : std::uint8_t { Threads, Sites, Resources, Seams };

constexpr std::string_view kOtherWords = "other words";

struct Place {
    const Site& site;
    Thread thread;
    HazardClass hazard;
    std::string_view function;
};

class GraphBuilder {
public:
    GraphBuilder(const RunState& state, const GraphChoice& choice)
        : m_state(state)
        , m_choice(choice)
        , m_result{{"Race-seam graph",
                    {},
                    {},
                    {"Threads", "Sites", "Resources", "Seams"},
                    {{GraphState::Open, "open"},
                     {GraphState::Good, "safe or discharged"},
                     {GraphState::Warning, "latent or uncertain"},
                     {GraphState::Unknown, "no authority"},
                     {GraphState::Bad, "race or unmet"}}},
                   {},
                   state.seams()}
    {
        for (const Seam& seam : m_result.seams) {
            m_seamResources.insert(seam.resources.begin(), seam.resources.end());
        }
    }

    SeamGraph run()
    {
        for (std::size_t item = 0; item < m_state.items.size(); ++item) {
            addItem(item);
        }
        for (std::size_t seam = 0; seam < m_result.seams.size(); ++seam) {
            addSeam(seam);
        }
        for (std::size_t index = 0; index < m_result.members.size(); ++index) {
            describeNode(m_result.graph.nodes[index], m_result.members[index], m_sites[index].size());
        }
        return std::move(m_result);
    }

private:
    [[nodiscard]] bool passes(GraphState state, const Texts& resources, const std::string& file) const
    {
        const bool isFlagged = state == GraphState::Warning || state == GraphState::Bad || state == GraphState::Unknown;
        const auto isFocus = [&](const std::string& resource) { return resourceId(resource, file) == m_choice.focus; };
        return (m_choice.states != StateFilter::Open || state == GraphState::Open) &&
               (m_choice.states != StateFilter::Flagged || isFlagged) &&
               (m_choice.focus.empty() || std::ranges::any_of(resources, isFocus));
    }

    [[nodiscard]] bool shows(Thread thread) const { return m_choice.thread.value_or(thread) == thread; }

    std::uint32_t node(Column column, const std::string& id, std::string_view label, std::string_view group = {})
    {
        const auto [known, isNew] = m_nodes.try_emplace(fmt::format("{} {}", int{column}, id), m_nodes.size());
        if (isNew) {
            m_result.graph.nodes.push_back({.id = known->first,
                                            .label = std::string(label),
                                            .group = std::string(group),
                                            .column = column,
                                            .isRound = column == Threads || column == Resources});
            m_result.members.emplace_back();
            m_sites.emplace_back();
        }
        return known->second;
    }

    void link(std::uint32_t from, std::uint32_t to, GraphState state)
    {
        const auto [known, isNew] = m_edges.try_emplace({from, to}, m_edges.size());
        if (isNew) {
            m_result.graph.edges.push_back({from, to});
        }
        if (GraphEdge& edge = m_result.graph.edges[known->second];
            state == GraphState::Bad || state == GraphState::Warning) {
            edge.state = worse(edge.state, state);
        }
    }

    void join(std::uint32_t index, std::vector<std::size_t> NodeMembers::* list, std::size_t member, GraphState state)
    {
        if (std::vector<std::size_t>& members = m_result.members[index].*list;
            members.empty() || members.back() != member) {
            members.push_back(member);
        }
        m_result.graph.nodes[index].state = worse(m_result.graph.nodes[index].state, state);
    }

    std::uint32_t siteNode(const Place& place)
    {
        const std::string_view thread = wordOf(place.thread);
        std::string label(m_choice.grouping == Grouping::Class ? wordOf(place.hazard) : baseName(place.site.file));
        if (m_choice.grouping == Grouping::None) {
            label = shortName(place.site);
        } else if (m_choice.grouping == Grouping::Function && !place.function.empty()) {
            label = place.function;
        }
        const std::string_view file = m_choice.grouping == Grouping::Class ? "" : std::string_view(place.site.file);
        const std::uint32_t site = node(Sites, fmt::format("{} {} {}", thread, label, file), label, thread);
        m_sites[site].insert(place.site);
        link(node(Threads, std::string(thread), thread), site, GraphState::Neutral);
        return site;
    }

    std::uint32_t resourceNode(const std::string& resource, const std::string& file)
    {
        if (m_choice.grouping == Grouping::Class && m_choice.focus.empty() && resource.starts_with("cfg:") &&
            !m_seamResources.contains(resource)) {
            return node(Resources, std::string(kOtherWords), kOtherWords);
        }
        const std::string id = resourceId(resource, file);
        const std::uint32_t index = node(Resources, id, resourceId(resource, std::string(baseName(file))));
        m_result.members[index].resource = id;
        return index;
    }

    void addItem(std::size_t index)
    {
        const WorkItem& item = m_state.items[index];
        const GraphState state = graphStateOf(item);
        const Finding none{.thread = threadOf(*m_state.run.registry, item.site.file, "")};
        const Finding& finding = item.finding != nullptr ? *item.finding : none;
        if (m_choice.hazard.value_or(item.hazard) != item.hazard || !passes(state, finding.resources, item.site.file)) {
            return;
        }
        std::vector<Place> places{{item.site, finding.thread, item.hazard, finding.function}};
        for (const Writer& writer : finding.writers) {
            places.push_back({writer.site, writer.thread, item.hazard,
                              writer.site == item.site ? finding.function : std::string_view()});
        }
        for (const Place& place : places) {
            if (!shows(place.thread)) {
                continue;
            }
            const std::uint32_t site = siteNode(place);
            m_siteNodes.emplace(place.site, site);
            join(site, &NodeMembers::items, index, state);
            for (const std::string& name : finding.resources) {
                const std::uint32_t resource = resourceNode(name, item.site.file);
                join(resource, &NodeMembers::items, index, state);
                link(site, resource, state);
            }
        }
    }

    void addSeam(std::size_t index)
    {
        const Seam& seam = m_result.seams[index];
        const GraphState state = graphStateOf(m_state.standing.stateOfSeam(seam.id));
        const auto isOfClass = [&](const Site& site) { return m_choice.hazard == classAt(site, seam, m_state.audit); };
        if (!passes(state, seam.resources, seam.file) ||
            (m_choice.hazard && m_choice.hazard != classOf(seam.row) && std::ranges::none_of(seam.sites, isOfClass)) ||
            (m_choice.thread && std::ranges::count(seam.sites, m_choice.thread, &SeamSite::thread) == 0)) {
            return;
        }
        const std::string_view row = wordOf(seam.row);
        const bool isFolded = m_choice.grouping == Grouping::Class || m_choice.grouping == Grouping::File;
        const std::uint32_t own =
            node(Seams, isFolded ? fmt::format("{} {}", row, resourceId(seam.key, seam.file)) : seam.id,
                 fmt::format("{} {}", row, isFolded || seam.function.empty() ? textOf(seam.row).topic : seam.function));
        join(own, &NodeMembers::seams, index, state);
        for (const std::string& name : seam.resources) {
            const std::uint32_t resource = resourceNode(name, seam.file);
            join(resource, &NodeMembers::seams, index, state);
            link(resource, own, state);
        }
        const std::uint32_t key = resourceNode(seam.key, seam.file);
        for (const SeamSite& site : seam.sites) {
            if (const auto known = m_siteNodes.find(site); known != m_siteNodes.end()) {
                link(known->second, key, GraphState::Neutral);
            } else if (shows(site.thread)) {
                const std::uint32_t added = siteNode({site, site.thread, classOf(seam.row),
                                                      site.file == seam.file ? seam.function : std::string_view()});
                join(added, &NodeMembers::seams, index, GraphState::Neutral);
                link(added, key, GraphState::Neutral);
            }
        }
    }

    void describeNode(GraphNode& shown, const NodeMembers& members, std::size_t sites) const
    {
        const std::size_t count = shown.column == Seams ? members.seams.size() : sites;
        shown.label += count > 1 ? fmt::format(" ×{}", count) : "";
        if (shown.column == Seams) {
            const Seam& seam = m_result.seams[members.seams.front()];
            shown.tip = fmt::format("{}\n{}", seam.key, textOf(seam.row).assumption);
        } else if (shown.column != Threads) {
            shown.tip = fmt::format("{}, {}", countOf(members.items.size(), "candidate"),
                                    countOf(members.seams.size(), "seam"));
        }
    }

    const RunState& m_state;
    const GraphChoice& m_choice;
    SeamGraph m_result;
    std::set<std::string> m_seamResources;
    std::unordered_map<std::string, std::uint32_t> m_nodes;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> m_edges;
    std::map<Site, std::uint32_t> m_siteNodes; ///< of candidates
    std::vector<std::set<Site>> m_sites;       ///< of each node
};

} // namespace

SeamGraph seamGraphOf(const RunState& state, const GraphChoice& choice)
{
    return GraphBuilder(state, choice).run();
}

std::string resourceId(const std::string& resource, const std::string& file)
{
    return resource.starts_with("cb:") ? fmt::format("{} in {}", resource, file) : resource;
}

GraphState worse(GraphState a, GraphState b)
{
    using enum GraphState;
    static constexpr std::array kOrder{Neutral, Good, Open, Unknown, Warning, Bad};
    return std::ranges::find(kOrder, a) < std::ranges::find(kOrder, b) ? b : a;
}

GraphState graphStateOf(const WorkItem& item)
{
    const int rank = rankOf(item.effective.value_or(Verdict::Safe));
    if (rank > 0) {
        return rank == kRaceRank ? GraphState::Bad : GraphState::Warning;
    }
    return item.isDue() ? GraphState::Open : GraphState::Good;
}

GraphState graphStateOf(SeamState state)
{
    static constexpr Per<SeamState, GraphState> kStates{
        {GraphState::Open, GraphState::Good, GraphState::Unknown, GraphState::Bad}};
    return kStates[state];
}

WordBits bitsOf(std::span<const Writer> writers)
{
    WordBits bits;
    for (const Writer& writer : writers) {
        WordBits::Lane& lane = bits.lanes[writer.thread];
        (writer.mode == WriteMode::Atomic ? lane.atomic : lane.other) |= writer.mask;
        lane.isInexact = lane.isInexact || !writer.isExact;
        ++lane.writes;
    }
    std::uint32_t written = 0;
    for (const WordBits::Lane& lane : bits.lanes) {
        bits.contested |= written & (lane.atomic | lane.other);
        written |= lane.atomic | lane.other;
    }
    return bits;
}

const Finding* sharedWord(const Audit& audit, std::string_view resource)
{
    const auto found = std::ranges::find_if(
        audit.findings, [&](const Finding& f) { return !f.writers.empty() && isIn(resource, f.resources); });
    return found == audit.findings.end() ? nullptr : &*found;
}

HazardClass classAt(const Site& site, const Seam& seam, const Audit& audit)
{
    const auto keyOf = [](const Finding& f) { return std::pair(f.checker, std::string_view(f.anchor.file)); };
    const auto stores =
        std::ranges::equal_range(audit.findings, std::pair(Checker::Mmio, std::string_view(site.file)), {}, keyOf);
    if (seam.row == SeamRow::S02 && std::ranges::find(stores, site, &Finding::anchor) != stores.end()) {
        return HazardClass::Mmio;
    }
    return seam.row == SeamRow::S03 && site.file != seam.file ? HazardClass::CfgWord : classOf(seam.row);
}

} // namespace assay::llk
