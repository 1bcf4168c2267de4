#include "analysis/trace/analysis.h"

#include "analysis/core/text.h"
#include "analysis/trace/launch_links.h"
#include "analysis/trace/timeline.h"

#include <fmt/format.h>
#include <tbb/parallel_invoke.h>

namespace assay::trace {

namespace {

void collectDiagnostics(const NoticeLog& derived, TraceAnalysis& analysis)
{
    const GpuTotals& totals = analysis.totals;
    for (const auto& [rule, text] : analysis.trace->remarks) {
        analysis.remarks.push_back({std::string(analysis.trace->text(rule)), Severity::Note,
                                    std::string(analysis.trace->text(text)), analysis.file.string()});
    }
    for (const NoticeLog* log : {&analysis.trace->notices, &derived}) {
        for (Diagnostic& diagnostic : log->diagnostics(analysis.file)) {
            if (diagnostic.rule == codeOf(Notice::GraphOpaque)) {
                diagnostic.message += fmt::format(" That is {} of GPU busy time. Capture with --cuda-graph-trace=node.",
                                                  formatPercent(percentOf(totals.opaqueNs, totals.busyNs)));
            } else if (diagnostic.rule == codeOf(Notice::Unlinked)) {
                diagnostic.message +=
                    fmt::format(" That is {}, or {} of kernel time.", formatDuration(totals.unlinkedKernelTimeNs),
                                formatPercent(percentOf(totals.unlinkedKernelTimeNs, totals.kernelTimeNs)));
            }
            const bool isRemark =
                diagnostic.rule == codeOf(Notice::Straddling) || diagnostic.rule == codeOf(Notice::NotDrawn);
            (isRemark ? analysis.remarks : analysis.notices).push_back(std::move(diagnostic));
        }
    }
}

} // namespace

bool TraceAnalysis::isIncomplete() const
{
    return trace->notices.hasLoss();
}

Result<AnalysisPtr> analyse(std::shared_ptr<const Trace> trace, const std::filesystem::path& file,
                            std::optional<std::string> fileIdentity, const Progress& progress)
{
    progress.report("Indexing");
    auto result = std::make_shared<TraceAnalysis>(
        TraceAnalysis{.file = file, .fileIdentity = std::move(fileIdentity), .trace = std::move(trace)});
    TraceAnalysis& analysis = *result;
    const Trace& source = *analysis.trace;

    TrackMembers members;
    tbb::parallel_invoke([&] { members = sortByTrack(source.events, source.tracks.size()); },
                         [&] { analysis.traits = NameTraits(source.events.strings); },
                         [&] { analysis.metadata = readMetadata(source); },
                         [&] { analysis.memory = readAllocations(source); });
    if (progress.isCancelled()) {
        return cancelled();
    }

    Tracks tracks;
    NoticeLog notices;
    tbb::parallel_invoke([&] { tracks = layOutTracks(analysis.trace, analysis.traits, members); },
                         [&] {
                             analysis.tree = nestHostEvents(source, members, PythonFrames::Off);
                             linkByCorrelation(source, analysis.tree);
                         },
                         [&] { analysis.devices = findDevices(source, analysis.traits, members); },
                         [&] { analysis.suspects = surveyStreams(source, members, notices); });
    if (progress.isCancelled()) {
        return cancelled();
    }

    linkByFlow(source, tracks, analysis.tree);
    analysis.deviceOfStream = {source.tracks.size(), 0};
    for (Device& device : analysis.devices) {
        for (const TrackId stream : device.streams) {
            analysis.deviceOfStream[stream] = static_cast<std::uint32_t>(&device - analysis.devices.data());
        }
        device.windows = windowsOf(source, analysis.tree, device.events);
    }
    // ROCm numbers devices in one way for its allocator and in another for its kernels.
    const auto isOnGpu = [](const MemoryPool& pool) { return !pool.device.empty(); };
    if (analysis.devices.size() == 1 && std::ranges::count_if(analysis.memory, isOnGpu) == 1) {
        analysis.memory.front().device = source.text(analysis.devices.front().pid);
    }
    analysis.totals = surveyGpuWork(source, analysis.tree, analysis.traits, analysis.devices, notices);
    for (const EventId event : analysis.tree.discarded) {
        notices.add(Notice::Straddling, event);
    }
    collectDiagnostics(notices, analysis);
    arrangeTracks(source, analysis.metadata, analysis.devices, analysis.memory, tracks);
    analysis.tracks = std::make_shared<const Tracks>(std::move(tracks));
    return result;
}

} // namespace assay::trace
