// `assay-cli trace ranks` on many machines. The first process runs that command, and deals the files out to all the
// processes; each summarises its share, on its own cores, and sends the summaries back.
#include "analysis/core/text.h"
#include "app/cli/command_line.h"
#include "app/cli/trace/ranks.h"
#include "app/end_process.h"

#include <mpi.h>

#include <iostream>

namespace assay::cli {

namespace {

using namespace trace::ranks;
namespace fs = std::filesystem;

constexpr int kFirst = 0;
/// MPI counts in ints.
constexpr std::size_t kMostAtOnce = std::size_t{1} << 30;

struct World {
    int own = 0;
    int size = 1;
};

/// `transfer(data, count, type)` is a send, a receive or a broadcast. The length goes first.
void convey(std::string& bytes, const std::function<void(void*, int, MPI_Datatype)>& transfer)
{
    std::uint64_t length = bytes.size();
    transfer(&length, 1, MPI_UINT64_T);
    bytes.resize(length);
    for (std::size_t at = 0; at < length; at += kMostAtOnce) {
        transfer(bytes.data() + at, static_cast<int>(std::min(length - at, kMostAtOnce)), MPI_BYTE);
    }
}

/// Tells every process the files, or learns them. No files means that there is nothing to do.
std::vector<fs::path> shareFiles(std::span<const fs::path> files)
{
    std::string names;
    for (const fs::path& file : files) {
        names.append(file.string()) += '\0';
    }
    convey(names,
           [](void* data, int count, MPI_Datatype type) { MPI_Bcast(data, count, type, kFirst, MPI_COMM_WORLD); });
    const std::vector<std::string_view> parts = split(names, '\0');
    return {parts.begin(), parts.end()};
}

/// Process p of n has the files p, p + n, and so on. No cache is used, as the machines may not share one.
Summaries summariseShare(std::span<const fs::path> files, World world, const Progress& progress)
{
    std::vector<fs::path> share;
    for (auto at = static_cast<std::size_t>(world.own); at < files.size(); at += static_cast<std::size_t>(world.size)) {
        share.push_back(files[at]);
    }
    return summariseFiles(share, {}, progress).value();
}

void serve(World world)
{
    for (const FileSummary& summary : summariseShare(shareFiles({}), world, {}).files) {
        std::string bytes = pack(summary);
        convey(bytes, [](void* data, int count, MPI_Datatype type) {
            MPI_Send(data, count, type, kFirst, 0, MPI_COMM_WORLD);
        });
    }
}

Summaries collect(std::span<const fs::path> files, World world, const Progress& progress)
{
    Summaries own = summariseShare(shareFiles(files), world, progress);
    Summaries all{.suspect = own.suspect};
    const auto size = static_cast<std::size_t>(world.size);
    for (std::size_t at = 0; at < files.size(); ++at) {
        const auto sender = static_cast<int>(at % size);
        std::string bytes;
        if (sender != kFirst) {
            convey(bytes, [sender](void* data, int count, MPI_Datatype type) {
                MPI_Recv(data, count, type, sender, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            });
        }
        all.files.push_back(sender == kFirst ? std::move(own.files[at / size]) : unpack(bytes));
    }
    return all;
}

int lead(World world, int argc, char** argv)
{
    enum class Stage : std::uint8_t { Starting, Collecting, Collected };
    Stage stage = Stage::Starting;
    const auto summarise = [&](std::span<const fs::path> files, const std::optional<Cache>&, const Progress& progress) {
        stage = Stage::Collecting;
        Summaries summaries = collect(files, world, progress);
        stage = Stage::Collected;
        return summaries;
    };
    const int status = runCommandLine("assay-mpi", "Assay's analysis of many ranks, under mpirun or srun.",
                                      {{"trace", "GPU traces", {ranksCommand(summarise)}}}, argc, argv);
    // The others must not be left waiting.
    if (stage == Stage::Starting) {
        shareFiles({});
    } else if (stage == Stage::Collecting) {
        MPI_Abort(MPI_COMM_WORLD, status);
    }
    return status;
}

} // namespace

} // namespace assay::cli

int main(int argc, char** argv)
{
    int threading = 0;
    assay::cli::World world;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &world.own);
    MPI_Comm_size(MPI_COMM_WORLD, &world.size);
    int status = 0;
    try {
        if (world.own == assay::cli::kFirst) {
            status = assay::cli::lead(world, argc, argv);
        } else {
            assay::cli::serve(world);
        }
    } catch (const std::exception& error) {
        std::cerr << "assay-mpi: error: " << error.what() << '\n';
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    MPI_Finalize();
    assay::endProcess(status);
}
