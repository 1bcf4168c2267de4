#include "analysis/core/io/cache.h"
#include "tests/support/random.h"
#include "tests/support/scratch.h"

#include <thread>

namespace assay::test {

namespace fs = std::filesystem;

namespace {

constexpr std::uint64_t kRoomy = std::uint64_t{1} << 30;

struct Sample {
    Column<std::int64_t> numbers;
    Column<char> nothing;
    std::int64_t seed = 0;

    static void storedFields(auto& self, auto& archive) { archive(self.numbers, self.nothing, self.seed); }

    bool operator==(const Sample& other) const
    {
        return seed == other.seed && nothing.empty() && std::ranges::equal(numbers, other.numbers);
    }
};

/// Incompressible, so that its size on disk is known.
Sample sampleOf(std::int64_t seed, std::size_t bytes)
{
    Sample sample{.seed = seed};
    std::ranges::generate(sample.numbers.extend(bytes / 8), std::mt19937_64(static_cast<std::uint64_t>(seed)));
    return sample;
}

std::vector<fs::path> filesIn(const fs::path& folder)
{
    return {fs::directory_iterator(folder), {}};
}

} // namespace

TEST_CASE("A cache entry is found only under its own key, and only whole", "[core]")
{
    Scratch scratch;
    const Cache cache(scratch / "cache", kRoomy);
    const Sample sample = sampleOf(1, 1'200'000);
    cache.store("name", "key", sample, {});
    REQUIRE(cache.load<Sample>("name", "key", {}) == sample);
    CHECK(!cache.load<Sample>("name", "another key", {}));
    CHECK(!cache.load<Sample>("another name", "key", {}));

    const fs::path entry = filesIn(scratch / "cache").front();
    const std::string bytes = contentOf(entry);
    forSeeds(80, [&](Random& random) {
        const std::size_t at = random.below(random.oneIn(2) ? 100 : bytes.size());
        std::string damaged = bytes;
        damaged[at] = static_cast<char>(damaged[at] ^ (1 << random.below(8)));
        scratch.write(entry.string(), random.oneIn(2) ? damaged : bytes.substr(0, at));
        REQUIRE(!cache.load<Sample>("name", "key", {}));
    });
}

TEST_CASE("The cache keeps its limit by dropping what was used longest ago", "[core]")
{
    Scratch scratch;
    const fs::path other = scratch.write("cache/not-ours.txt", std::string(500'000, 'x'));
    const Cache cache(scratch / "cache", 250'000);
    cache.store("a", "", sampleOf(1, 100'000), {});
    cache.store("b", "", sampleOf(2, 100'000), {});
    for (const fs::path& file : filesIn(scratch / "cache")) {
        fs::last_write_time(file, fs::file_time_type::clock::now() - std::chrono::hours(1));
    }
    REQUIRE(cache.load<Sample>("a", "", {}));
    cache.store("c", "", sampleOf(3, 100'000), {});
    cache.store("too large", "", sampleOf(4, 300'000), {});

    CHECK(cache.load<Sample>("a", "", {}));
    CHECK(!cache.load<Sample>("b", "", {}));
    CHECK(cache.load<Sample>("c", "", {}));
    CHECK(fs::exists(other));
    CHECK(filesIn(scratch / "cache").size() == 3);
}

TEST_CASE("Concurrent writers and readers see only whole cache entries", "[core]")
{
    const Scratch scratch;
    const Cache cache(scratch / "cache", kRoomy);
    constexpr std::size_t kBytes = 700'000;
    std::atomic<int> whole = 0;
    {
        std::vector<std::jthread> threads(4);
        std::int64_t seed = 0;
        for (std::jthread& thread : threads) {
            thread = std::jthread([&, sample = sampleOf(++seed, kBytes)] {
                for (int round = 0; round < 5; ++round) {
                    cache.store("name", "key", sample, {});
                    const std::optional<Sample> read = cache.load<Sample>("name", "key", {});
                    whole += read && *read == sampleOf(read->seed, kBytes) ? 1 : 0;
                }
            });
        }
    }
    CHECK(whole == 20);
    CHECK(filesIn(scratch / "cache").size() == 1);
}

TEST_CASE("A cache folder that cannot be made is only a miss", "[core]")
{
    Scratch scratch;
    const Cache cache(scratch.write("a file", "") / "cache", kRoomy);
    cache.store("name", "key", sampleOf(1, 80), {});
    CHECK(!cache.load<Sample>("name", "key", {}));
}

} // namespace assay::test
