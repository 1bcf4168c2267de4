#include "analysis/core/graph.h"

#include <QDataStream>
#include <QIODevice>

#include <algorithm>

namespace assay {

namespace {

/// Writes or reads, so that the fields are listed once.
class Archive {
public:
    explicit Archive(QDataStream& stream)
        : m_stream(stream)
    {
    }

    void operator()(auto&... fields) { (pass(fields), ...); }

private:
    template <typename T>
        requires std::is_trivially_copyable_v<T>
    void pass(T& value)
    {
        auto* bytes = reinterpret_cast<char*>(&value);
        if (m_stream.device()->isWritable()) {
            m_stream.writeRawData(bytes, sizeof value);
        } else if (m_stream.readRawData(bytes, sizeof value) != sizeof value) {
            m_stream.setStatus(QDataStream::ReadPastEnd);
        }
    }

    template <std::ranges::range List>
    void pass(List& list)
    {
        std::size_t size = list.size();
        pass(size);
        if (m_stream.device()->isReadable() && std::cmp_greater(size, m_stream.device()->bytesAvailable())) {
            m_stream.setStatus(QDataStream::ReadPastEnd);
            return;
        }
        list.resize(size);
        for (auto& item : list) {
            pass(item);
        }
    }

    void pass(GraphNode& n) { (*this)(n.id, n.label, n.caption, n.tip, n.group, n.state, n.column, n.isRound); }
    void pass(GraphEdge& edge) { (*this)(edge.from, edge.to, edge.label, edge.state, edge.isDashed); }
    void pass(GraphKey& key) { (*this)(key.state, key.meaning); }
    void pass(Graph& graph) { (*this)(graph.title, graph.nodes, graph.edges, graph.columnTitles, graph.legend); }

    QDataStream& m_stream;
};

void spread(const Graph& graph, std::uint32_t start, bool isForward, std::vector<bool>& related)
{
    std::vector<std::vector<std::uint32_t>> next(graph.nodes.size());
    for (const GraphEdge& edge : graph.edges) {
        next[isForward ? edge.from : edge.to].push_back(isForward ? edge.to : edge.from);
    }
    for (std::vector<std::uint32_t> due{start}; !due.empty();) {
        const std::uint32_t node = due.back();
        due.pop_back();
        related[node] = true;
        std::ranges::copy(std::exchange(next[node], {}), std::back_inserter(due));
    }
}

} // namespace

std::vector<bool> relativesOf(const Graph& graph, std::uint32_t node)
{
    std::vector<bool> related(graph.nodes.size());
    spread(graph, node, true, related);
    spread(graph, node, false, related);
    return related;
}

Table tableOf(const Graph& graph)
{
    struct Row {
        std::string label;
        std::string caption;
        std::string state;
        std::string next;
    };
    std::vector<Row> rows;
    for (const GraphNode& node : graph.nodes) {
        const auto key = std::ranges::find(graph.legend, node.state, &GraphKey::state);
        rows.push_back({node.label, node.caption, key == graph.legend.end() ? "" : key->meaning});
    }
    for (const GraphEdge& edge : graph.edges) {
        std::string& next = rows[edge.from].next;
        next += (next.empty() ? "" : ", ") + graph.nodes[edge.to].label;
    }
    TableBuilder builder(std::move(rows));
    builder.add({.name = "Node", .isTitle = true}, &Row::label);
    builder.addIfAny({.name = "Detail"}, [](const Row& row) { return textOrBlank(row.caption); });
    builder.addIfAny({.name = "State"}, [](const Row& row) { return textOrBlank(row.state); });
    builder.add({.name = "Leads to"}, [](const Row& row) { return textOrBlank(row.next); });
    return builder.finish();
}

std::string encodeGraph(const Graph& graph)
{
    QByteArray bytes;
    QDataStream stream(&bytes, QIODevice::WriteOnly);
    Graph copy = graph;
    Archive{stream}(copy);
    return bytes.toBase64().toStdString();
}

Result<Graph> decodeGraph(std::string_view encoded)
{
    const QByteArray bytes = QByteArray::fromBase64(QByteArray(encoded.data(), std::ssize(encoded)));
    QDataStream stream(bytes);
    Graph graph;
    Archive{stream}(graph);
    const auto dangles = [&](const GraphEdge& edge) { return std::max(edge.from, edge.to) >= graph.nodes.size(); };
    if (stream.status() != QDataStream::Ok || std::ranges::any_of(graph.edges, dangles)) {
        return failure("bad_graph", {}, "The graph to draw is damaged.");
    }
    return graph;
}

} // namespace assay
