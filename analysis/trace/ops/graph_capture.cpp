#include "analysis/trace/ops/graph_capture.h"

#include "analysis/core/documents/json_file.h"
#include "analysis/core/io/memory.h"
#include "analysis/core/sort_runs.h"
#include "analysis/core/text.h"
#include "analysis/trace/json/json_text.h"
#include "analysis/trace/open_trace.h"
#include "analysis/trace/ops/launch_pairing.h"
#include "analysis/trace/steps/annotations.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::trace {

namespace {

namespace fs = std::filesystem;

/// With its arguments, estimate and calls.
constexpr std::uint64_t kBytesPerNode = 64;

/// What was recorded while one graph was captured.
struct Region {
    std::vector<NodeId> nodes; ///< in pre-order; only what leads to an operator or a launch
    std::vector<NodeId> launches;
    std::vector<std::string> kernels; ///< for each launch, its pairing name
};

struct Capture {
    fs::path file;
    std::int64_t batchSize = 0;
    bool isFull = false; ///< one graph for a whole step, not one for each piece

    // Read when first needed.
    std::optional<OpTree> tree;
    std::vector<Region> regions;
    std::uint32_t source = 0;
};

struct Replay {
    const Capture* capture = nullptr;
    const Region* region = nullptr;
    std::vector<NodeId> workOfLaunch; ///< None for a launch that had no event
};

Result<std::vector<Capture>> listCaptures(const fs::path& folder)
{
    return readJsonFile(folder / "execution_details.json", [&](const Field& entries) {
        std::vector<Capture> captures;
        for (const Field& entry : entries.items()) {
            // Only the name counts, so that the list cannot lead out of its folder.
            const fs::path name = fs::path(entry["file"].string()).filename();
            const std::optional<std::int64_t> batchSize = toInteger(trimmed(textOf(entry["batch_size"].json().dump())));
            if (!batchSize) {
                entry["batch_size"].reject("must be a whole number");
            }
            const std::string mode = lowerCased(trimmed(entry["mode"].string()));
            entry["mode"].require(mode == "full" || mode == "piecewise", "must be FULL or PIECEWISE");
            captures.push_back({folder / name, *batchSize, mode == "full"});
        }
        return captures;
    });
}

bool isLaunch(const OpTree& tree, NodeId node)
{
    const std::string name = tree.kind[node] == EventKind::Runtime ? lowerCased(tree.nameOf(node)) : "";
    return contains(name, "launch") || contains(name, "memcpy") || contains(name, "memset");
}

void addSubtree(const OpTree& tree, NodeId top, Region& region)
{
    std::vector<NodeId> path; // ancestors that are not in the region yet
    for (const NodeId node : nodesIn(top, tree.end[top])) {
        while (!path.empty() && tree.end[path.back()] <= node) {
            path.pop_back();
        }
        path.push_back(node);
        if (isLaunch(tree, node)) {
            region.launches.push_back(node);
        } else if (!tree.isOperator(node)) {
            continue;
        }
        region.nodes.insert(region.nodes.end(), path.begin(), path.end());
        path.clear();
    }
}

void nameKernels(const OpTree& tree, Region& region)
{
    constexpr std::array<std::string_view, 1> kKey{R"("kernel")"};
    sortRunsBy(region.launches, [&](NodeId launch) { return tree.span(launch).startNs; });
    ArgsStore::Reader arguments(tree.analysis->trace->args);
    for (const NodeId launch : region.launches) {
        const std::string kernel = textOf(arguments.pick(tree.event[launch], kKey).front());
        const bool isKernel = containsIgnoringCase(tree.nameOf(launch), "launch");
        region.kernels.emplace_back(pairingName(isKernel ? kernel : tree.nameOf(launch)));
    }
}

std::vector<Region> findRegions(const OpTree& tree)
{
    std::vector<Nanoseconds> beginsNs;
    std::vector<Nanoseconds> endsNs;
    for (const NodeId node : tree.nodes()) {
        const bool isCall = tree.kind[node] == EventKind::Runtime &&
                            (tree.parent[node] == NodeId::None || tree.kind[tree.parent[node]] != EventKind::Runtime);
        if (isCall && contains(tree.nameOf(node), "StreamBeginCapture")) {
            beginsNs.push_back(tree.span(node).endNs);
        } else if (isCall && contains(tree.nameOf(node), "StreamEndCapture")) {
            endsNs.push_back(tree.span(node).startNs);
        }
    }
    std::ranges::sort(beginsNs);
    std::ranges::sort(endsNs);
    std::vector<Region> regions(std::min(beginsNs.size(), endsNs.size()));
    for (NodeId node{}; indexOf(node) < tree.size();) {
        const auto begun =
            static_cast<std::size_t>(std::ranges::upper_bound(beginsNs, tree.span(node).startNs) - beginsNs.begin());
        const bool isInside = begun > 0 && begun <= regions.size() && tree.span(node).endNs <= endsNs[begun - 1];
        if (isInside && (tree.isOperator(node) || tree.kind[node] == EventKind::PythonFrame) &&
            tree.parent[node] != NodeId::None) {
            addSubtree(tree, node, regions[begun - 1]);
        }
        node = isInside ? tree.end[node] : after(node);
    }
    for (Region& region : regions) {
        nameKernels(tree, region);
    }
    return regions;
}

class Filler {
public:
    Filler(const OpTree& tree, std::vector<Capture> captures)
        : m_tree(tree)
        , m_captures(std::move(captures))
        , m_writer(tree.analysis, true)
    {
        std::ranges::copy_if(tree.nodes(), std::back_inserter(m_launches),
                             [&](NodeId node) { return tree.isGraphLaunch(node) && tree.isLive(node); });
        sortRunsBy(m_launches, [&](NodeId launch) { return tree.span(launch).startNs; });
    }

    Result<> match(const std::optional<Cache>& cache, const Progress& progress)
    {
        for (const EventId step : findSteps(*m_tree.analysis)) {
            const std::optional<Iteration> iteration = parseIteration(m_tree.events().nameOf(step));
            const auto from = [&](Nanoseconds timeNs) {
                return std::ranges::lower_bound(m_launches, timeNs, {},
                                                [&](NodeId launch) { return m_tree.span(launch).startNs; });
            };
            const std::span launches(from(m_tree.events().startNs[step]), from(m_tree.events().endNs(step)));
            if (!iteration || launches.empty()) {
                continue;
            }
            Capture* capture = choose(iteration->batchSize, launches.size());
            if (capture == nullptr) {
                leave(launches, fmt::format("No capture has a batch size of {} or more.", iteration->batchSize));
            } else if (const Result<> loaded = load(*capture, cache, progress); loaded) {
                pair(launches, *capture);
            } else {
                return loaded;
            }
        }
        leave(m_launches, "They lie in no step whose annotation gives a batch size.");
        return {};
    }

    void report(std::vector<Diagnostic>& notices) const
    {
        const std::string file = m_tree.analysis->file.string();
        std::map<std::string, std::vector<EventId>> byReason;
        for (const auto& [launch, reason] : m_reasons) {
            byReason[reason].push_back(m_tree.event[launch]);
        }
        for (auto& [reason, events] : byReason) {
            const std::size_t count = events.size();
            events.resize(std::min(count, kListedEvents));
            notices.push_back(
                {"unmatched_replay",
                 Severity::Warning,
                 fmt::format("The operators of {} stay unknown. {}", countOf(count, "graph replay"), reason),
                 file,
                 {.event = events.front()},
                 count,
                 events});
        }
        if (m_launches.empty()) {
            notices.push_back(
                {"no_replay", Severity::Note, "The trace replays no graph, so the capture is not used.", file});
        }
    }

    Result<OpTree> write() &&
    {
        std::uint64_t nodeCount = m_tree.size();
        for (const auto& [launch, replay] : m_replays) {
            nodeCount += replay.region->nodes.size();
        }
        if (nodeCount >= kNoRow || nodeCount * kBytesPerNode > availableMemory()) {
            return outOfMemory(m_tree.analysis->file);
        }
        std::vector<NodeId> ends;
        for (NodeId node{}; indexOf(node) < m_tree.size();) {
            closeBefore(node, ends);
            m_writer.open(m_tree.event[node], m_tree.originOf(node));
            ends.push_back(m_tree.end[node]);
            const auto replay = m_replays.find(node);
            if (replay != m_replays.end()) {
                writeReplay(m_tree.event[node], replay->second);
            }
            node = replay != m_replays.end() ? m_tree.end[node] : after(node);
        }
        closeBefore(NodeId::None, ends);
        return std::move(m_writer).finish();
    }

private:
    /// The smallest that is large enough.
    Capture* choose(std::int64_t batchSize, std::size_t launchCount)
    {
        const auto misfit = [&](const Capture& capture) {
            return std::tuple(capture.batchSize < batchSize, capture.batchSize, capture.isFull != (launchCount == 1));
        };
        const auto best = std::ranges::min_element(m_captures, {}, misfit);
        return best != m_captures.end() && best->batchSize >= batchSize ? &*best : nullptr;
    }

    Result<> load(Capture& capture, const std::optional<Cache>& cache, const Progress& progress)
    {
        if (capture.tree) {
            return {};
        }
        return openTrace(capture.file, cache, progress)
            .and_then([](const OpenedTrace& opened) { return buildOpTree(opened.analysis, PythonFrames::On); })
            .map([&](OpTree tree) {
                capture.regions = findRegions(tree);
                capture.source = m_writer.addSource(tree.analysis->trace);
                capture.tree = std::move(tree);
            });
    }

    void leave(std::span<const NodeId> launches, const std::string& reason)
    {
        for (const NodeId launch : launches) {
            if (!m_replays.contains(launch)) {
                m_reasons.try_emplace(launch, reason);
            }
        }
    }

    void pair(std::span<const NodeId> launches, const Capture& capture)
    {
        const std::string file = capture.file.filename().string();
        if (capture.regions.size() != 1 && capture.regions.size() != launches.size()) {
            leave(launches, fmt::format("Their step launches {}, but {} captures {}.",
                                        countOf(launches.size(), "graph"), file, capture.regions.size()));
            return;
        }
        for (std::size_t at = 0; at < launches.size(); ++at) {
            const Region& region = capture.regions[at % capture.regions.size()];
            std::vector<NodeId> work(m_tree.workOf(launches[at]).begin(), m_tree.workOf(launches[at]).end());
            m_tree.sortByTime(work);
            std::vector<ReplayedEvent> events(work.size());
            std::ranges::transform(work, events.begin(), [&](NodeId node) {
                return ReplayedEvent{pairingName(m_tree.nameOf(node)), m_tree.events().track[m_tree.event[node]]};
            });
            const auto pairing =
                pairLaunches(std::vector<std::string_view>(region.kernels.begin(), region.kernels.end()), events);
            if (!pairing) {
                leave(launches.subspan(at, 1), fmt::format("Their kernels do not match the launches in {}.", file));
                continue;
            }
            Replay& replay =
                m_replays[launches[at]] = {&capture, &region, std::vector(region.launches.size(), NodeId::None)};
            for (std::size_t event = 0; event < work.size(); ++event) {
                replay.workOfLaunch[(*pairing)[event]] = work[event];
            }
        }
    }

    void closeBefore(NodeId node, std::vector<NodeId>& ends)
    {
        for (; !ends.empty() && ends.back() <= node; ends.pop_back()) {
            m_writer.close();
        }
    }

    void writeReplay(EventId graphLaunch, const Replay& replay)
    {
        // NOLINTNEXTLINE(bugprone-unchecked-optional-access): only a capture that was read is paired with a replay
        const OpTree& captured = replay.capture->tree.value();
        std::map<NodeId, NodeId> workOfLaunch;
        for (std::size_t at = 0; at < replay.workOfLaunch.size(); ++at) {
            if (replay.workOfLaunch[at] != NodeId::None) {
                workOfLaunch[replay.region->launches[at]] = replay.workOfLaunch[at];
            }
        }
        std::vector<NodeId> ends;
        for (const NodeId node : replay.region->nodes) {
            closeBefore(node, ends);
            m_writer.open(graphLaunch, {replay.capture->source, captured.event[node]});
            ends.push_back(captured.end[node]);
            if (const auto work = workOfLaunch.find(node); work != workOfLaunch.end()) {
                m_writer.open(m_tree.event[work->second], m_tree.originOf(work->second));
                m_writer.close();
            }
        }
        closeBefore(NodeId::None, ends);
    }

    const OpTree& m_tree;
    std::vector<Capture> m_captures;
    OpTreeWriter m_writer;
    std::vector<NodeId> m_launches; ///< in time order
    std::map<NodeId, Replay> m_replays;
    std::map<NodeId, std::string> m_reasons; ///< why a launch has no replay
};

} // namespace

Result<OpTree> fillGraphReplays(const OpTree& tree, const fs::path& folder, const std::optional<Cache>& cache,
                                std::vector<Diagnostic>& notices, const Progress& progress)
{
    return listCaptures(folder).and_then([&](std::vector<Capture> captures) {
        Filler filler(tree, std::move(captures));
        return filler.match(cache, progress).and_then([&] {
            filler.report(notices);
            return std::move(filler).write();
        });
    });
}

} // namespace assay::trace
