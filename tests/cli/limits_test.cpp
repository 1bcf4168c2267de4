// Input that is built to exhaust the machine, or to reach outside its folder. Each is refused under caps on memory and
// processor time that ordinary work of its apparent size stays far below.
#include "analysis/core/text.h"
#include "tests/cli/run.h"
#include "tests/support/import_samples.h"

#include <nlohmann/json.hpp>
#include <zstd.h>

namespace assay::test {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t kDeep = 1'000'000;

/// The rule of the first error. A program that passes a cap is killed, which fails the test.
std::string refusalOf(const Texts& command)
{
#ifdef __SANITIZE_ADDRESS__
    Texts arguments{"--cpu=120"}; // its shadow memory would count as data
#else
    Texts arguments{"--cpu=20", "--data=3000000000"};
#endif
    arguments.insert(arguments.end(), {kCli, "--json"});
    arguments.insert(arguments.end(), command.begin(), command.end());
    const Run ran = run("prlimit", arguments);
    const nlohmann::json answer = nlohmann::json::parse(ran.out);
    for (const nlohmann::json& diagnostic : answer["diagnostics"]) {
        if (diagnostic["severity"] == "error" && ran.status == 1) {
            return diagnostic["rule"];
        }
    }
    return "none: " + ran.err;
}

std::string repeated(std::string_view text, std::size_t count)
{
    std::string all;
    while (count-- > 0) {
        all += text;
    }
    return all;
}

/// `start` and then 64 GiB of `filler`, in about 2 MB.
std::string bomb(const std::string& start, char filler)
{
    const auto frameOf = [](const std::string& content) {
        std::string frame(ZSTD_compressBound(content.size()), '\0');
        frame.resize(ZSTD_compress(frame.data(), frame.size(), content.data(), content.size(), 1));
        return frame;
    };
    return frameOf(start) + repeated(frameOf(std::string(std::size_t{16} << 20, filler)), 4096);
}

std::string yamlBomb()
{
    std::string text = "a0: &a0 [lol, lol, lol, lol, lol, lol, lol, lol, lol, lol]\n";
    for (int level = 1; level < 12; ++level) {
        const std::string name = "a" + std::to_string(level);
        text.append(name).append(": &").append(name).append(" [");
        text.append(repeated("*a" + std::to_string(level - 1) + ", ", 10)).append("]\n");
    }
    return text;
}

struct Example : Scratch {
    Example() { fs::copy(sourceFile("resources/example"), *this / "", fs::copy_options::recursive); }

    std::string change(std::string_view name, std::string_view from, std::string_view to)
    {
        std::string text = contentOf(*this / name);
        return write(name, text.replace(text.find(from), from.size(), to));
    }
};

} // namespace

TEST_CASE("Deep nesting is refused in every kind of document", "[cli][limits]")
{
    Example example;
    const std::string deep = R"("deep": )" + std::string(kDeep, '[') + std::string(kDeep, ']') + ", ";
    CHECK(refusalOf({"check", example.change("assay.json", R"("title")", deep + R"("title")")}) == "too_large");
    CHECK(refusalOf({"check", example.change("llk/second/review.wormhole.json", R"("mode")", deep + R"("mode")")}) ==
          "M00");
    CHECK(refusalOf({"check", example.change("spill/backends/study.json", R"("name")", deep + R"("name")")}) ==
          "too_large");
    CHECK(refusalOf({"check", example.change("ppu/calibration/spec.json", R"("measurements")",
                                             deep + R"("measurements")")}) == "EV-JSON");
    CHECK(refusalOf({"check", example.change("spill/capsule.yaml", "ARTIFACT_INDEX: {}",
                                             "ARTIFACT_INDEX: " + std::string(kDeep, '['))}) == "CAP01");
    CHECK(refusalOf({"trace", "table", example / "prefetched.json.gz", "ops_summary", "--models",
                     example.write("deep.ops", "model m:\n  flops = " + std::string(kDeep, '('))}) == "bad_model");
}

TEST_CASE("A compression bomb is refused", "[cli][limits]")
{
    Scratch scratch;
    const auto traceRefusal = [&](const std::string& start, char filler) {
        return refusalOf({"trace", "summary", scratch.write("bomb.zst", bomb(start, filler))});
    };
    CHECK(traceRefusal(R"({"traceEvents": [{"ph": "X", "name": ")", 'a') == "too_large");
    CHECK(traceRefusal(R"({"traceEvents": [{"ph": "X", "args": )", '[') == "too_large");
    CHECK(traceRefusal(R"({"rocprofiler-sdk-tool": [{"metadata": ")", 'a') == "too_large");
    CHECK(traceRefusal(R"({"traceEvents": [)", ' ') == "too_large");
    CHECK(traceRefusal(rocprofCsvSample(), 'a') == "too_large");
    CHECK(traceRefusal(perfettoSample() + "\x0a\xff\xff\xff\xff\x7f", 'a') == "too_large");
    CHECK(refusalOf({"llk", "audit", scratch.write("facts.zst", bomb(R"({"arch": ")", 'a')), "--arch", "wormhole"}) ==
          "too_large");
}

TEST_CASE("Aliases that expand without end are refused", "[cli][limits]")
{
    Example example;
    CHECK(refusalOf({"plan", "enumerate", example.write("bomb.yaml", yamlBomb())}) == "too_large");
    CHECK(refusalOf({"spill", "analyze", example.write("study.yaml", yamlBomb())}) == "ST01");
    CHECK(refusalOf({"check", example.change("spill/capsule.yaml", "ARTIFACT_INDEX: {}\n", yamlBomb())}) == "CAP01");
}

TEST_CASE("Counts that a header only claims allocate nothing", "[cli][limits]")
{
    Example example;
    const std::string attempt = "ppu/timeline/attempt-1/fine.timeline";
    constexpr std::size_t kCountsAt = 16; // capacity, owners, and records of each
    example.write(attempt + ".bin",
                  contentOf(example / (attempt + ".bin")).replace(kCountsAt, 12, "\0\0\0\x40\0\x80\0\0\0\x80\0\0", 12));
    CHECK(refusalOf({"check", example / (attempt + ".manifest.json")}) == "TL-SIZE");
    example.write("ppu/acu/attempt-1/profile.acurep", "\x0a\xff\xff\xff\xff\xff\xff\xff\x7f");
    CHECK(refusalOf({"check", example / "ppu/acu/attempt-1/profile.collection.json"}) == "ACU-REPORT");
    CHECK(refusalOf({"plan", "enumerate", "matmul", "--mesh", "65536x65536"}) == "bad_mesh");
    CHECK(refusalOf({"plan", "enumerate", "sdpa", "--mesh", "2x2x2x2x2x2"}) == "too_many_candidates");
}

TEST_CASE("A file that never ends is refused", "[cli][limits]")
{
    Example example;
    fs::remove(example / "assay.json");
    fs::create_symlink("/dev/zero", example / "assay.json");
    CHECK(refusalOf({"relink", example / "", example / "prefetched.json.gz"}) == "too_large");
    CHECK(refusalOf({"trace", "summary", "/dev/zero"}) == "not_a_trace");
    CHECK(refusalOf({"llk", "audit", "/dev/zero", "--arch", "wormhole"}) == "too_large");
}

TEST_CASE("A path that leaves its folder is refused", "[cli][limits]")
{
    Example example;
    CHECK(refusalOf({"check", example.change("spill/backends/study.json", "hint1.csv", "../capsule.yaml")}) == "ST04");
    CHECK(refusalOf({"check", example.change("ppu/timeline/attempt-1/fine.timeline.manifest.json", "probed.txt",
                                             "../attempt-2/probed.txt")}) == "EV-PATH");

    example.write("packed/manifest.json", "{}");
    example.write("packed/stray", "from the archive");
    const std::string target = example / "outside";
    for (const std::string& name : {target, repeated("../", 12) + target}) {
        REQUIRE(run("tar", {"-C", example / "packed", "-Pcf", example / "bundle.tar.zst",
                            "--transform=s|stray|" + name + '|', "manifest.json", "stray"})
                    .status == 0);
        CHECK(refusalOf({"check", example / "bundle.tar.zst"}) == "bad_archive");
        CHECK(!fs::exists(target));
    }
}

} // namespace assay::test
