// The race-seam graph: threads lead to their sites, sites to the resources that they touch, and resources to seams.
#pragma once

#include "analysis/core/graph.h"
#include "analysis/llk/publish/worklist.h"

namespace assay::llk {

enum class Grouping : std::uint8_t { Class, File, Function, None };
constexpr auto wordsOf(Grouping /*tag*/)
{
    return wordList("class", "file", "function", "none");
}

enum class StateFilter : std::uint8_t { All, Open, Flagged };

struct GraphChoice {
    Grouping grouping = Grouping::Class;
    StateFilter states = StateFilter::All;
    std::optional<HazardClass> hazard;
    std::optional<Thread> thread;
    std::string focus; ///< the id of a resource; empty for all
};

/// What a node stands for.
struct NodeMembers {
    std::string resource;           ///< its id, if the node is one resource
    std::vector<std::size_t> items; ///< of the state
    std::vector<std::size_t> seams; ///< of the graph
};

struct SeamGraph {
    Graph graph;
    std::vector<NodeMembers> members; ///< for each node
    std::vector<Seam> seams;
};

/// With grouping by class, configuration words that no seam names are one node, and so are a row's seams of a resource.
[[nodiscard]] SeamGraph seamGraphOf(const RunState& state, const GraphChoice& choice = {});

/// A buffer's name means something only in its file.
[[nodiscard]] std::string resourceId(const std::string& resource, const std::string& file);

/// The one that needs more attention.
[[nodiscard]] GraphState worse(GraphState a, GraphState b);
[[nodiscard]] GraphState graphStateOf(const WorkItem& item);
[[nodiscard]] GraphState graphStateOf(SeamState state);

/// Which threads write each bit of a shared word, and how.
struct WordBits {
    struct Lane {
        std::uint32_t atomic = 0;
        std::uint32_t other = 0; ///< by a whole-word store, or by reading and rewriting
        bool isInexact = false;  ///< a mask is a guess
        std::uint64_t writes = 0;
    };

    Per<Thread, Lane> lanes{};
    std::uint32_t contested = 0; ///< written by two threads or more
};

[[nodiscard]] WordBits bitsOf(std::span<const Writer> writers);
/// The finding of the shared word that is this resource; null if there is none.
[[nodiscard]] const Finding* sharedWord(const Audit& audit, std::string_view resource);
/// The row's, except for a store among the sites of S02 and another file's writer among those of S03.
[[nodiscard]] HazardClass classAt(const Site& site, const Seam& seam, const Audit& audit);

} // namespace assay::llk
