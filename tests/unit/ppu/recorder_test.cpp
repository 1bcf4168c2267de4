#define PPU_TIMELINE_ENABLED
#include "analysis/core/io/process.h"
#include "analysis/core/text.h"
#include "analysis/ppu/timeline/buffer.h"
#include "resources/ppu/ppu_timeline.cuh"
#include "tests/support/ppu.h"
#include "tests/support/random.h"

namespace assay::test {

using namespace ppu;
namespace recorder = ppu_acu_profile::timeline;

namespace {

using Fact = std::tuple<std::uint32_t, Nanoseconds, Nanoseconds, SiteId, SiteKind, std::uint32_t, std::uint16_t>;

std::string newBuffer(recorder::u32 ownerCount, recorder::u32 slots)
{
    std::string bytes(recorder::allocation_bytes(ownerCount, slots), 'x');
    REQUIRE(recorder::initialize_host_buffer(bytes.data(), bytes.size(), ownerCount, slots, 4, 2, 1, 64, 1, 1, 7));
    return bytes;
}

/// Runs random probes in one thread, and notes the events that they stand for.
void recordOwner(Random& random, std::string& bytes, std::uint32_t owner, std::vector<Fact>& facts)
{
    recorder::SimulatedThread& thread = recorder::simulated_thread() = {owner, 33, (1ULL << 63U) + random.below(1000)};
    const recorder::u64 origin = thread.now;
    const auto nowNs = [&] { return static_cast<Nanoseconds>(thread.now - origin); };
    recorder::Recorder(bytes.data(), owner, false).mark(0);
    recorder::Recorder trace(bytes.data(), owner, true);
    std::array<std::vector<Fact>, 3> open;
    const auto close = [&](recorder::u16 site) {
        trace.range_end(site);
        std::get<2>(facts.emplace_back(open[site].back())) = nowNs();
        open[site].pop_back();
    };
    for (int probe = 0; probe < 20; ++probe, thread.now += random.below(3)) {
        const auto site = static_cast<recorder::u16>(random.below(open.size()));
        const auto payload = static_cast<std::uint32_t>(random.below(1ULL << 32U));
        const auto flags = static_cast<std::uint16_t>(random.below(1U << 13U));
        const SiteKind kind = random.among({SiteKind::Range, SiteKind::Range, SiteKind::Instant, SiteKind::Counter});
        const Fact fact{owner, nowNs(), nowNs(), SiteId{site}, kind, payload, flags};
        if (kind != SiteKind::Range) {
            kind == SiteKind::Instant ? trace.mark(site, payload, flags) : trace.count(site, payload, flags);
            facts.push_back(fact);
        } else if (!open[site].empty() && random.oneIn(2)) {
            close(static_cast<recorder::u16>(site));
        } else if (random.oneIn(3)) {
            const recorder::u64 begin = trace.timestamp();
            thread.now += 5;
            trace.range_at(site, begin, trace.timestamp(), payload, flags);
            std::get<2>(facts.emplace_back(fact)) = nowNs();
        } else {
            trace.range_begin(site, payload, flags);
            open[site].push_back(fact);
        }
    }
    for (std::size_t site = 0; site < open.size(); ++site) {
        while (!open[site].empty()) {
            close(static_cast<recorder::u16>(site));
        }
    }
}

std::string refusalOf(std::string_view bytes)
{
    return orRejection([&] { return Buffer(bytes, "buffer").ownerCount(); }).error().message;
}

} // namespace

TEST_CASE("What the recorder writes decodes to what was recorded", "[ppu]")
{
    forSeeds(100, [](Random& random) {
        const auto ownerCount = static_cast<std::uint32_t>(random.between(1, 8));
        std::string bytes = newBuffer(ownerCount, 40);
        Timeline timeline{
            .sites = {{SiteId{0}, SiteKind::Any}, {SiteId{1}, SiteKind::Any}, {SiteId{2}, SiteKind::Any}}};
        std::vector<Fact> expected;
        for (std::uint32_t owner = 0; owner < ownerCount; ++owner) {
            timeline.owners.push_back({owner, 33});
            recordOwner(random, bytes, owner, expected);
        }
        const Buffer buffer(bytes, "buffer");
        CHECK(buffer.launch().grid == Extent{{4, 2, 1}});
        buffer.decodeInto(timeline);

        std::vector<Fact> found;
        found.reserve(timeline.events.size());
        for (const Event& event : timeline.events) {
            found.emplace_back(event.owner, event.time.startNs, event.time.endNs, event.site, event.kind,
                               event.begin.payload, event.begin.flags);
        }
        CHECK(std::ranges::is_sorted(timeline.events, {}, [](const Event& each) {
            return std::tuple(each.owner, each.time.startNs, each.site);
        }));
        CHECK(std::ranges::is_permutation(found, expected));
    });
}

TEST_CASE("The recorder reports its misuse in the header, and stays inside its buffer", "[ppu]")
{
    std::string bytes = newBuffer(1, 1);
    recorder::Recorder trace(bytes.data(), 0, true);
    trace.mark(1);
    const std::string full = bytes;
    trace.mark(2);
    CHECK(contains(refusalOf(bytes), "overflow"));
    recorder::Recorder(bytes.data(), 0, true).mark(3);
    CHECK(contains(refusalOf(bytes), "duplicate_owner"));
    recorder::Recorder(bytes.data(), 1, true).mark(4);
    CHECK(contains(refusalOf(bytes), "bad_owner"));
    CHECK(bytes.substr(64) == full.substr(64));

    CHECK(recorder::allocation_bytes(3, 5) == 64 + (16 * 15) + (8 * 3));
    CHECK(recorder::allocation_bytes(1U << 16U, 1U << 16U) == 0);
    CHECK_FALSE(recorder::initialize_host_buffer(bytes.data(), bytes.size() - 1, 1, 1, 1, 1, 1, 1, 1, 1, 0));
}

TEST_CASE("A recorded buffer gets a manifest with no hash typed, and decodes at decision grade", "[ppu]")
{
    const PpuStudy study;
    const std::string folder = study.file("timeline/attempt-1").string() + '/';
    std::string bytes = newBuffer(1, 2);
    recorder::simulated_thread() = {5, 32, 100};
    recorder::Recorder(bytes.data(), 0, true).range_at(1, 100, 350);
    REQUIRE(recorder::save_host_buffer(bytes.data(), bytes.size(), (folder + "own.bin").c_str()));
    CHECK_FALSE(recorder::save_host_buffer(bytes.data(), 1, (folder + "own.bin").c_str()));

    StepValues values{{"raw", {folder + "own.bin"}},
                      {"kernel", {folder + "kernel.txt"}},
                      {"source", {folder + "kernel.txt"}},
                      {"binary", {folder + "binary.txt"}},
                      {"workload-input", {folder + "workload.txt"}},
                      {"kernel-duration-ns", {"400"}},
                      {"device", {"0"}},
                      {"output-prefix", {folder + "own"}}};
    for (const StepArgument& argument : stepNamed("manifest").arguments) {
        values.try_emplace(argument.option, std::vector<std::string>{argument.fallback.empty() ? "text" : ""});
    }
    REQUIRE(stepNamed("manifest").run(values, {}));
    CHECK(stepNamed("manifest").run(values, {}).error().rule == "exists");

    Examiner examiner;
    const auto receipt =
        decode(examiner, {folder + "own.bin", folder + "own.manifest.json", folder + "fine.timeline.events.json"});
    CHECK(receipt->isReusable());
    CHECK(receipt->timeline.owners.at(0).block == 5);
    CHECK(receipt->timeline.events.at(0).time == Interval{0, 250});
    CHECK(receipt->problems.at(0).rule == "TL-PROBED");
}

TEST_CASE("nvcc compiles the recorder, to nothing unless it is enabled", "[ppu]")
{
    if (!findProgram("nvcc")) {
        WARN("SKIPPED: there is no nvcc");
        return;
    }
    const Scratch scratch;
    for (const bool isEnabled : {true, false}) {
        const ProcessOutcome outcome =
            runProcess({{"nvcc", "-std=c++17", "-Werror=all-warnings", "-ptx",
                         isEnabled ? "-DPPU_TIMELINE_ENABLED" : "-DNDEBUG",
                         sourceFile("resources/ppu/recorder_example.cu"), "-o", scratch / "out.ptx"}})
                .value();
        INFO(outcome.err);
        REQUIRE(outcome.succeeded());
        const std::string code = contentOf(scratch / "out.ptx");
        CHECK(contains(code, "globaltimer") == isEnabled);
        CHECK(contains(code, "atom.") == isEnabled);
        CHECK_FALSE(contains(code, "membar"));
    }
}

} // namespace assay::test
