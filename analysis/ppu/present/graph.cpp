// The evidence graph.
#include "analysis/core/text.h"
#include "analysis/ppu/present/study.h"

#include <fmt/format.h>

namespace assay::ppu {

namespace fs = std::filesystem;

namespace {

constexpr auto kFileStateWords = std::to_array<std::string_view>({"unchanged", "altered", "missing"});

GraphState stateOf(const Examined& file)
{
    if (file.isRejected()) {
        return GraphState::Bad;
    }
    if (file.role != Role::Sealed && !file.journal) {
        return GraphState::Open;
    }
    return file.journal || file.evidence->isReusable() ? GraphState::Good : GraphState::Warning;
}

class GraphBuilder {
public:
    explicit GraphBuilder(const Study& study)
        : m_study(study)
    {
    }

    void addExamined(const Examined& file)
    {
        GraphNode& node = m_graph.nodes[nodeOf(file.file)];
        node.caption = standingOf(file);
        node.state = stateOf(file);
        node.isRound = file.journal != nullptr;
        node.tip = fmt::format("{}\n{}{}", titleOf(file), node.tip,
                               file.isRejected() ? '\n' + describe(file.problems.front()) : "");
    }

    void addLink(const Link& link)
    {
        const bool isNew = !m_nodes.contains(link.file);
        const bool isSound = link.state == FileState::Unchanged;
        const std::uint32_t document = nodeOf(link.document);
        const std::uint32_t file = nodeOf(link.file);
        if (GraphNode& node = m_graph.nodes[file]; isNew || !isSound) {
            node.caption = isSound ? link.role : std::string(wordOf(link.state, kFileStateWords));
            node.state = isSound ? GraphState::Neutral : GraphState::Bad;
        }
        link.isOutput ? addEdge(document, file) : addEdge(file, document);
    }

    void addCitations(const Examined& file)
    {
        for (const JudgedRow& judged : file.journal->rows) {
            if (judged.row) {
                addEdge(nodeOf(resolved(file.journal->workspace / judged.row->artifact)), nodeOf(file.file));
            }
        }
    }

    [[nodiscard]] bool has(const fs::path& file) const { return m_nodes.contains(file); }

    Graph finish()
    {
        for (GraphEdge& edge : m_graph.edges) {
            const bool isBroken =
                m_graph.nodes[edge.from].state == GraphState::Bad && m_graph.nodes[edge.to].state == GraphState::Bad;
            edge.state = isBroken ? GraphState::Bad : GraphState::Neutral;
        }
        return std::move(m_graph);
    }

private:
    std::uint32_t nodeOf(const fs::path& file)
    {
        const auto [entry, isNew] = m_nodes.try_emplace(file, m_graph.nodes.size());
        if (isNew) {
            const std::string folder = m_study.nameOf(file.parent_path());
            m_graph.nodes.push_back({file.string(), file.filename().string(), "not in this study", m_study.nameOf(file),
                                     folder == "." ? "" : folder, GraphState::Unknown});
        }
        return entry->second;
    }

    void addEdge(std::uint32_t from, std::uint32_t to)
    {
        if (m_edges.emplace(from, to).second) {
            m_graph.edges.push_back({from, to});
        }
    }

    const Study& m_study;
    Graph m_graph{.title = "What binds what",
                  .legend = {{GraphState::Good, "accepted, decision grade"},
                             {GraphState::Warning, "warning or diagnostic"},
                             {GraphState::Open, "not sealed"},
                             {GraphState::Bad, "altered, or rests on what is"}}};
    std::map<fs::path, std::uint32_t> m_nodes;
    std::set<std::pair<std::uint32_t, std::uint32_t>> m_edges;
};

} // namespace

Graph evidenceGraph(const Study& study, bool showsEveryFile)
{
    GraphBuilder builder(study);
    for (const Examined& file : study.files) {
        builder.addExamined(file);
    }
    for (const Link& link : study.links) {
        if (showsEveryFile || link.state != FileState::Unchanged || builder.has(link.file)) {
            builder.addLink(link);
        }
    }
    for (const Examined& file : study.files) {
        if (file.journal) {
            builder.addCitations(file);
        }
    }
    return builder.finish();
}

Details detailsOf(const Study& study, const fs::path& file)
{
    Details details{file.filename().string(), study.nameOf(file.parent_path())};
    if (const auto examined = std::ranges::find(study.files, file, &Examined::file); examined != study.files.end()) {
        std::ranges::transform(examined->problems, std::back_inserter(details.warnings), [&](Diagnostic problem) {
            problem.file = study.nameOf(problem.file);
            return describe(problem);
        });
        DetailSection& own =
            details.sections.emplace_back(DetailSection{titleOf(*examined), {{"Standing", standingOf(*examined)}}});
        if (const EvidencePtr& evidence = examined->evidence) {
            const Schema& schema = schemaOf(evidence->kind());
            own.details.insert(own.details.end(), {{"Route", std::string(schema.route)},
                                                   {"Scope", std::string(schema.scope)},
                                                   {"Id", evidence->id},
                                                   {"Kernel", evidence->kernelSha256}});
            for (const std::string_view key : kIdentityKeys) {
                own.details.push_back({std::string(key), evidence->identity.text(key)});
            }
            std::erase_if(own.details, [](const Detail& detail) { return detail.value.empty(); });
        }
    }
    DetailSection binds{"Binds"};
    DetailSection boundBy{"Bound by"};
    for (const Link& link : study.links) {
        const std::string_view state = wordOf(link.state, kFileStateWords);
        if (link.document == file) {
            binds.details.push_back({link.role, fmt::format("{}, {}", link.file.filename().string(), state)});
        } else if (link.file == file) {
            boundBy.details.push_back({std::string(state), study.nameOf(link.document)});
        }
    }
    details.sections.insert(details.sections.end(), {binds, boundBy});
    std::erase_if(details.sections, [](const DetailSection& section) { return section.details.empty(); });
    return details;
}

} // namespace assay::ppu
