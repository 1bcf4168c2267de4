#include "analysis/trace/ops/op_tree.h"

#include "analysis/core/sort_runs.h"
#include "analysis/core/text.h"
#include "analysis/trace/ops/catalog.h"

#include <fmt/format.h>

namespace assay::trace {

namespace {

/// The children of each event, as linked lists in time order.
struct Family {
    Column<EventId, EventId> firstChild;
    Column<EventId, EventId> nextSibling;
    EventId firstAtTop = EventId::None;
};

Family familyOf(const TraceAnalysis& analysis, const CallTree& hostTree, bool hasFrames)
{
    const Trace& trace = *analysis.trace;
    Family family{{trace.events.size(), EventId::None}, {trace.events.size(), EventId::None}};
    for (std::size_t index = trace.events.size(); index-- > 0;) {
        const auto event = idAt<EventId>(index);
        const EventKind kind = trace.kind[event];
        const EventId stated = analysis.tree.statedOperatorOf(event);
        const EventId parent =
            stated != EventId::None ? stated : (isGpuWork(kind) ? analysis.tree : hostTree).parent[event];
        if (kind == EventKind::Operator || kind == EventKind::GpuOperator || kind == EventKind::Runtime ||
            (kind == EventKind::PythonFrame && hasFrames) || (isGpuWork(kind) && parent != EventId::None)) {
            EventId& first = parent == EventId::None ? family.firstAtTop : family.firstChild[parent];
            family.nextSibling[event] = std::exchange(first, event);
        }
    }
    return family;
}

} // namespace

std::vector<NodeId> OpTree::childrenOf(NodeId node) const
{
    const bool isTop = node == NodeId::None;
    std::vector<NodeId> children;
    for (NodeId child = isTop ? NodeId{} : after(node); child < (isTop ? idAt<NodeId>(size()) : end[node]);
         child = end[child]) {
        children.push_back(child);
    }
    return children;
}

bool OpTree::isGraphLaunch(NodeId node) const
{
    return kind[node] == EventKind::Runtime && originOf(node).source == 0 &&
           analysis->traits.isGraphLaunch(events().name[event[node]]);
}

std::int64_t OpTree::uidOf(NodeId node) const
{
    return static_cast<std::int64_t>(originOf(node).source == 0 ? indexOf(event[node])
                                                                : events().size() + indexOf(node));
}

NodeId OpTree::nodeOfWork(EventId gpuEvent) const
{
    const NodeId* found =
        std::ranges::lower_bound(workInFileOrder, gpuEvent, {}, [this](NodeId node) { return event[node]; });
    return found != workInFileOrder.end() && event[*found] == gpuEvent ? *found : NodeId::None;
}

NodeId OpTree::operatorAbove(NodeId node) const
{
    while (node != NodeId::None && (node = parent[node]) != NodeId::None && !isOperator(node)) {
    }
    return node;
}

void OpTree::sortByTime(std::span<NodeId> gpuNodes) const
{
    sortRunsBy(gpuNodes, [this](NodeId node) { return std::pair(events().startNs[event[node]], event[node]); });
}

Nanoseconds OpTree::busyNs(std::span<const NodeId> gpuNodes) const
{
    if (gpuNodes.size() == 1) {
        return span(gpuNodes.front()).length();
    }
    using Piece = std::pair<std::size_t, Interval>;
    std::vector<Piece> pieces(gpuNodes.size());
    std::ranges::transform(gpuNodes, pieces.begin(),
                           [this](NodeId node) { return Piece(analysis->deviceOf(event[node]), span(node)); });
    sortRunsBy(pieces, [](const Piece& piece) { return std::pair(piece.first, piece.second.startNs); });
    Nanoseconds totalNs = 0;
    Interval ahead = Interval::everything();
    std::size_t lastDevice = 0;
    for (const auto& [device, time] : pieces) {
        ahead = std::exchange(lastDevice, device) == device ? ahead : Interval::everything();
        totalNs += time.clippedTo(ahead).length();
        ahead.startNs = std::max(ahead.startNs, time.endNs);
    }
    return totalNs;
}

OpTreeWriter::OpTreeWriter(AnalysisPtr analysis, bool hasFrames)
    : m_tree{.analysis = std::move(analysis), .hasFrames = hasFrames}
{
    addSource(m_tree.analysis->trace);
}

std::uint32_t OpTreeWriter::addSource(std::shared_ptr<const Trace> source)
{
    m_names.emplace_back(source->events.strings.size(), StringId::None);
    m_tree.sources.push_back(std::move(source));
    return static_cast<std::uint32_t>(m_tree.sources.size() - 1);
}

void OpTreeWriter::open(EventId event, Origin origin)
{
    const Trace& source = *m_tree.sources[origin.source];
    const auto node = idAt<NodeId>(m_tree.size());
    StringId& name = m_names[origin.source][source.events.name[origin.event]];
    if (name == StringId::None) {
        name = m_tree.names.intern(groupedName(source.events.nameOf(origin.event)));
    }
    m_tree.event.push(event);
    m_tree.kind.push(source.kind[origin.event] == EventKind::GpuOperator ? EventKind::Operator
                                                                         : source.kind[origin.event]);
    m_tree.name.push(name);
    m_tree.parent.push(m_open.empty() ? NodeId::None : m_open.back());
    m_tree.end.push(NodeId::None);
    m_tree.workBefore.push(static_cast<std::uint32_t>(m_tree.work.size()));
    if (m_tree.sources.size() > 1) {
        m_tree.origins.push(origin);
    }
    if (isGpuWork(m_tree.kind[node])) {
        m_tree.work.push(node);
    }
    m_open.push_back(node);
    m_isTooDeep = m_isTooDeep || m_open.size() > OpTree::kMostDepth;
}

void OpTreeWriter::close()
{
    m_tree.end[m_open.back()] = idAt<NodeId>(m_tree.size());
    m_open.pop_back();
}

void OpTreeWriter::closeOrPrune()
{
    const NodeId node = m_open.back();
    close();
    if (m_tree.kind[node] == EventKind::PythonFrame && m_tree.end[node] == after(node)) {
        const auto takeBack = [node](auto&... columns) { (columns.truncate(indexOf(node)), ...); };
        takeBack(m_tree.event, m_tree.kind, m_tree.name, m_tree.parent, m_tree.end, m_tree.workBefore, m_tree.origins);
    }
}

Result<OpTree> OpTreeWriter::finish() &&
{
    if (m_isTooDeep) {
        return failure("too_large", m_tree.analysis->file,
                       fmt::format("Calls nest over {} deep, which is too deep to analyse operators.",
                                   formatCount(OpTree::kMostDepth)));
    }
    m_tree.workBefore.push(static_cast<std::uint32_t>(m_tree.work.size()));
    m_tree.workInFileOrder.append(m_tree.work);
    sortRunsBy(m_tree.workInFileOrder, [this](NodeId node) { return m_tree.event[node]; });
    return std::move(m_tree);
}

Result<OpTree> buildOpTree(const AnalysisPtr& analysis, PythonFrames frames, bool prunesFrames)
{
    const Trace& trace = *analysis->trace;
    const bool hasFrames = frames == PythonFrames::On && hasPythonFrames(trace);
    const Family family =
        hasFrames
            ? familyOf(*analysis, nestHostEvents(trace, sortByTrack(trace.events, trace.tracks.size()), frames), true)
            : familyOf(*analysis, analysis->tree, false);

    OpTreeWriter writer(analysis, hasFrames);
    std::vector<EventId> pending; // the next last; None closes a node
    const auto schedule = [&](EventId first) {
        const std::ptrdiff_t from = std::ssize(pending);
        for (EventId sibling = first; sibling != EventId::None; sibling = family.nextSibling[sibling]) {
            pending.push_back(sibling);
        }
        sortRuns(pending.begin() + from, pending.end(),
                 [&](EventId a, EventId b) { return trace.events.comesBefore(a, b); });
        std::reverse(pending.begin() + from, pending.end());
    };
    schedule(family.firstAtTop);
    while (!pending.empty()) {
        if (const EventId event = std::exchange(pending.back(), EventId::None); event != EventId::None) {
            writer.open(event, {0, event});
            schedule(family.firstChild[event]);
        } else {
            prunesFrames ? writer.closeOrPrune() : writer.close();
            pending.pop_back();
        }
    }
    return std::move(writer).finish();
}

bool hasPythonFrames(const Trace& trace)
{
    return std::ranges::count(trace.tracks, TrackRole::Python, &TraceTrack::role) > 0;
}

} // namespace assay::trace
