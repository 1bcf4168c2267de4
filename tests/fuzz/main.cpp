// libFuzzer's entry points. It passes over options with two dashes, which are these:
//
//     --target=NAME    without it, the names are listed
//     --seeds=DIR      writes the seeds there first
//     --mutants=N      and N changed copies of them, which are the same in every run
#include "analysis/core/text.h"
#include "tests/fuzz/mutation.h"
#include "tests/fuzz/target.h"

#include <fmt/format.h>

#include <cstring>
#include <fstream>
#include <map>

namespace assay::fuzz {

namespace {

constexpr std::size_t kMostFiles = 256;

void write(const fs::path& file, std::string_view content)
{
    std::ofstream(file, std::ios::binary) << content;
}

class Session {
public:
    explicit Session(const Target& target)
        : m_use(target.prepare(m_folder))
    {
        for (const Seed& seed : m_folder.seeds()) {
            if (std::ranges::count(m_files, seed.file, &Seed::file) == 0) {
                m_files.push_back({seed.file, test::contentOf(seed.file)});
            }
        }
        if (m_files.empty() || m_files.size() > kMostFiles) {
            throw std::logic_error("A target needs from 1 to 256 files.");
        }
    }

    void writeSeeds(const fs::path& folder, std::size_t mutantCount) const
    {
        fs::create_directories(folder);
        const std::vector<Seed>& seeds = m_folder.seeds();
        for (std::size_t at = 0; at < seeds.size() + mutantCount; ++at) {
            const auto& [file, content] = seeds[at % seeds.size()];
            test::Random random(static_cast<unsigned>(at));
            const auto choice = static_cast<char>(std::ranges::find(m_files, file, &Seed::file) - m_files.begin());
            write(folder / fmt::format("seed-{}", at),
                  choice + (at < seeds.size() ? content : mutated(random, content)));
        }
    }

    void run(std::string_view input) const
    {
        if (!input.empty()) {
            const auto& [file, original] = m_files[static_cast<unsigned char>(input.front()) % m_files.size()];
            write(file, input.substr(1));
            m_use(file);
            write(file, original);
        }
    }

private:
    Folder m_folder;
    Use m_use;
    std::vector<Seed> m_files; ///< as the other inputs must find them
};

std::unique_ptr<Session>& session()
{
    static std::unique_ptr<Session> only;
    return only;
}

void start(std::span<char*> arguments)
{
    const auto option = [&](std::string_view prefix) {
        for (std::string_view argument : arguments) {
            if (removePrefix(argument, prefix)) {
                return argument;
            }
        }
        return std::string_view();
    };
    std::vector<Target> targets = traceTargets();
    std::ranges::copy(documentTargets(), std::back_inserter(targets));
    const auto target = std::ranges::find(targets, option("--target="), &Target::name);
    if (target == targets.end()) {
        for (const Target& each : targets) {
            fmt::print("{}\n", each.name);
        }
        std::exit(option("--target=").empty() ? 0 : 2); // NOLINT(concurrency-mt-unsafe): there is one thread
    }
    session() = std::make_unique<Session>(*target);
    if (const fs::path folder = option("--seeds="); !folder.empty()) {
        session()->writeSeeds(folder, static_cast<std::size_t>(toInteger(option("--mutants=")).value_or(0)));
    }
}

} // namespace

} // namespace assay::fuzz

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer's signatures
extern "C" {

std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t mostSize);

int LLVMFuzzerInitialize(int* count, char*** arguments)
{
    assay::fuzz::start({*arguments, static_cast<std::size_t>(*count)});
    return 0;
}

int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
{
    assay::fuzz::session()->run({data, size});
    return 0;
}

std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t mostSize, unsigned seed)
{
    assay::test::Random random(seed);
    if (size == 0 || std::memchr(data + 1, 0, size - 1) != nullptr || random.oneIn(3)) {
        return LLVMFuzzerMutate(data, size, mostSize);
    }
    return 1 + assay::fuzz::mutated(random, {data + 1, size - 1}).copy(data + 1, mostSize - 1);
}
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
