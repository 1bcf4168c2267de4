#include "analysis/trace/flows.h"
#include "analysis/trace/inspect.h"
#include "tests/support/random.h"
#include "tests/support/traces.h"

namespace assay::test {

using namespace trace;

namespace {

constexpr int kNone = -1;

std::vector<int> parentsOf(const CallTree& tree)
{
    std::vector<int> parents;
    std::ranges::transform(tree.parent, std::back_inserter(parents),
                           [](EventId parent) { return static_cast<int>(parent); });
    return parents;
}

std::uint64_t countOf(const TraceAnalysis& analysis, Notice notice)
{
    const auto found = std::ranges::find(analysis.notices, codeOf(notice), &Diagnostic::rule);
    return found == analysis.notices.end() ? 0 : found->count;
}

Texts valuesIn(const Details& details, std::string_view title)
{
    Texts values;
    for (const DetailSection& section : details.sections) {
        if (section.title.starts_with(title)) {
            std::ranges::transform(section.details, std::back_inserter(values), &Detail::value);
        }
    }
    return values;
}

} // namespace

TEST_CASE("Host events nest longer first, forgive rounding, and list what straddles", "[trace]")
{
    const AnalysisPtr analysis = TraceText()
                                     .op("child listed first", 10, 20)
                                     .op("parent", 10, 100)
                                     .op("starts a rounding error early", 29.001, 10)
                                     .op("straddles", 38.001, 10)
                                     .op("ends with its parent", 100, 10)
                                     .op("a root", 200, 10)
                                     .op("straddles a root", 209.5, 10)
                                     .op("another thread", 15, 1, 2)
                                     .analyse();
    CHECK(parentsOf(analysis->tree) == std::vector{1, kNone, 1, kNone, 1, kNone, kNone, kNone});
    CHECK(analysis->tree.discarded == std::vector{idAt<EventId>(3), idAt<EventId>(6)});
    REQUIRE(rulesOf(analysis->remarks) == "straddling");
    CHECK(analysis->remarks.front().events == analysis->tree.discarded);
}

TEST_CASE("Python frames join the call tree only on request", "[trace]")
{
    const AnalysisPtr analysis =
        TraceText().op("outer", 1, 50).host("python_function", "f", 2, 40).op("inner", 3, 5).analyse();
    const Trace& trace = *analysis->trace;
    CHECK(parentsOf(analysis->tree) == std::vector{kNone, kNone, 0});
    CHECK(parentsOf(nestHostEvents(trace, sortByTrack(trace.events, trace.tracks.size()), PythonFrames::On)) ==
          std::vector{kNone, 0, 1});
}

TEST_CASE("A GPU event links to the last call with its correlation, or else through a flow", "[trace]")
{
    const AnalysisPtr analysis = TraceText()
                                     .launch(20, 5)
                                     .launch(10, 5)
                                     .launch(30, 0)
                                     .kernel("by correlation", 15, 1, 5)
                                     .kernel("by flow", 60, 1, 0)
                                     .kernel("on another stream", 60, 1, 0, 8)
                                     .raw(R"({"ph":"s","cat":"async_gpu","id":"0x9","pid":100,"tid":1,"ts":30.5})")
                                     .raw(R"({"ph":"f","cat":"async_gpu","id":"0x9","pid":0,"tid":7,"ts":60,"bp":"e"})")
                                     .analyse();
    CHECK(parentsOf(analysis->tree) == std::vector{kNone, kNone, kNone, 0, 2, kNone, kNone, kNone});
    CHECK(rulesOf(analysis->notices) == "early_kernel,unlinked");
    CHECK(analysis->totals.unlinkedCount == 1);
}

TEST_CASE("Overlaps and suspect durations agree with comparing every pair", "[trace]")
{
    forSeeds(200, [](Random& random) {
        TraceText text;
        std::vector<Interval> spans;
        for (std::size_t left = 1 + random.below(10); left > 0; --left) {
            const std::int64_t start = random.between(1, 40);
            const std::int64_t duration = random.between(0, random.oneIn(4) ? 25 : 4);
            text.kernel("k", static_cast<double>(start), static_cast<double>(duration), 0);
            if (duration > 0) {
                spans.push_back({start, start + duration});
            }
        }
        std::ranges::sort(spans, {}, [](Interval span) { return std::pair(span.startNs, -span.endNs); });
        std::uint64_t overlapping = 0;
        std::uint64_t suspect = 0;
        for (auto span = spans.begin(); span != spans.end(); ++span) {
            overlapping +=
                std::any_of(spans.begin(), span, [&](Interval earlier) { return earlier.endNs > span->startNs; }) ? 1U
                                                                                                                  : 0U;
            suspect +=
                std::count_if(span + 1, spans.end(), [&](Interval later) { return later.endNs <= span->endNs; }) >= 2
                    ? 1U
                    : 0U;
        }
        const AnalysisPtr analysis = text.analyse();
        REQUIRE(countOf(*analysis, Notice::Overlap) == overlapping);
        REQUIRE(countOf(*analysis, Notice::SuspectDuration) == suspect);
    });
}

TEST_CASE("Begins and ends pair by time, and the end's arguments win", "[trace]")
{
    const AnalysisPtr analysis =
        TraceText()
            .raw(R"({"ph":"E","tid":"stream 3","ts":9,"args":{"b":2,"correlation":4,"note":"needle"}})")
            .raw(R"({"ph":"B","cat":"Kernel","name":"k","tid":"stream 3","ts":5,"args":{"a":1,"b":0,"a":7}})")
            .launch(1, 4)
            .raw(R"({"ph":"b","cat":"kernel","name":"async","id":1,"ts":1})")
            .raw(R"({"ph":"e","cat":"kernel","id":"1","tid":9,"ts":100})")
            .raw(R"({"ph":"B","name":"never ends","tid":2,"ts":500})")
            .analyse();
    const Trace& trace = *analysis->trace;
    const auto kernel = idAt<EventId>(1);
    CHECK(analysis->totals.kernelTimeNs == 4000);
    CHECK(analysis->tree.parent[kernel] == idAt<EventId>(2));
    CHECK(trace.text(trace.trackOf(kernel).label) == "3");
    CHECK(trace.argumentsOf(kernel) ==
          std::vector<Argument>{{"a", "7"}, {"b", "2"}, {"correlation", "4"}, {"note", "\"needle\""}});
    CHECK(search(*analysis, "needle")->contains(kernel));
    CHECK(trace.events.durationNs[idAt<EventId>(3)] == 99'000);
    CHECK(trace.extent == Interval{1000, 100'000});
    CHECK(analysis->tracks->unfinished.size() == 1);
}

TEST_CASE("Tracks are grouped with devices first, and each numeric argument of a counter is a series", "[trace]")
{
    const AnalysisPtr analysis =
        TraceText()
            .host("python_function", "f", 1, 9)
            .op("op", 1, 9, 2)
            .kernel("k", 5, 1, 0, 10, 200)
            .kernel("k", 5, 1, 0, 9, 200)
            .raw(R"({"ph":"C","name":"memory","pid":100,"ts":2,"args":{"used":1.5,"text":"x"}})")
            .raw(R"({"ph":"M","name":"thread_name","pid":"100","tid":2,"args":{"name":"worker"}})")
            .raw(R"({"ph":"P","ts":1})")
            .analyse();
    const Tracks& tracks = *analysis->tracks;
    Texts names;
    for (const TrackGroup& group : tracks.groups) {
        names.push_back(group.name);
        std::ranges::transform(group.tracks, std::back_inserter(names), [&](TrackId id) { return tracks[id].name; });
    }
    CHECK(names ==
          Texts{"GPU 200", "Busy", "Stream 9", "Stream 10", "Process 100", "memory used", "worker", "Thread 1 Python"});
    CHECK(tracks.tracks.back().counter.value().valueAt(2000) == 1.5);
    CHECK(rulesOf(analysis->remarks) == "not_drawn");
}

TEST_CASE("A kernel leads to its launch, operators and Python stack, and an operator to its backward one", "[trace]")
{
    const AnalysisPtr analysis = TraceText()
                                     .host("python_function", "main", 1, 99)
                                     .host("python_function", "forward", 5, 40)
                                     .op("aten::linear", 10, 20)
                                     .op("aten::mm", 12, 10)
                                     .launch(15, 1)
                                     .kernel("gemm", 50, 10, 1)
                                     .op("MmBackward0", 70, 10, 2)
                                     .raw(R"({"ph":"s","cat":"fwdbwd","id":1,"pid":100,"tid":1,"ts":12})")
                                     .raw(R"({"ph":"f","cat":"fwdbwd","id":1,"pid":100,"tid":2,"ts":70,"bp":"e"})")
                                     .analyse();
    const Flow launch{idAt<EventId>(4), idAt<EventId>(5)};
    const Flow backward{idAt<EventId>(3), idAt<EventId>(6)};
    const Inspection kernel = inspect(*analysis, launch.to);
    CHECK(valuesIn(kernel.details, "Origin") == Texts{"cudaLaunchKernel", "35 µs", "aten::mm", "aten::linear"});
    CHECK(valuesIn(kernel.details, "Python stack") == Texts{"forward", "main"});
    CHECK(kernel.arrows == std::vector{launch});
    CHECK(inspect(*analysis, backward.from).arrows == std::vector{launch, backward});
    CHECK(inspect(*analysis, backward.to).arrows == std::vector{backward});
}

TEST_CASE("Search finds names, keys and values in any case, and integers as a whole", "[trace]")
{
    const AnalysisPtr analysis = TraceText()
                                     .op("aten::Conv2d", 1, 1)
                                     .host("cpu_op", "a", 2, 1, 1, R"("Input Dims":[[64,  1024]],"id":1024)")
                                     .host("cpu_op", "b", 3, 1, 1, R"("file":"C:\\conv.py","id":10245)")
                                     .analyse();
    const auto count = [&](std::string_view text) { return search(*analysis, text)->count(); };
    CHECK(count("CONV") == 2);
    CHECK(count("[64, 1024]") == 1);
    CHECK(count("input dims") == 1);
    CHECK(count("1024") == 1);
    CHECK(count("10245") == 1);
    CHECK(count("c:\\conv") == 1);
    CHECK(count("absent") == 0);
}

TEST_CASE("Only C++ signatures are shortened", "[trace]")
{
    CHECK(shortKernelName("void at::native::(anonymous namespace)::fill<4, c10::Half>(int, std::array<char*, 1ul>)") ==
          "fill<4, Half>");
    CHECK(shortKernelName("void a::k<a::copy(a::It&)::{lambda()#3}::operator()() const::{lambda(float)#1} >(int)") ==
          "k<copy>");
    CHECK(shortKernelName("aten::mm") == "aten::mm");
    CHECK(shortKernelName("Memcpy HtoD (Pinned -> Device)") == "Memcpy HtoD (Pinned -> Device)");
}

} // namespace assay::test
