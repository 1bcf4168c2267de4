#include "analysis/core/graph.h"
#include "tests/support/random.h"

namespace assay::test {

namespace {

Graph randomGraph(Random& random)
{
    Graph graph;
    const std::size_t count = 1 + random.below(30);
    for (std::size_t node = 0; node < count; ++node) {
        graph.nodes.push_back({.id = std::to_string(node),
                               .label = std::string(random.below(50), 'x'),
                               .caption = random.among({"", "caption"}),
                               .group = random.among({"", "a", "b"})});
    }
    for (std::size_t edge = random.below(2 * count); edge > 0; --edge) {
        graph.edges.push_back(
            {static_cast<std::uint32_t>(random.below(count)), static_cast<std::uint32_t>(random.below(count))});
    }
    return graph;
}

bool overlap(const GraphBox& a, const GraphBox& b)
{
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

} // namespace

TEST_CASE("A graph's boxes never overlap, cycles or not", "[graph]")
{
    forSeeds(200, [](Random& random) {
        const GraphLayout layout = layOut(randomGraph(random));
        std::vector<GraphBox> boxes = layout.nodes;
        std::ranges::transform(layout.headings, std::back_inserter(boxes), &GraphHeading::box);
        for (const GraphBox& box : boxes) {
            REQUIRE(std::ranges::count_if(boxes, [&](const GraphBox& other) { return overlap(box, other); }) == 1);
            REQUIRE((box.y >= 0 && box.y + box.height <= layout.size.y && box.x + box.width <= layout.size.x));
        }
    });
}

TEST_CASE("A layout ignores states and the order of nodes, and an acyclic graph runs left to right", "[graph]")
{
    forSeeds(200, [](Random& random) {
        Graph graph = randomGraph(random);
        std::erase_if(graph.edges, [](const GraphEdge& edge) { return edge.from >= edge.to; });
        const GraphLayout layout = layOut(graph);
        Graph reversed = graph;
        std::ranges::reverse(reversed.nodes);
        reversed.nodes.front().state = GraphState::Bad;
        const auto last = static_cast<std::uint32_t>(graph.nodes.size() - 1);
        for (GraphEdge& edge : reversed.edges) {
            REQUIRE(layout.nodes[edge.from].x < layout.nodes[edge.to].x);
            edge = {last - edge.from, last - edge.to};
        }
        std::vector<GraphBox> boxes = layOut(reversed).nodes;
        std::ranges::reverse(boxes);
        REQUIRE((boxes == layout.nodes));
    });
}

TEST_CASE("A graph survives the pipe, and a cut one is refused", "[graph]")
{
    const Graph graph{.title = "t",
                      .nodes = {{.id = "a", .label = "甲", .column = 2}, {.id = "b", .state = GraphState::Bad}},
                      .edges = {{0, 1, "edge"}},
                      .legend = {{GraphState::Bad, "race"}}};
    const std::string encoded = encodeGraph(graph);
    const Graph back = decodeGraph(encoded).value();
    CHECK(back.nodes[0].label == "甲");
    CHECK(back.nodes[0].column == 2U);
    CHECK(back.edges[0].label == "edge");
    CHECK(displayText(findColumn(tableOf(back), "State")->cell(1), Unit::Text) == "race");
    CHECK_FALSE(decodeGraph(encoded.substr(0, encoded.size() / 2)));
    CHECK(relativesOf(graph, 1) == std::vector{true, true});
}

} // namespace assay::test
