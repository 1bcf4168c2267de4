// An entry is a run of records, each a header and a zstd frame. The first holds the size of every part; the others
// hold the parts, in pieces.
#include "analysis/core/io/cache.h"

#include "analysis/core/io/files.h"
#include "analysis/core/io/input_file.h"
#include "analysis/core/io/memory.h"
#include "analysis/core/string_pool.h"
#include "analysis/core/text.h"

#include <QTemporaryFile>

#include <fmt/format.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>
#include <zstd.h>

#include <atomic>
#include <numeric>

namespace assay {

namespace fs = std::filesystem;

namespace {

constexpr std::int64_t kDefaultLimitMib = 4096;
constexpr std::size_t kPieceBytes = std::size_t{512} << 10;
/// Negative levels skip entropy coding: a third larger, and twice as quick to read.
constexpr int kZstdLevel = -1;
constexpr std::string_view kExtension = ".assay-cache";

/// Precedes each compressed piece.
struct RecordHeader {
    std::uint64_t size = 0;
    std::uint64_t checksum = 0;
};

struct Record {
    std::size_t number = 0;
    RecordHeader header;
    std::string frame;

    /// Includes the key and the number, so that a record from another entry or position fails too.
    [[nodiscard]] std::uint64_t checksumFor(std::string_view key) const
    {
        return hashText(fmt::format("{} {} {}", hashText(frame), number, key));
    }
};

template <typename Byte>
void appendPieces(std::vector<std::span<Byte>>& pieces, std::span<Byte> part)
{
    for (std::size_t at = 0; at < part.size(); at += kPieceBytes) {
        pieces.push_back(part.subspan(at, std::min(kPieceBytes, part.size() - at)));
    }
}

Record pack(std::size_t number, std::span<const std::byte> piece, std::string_view key)
{
    Record record{.number = number, .frame = std::string(ZSTD_compressBound(piece.size()), '\0')};
    const std::size_t size =
        ZSTD_compress(record.frame.data(), record.frame.size(), piece.data(), piece.size(), kZstdLevel);
    record.frame.resize(ZSTD_isError(size) != 0 ? 0 : size);
    record.header = {record.frame.size(), record.checksumFor(key)};
    return record;
}

bool unpack(const Record& record, std::span<std::byte> piece, std::string_view key)
{
    return record.header.checksum == record.checksumFor(key) &&
           ZSTD_decompress(piece.data(), piece.size(), record.frame.data(), record.frame.size()) == piece.size();
}

/// A record that cannot be read comes back in a state that unpack() rejects.
Record readRecord(InputFile& file, std::size_t number)
{
    Record record{.number = number};
    const std::span header(reinterpret_cast<char*>(&record.header), sizeof record.header);
    if (file.read(header) == header.size() && record.header.size <= ZSTD_compressBound(kPieceBytes)) {
        record.frame.resize(record.header.size);
        record.frame.resize(file.read(record.frame).value_or(0));
    }
    return record;
}

std::size_t piecesInFlight()
{
    return 2 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
}

/// Counts through [first, last) until `ok` is false.
auto numbers(std::size_t first, std::size_t last, const std::atomic<bool>& ok)
{
    return tbb::make_filter<void, std::size_t>(
        tbb::filter_mode::serial_in_order,
        [next = std::make_shared<std::size_t>(first), last, &ok](tbb::flow_control& flow) {
            if (*next == last || !ok) {
                flow.stop();
            }
            return (*next)++;
        });
}

double fractionOf(std::size_t done, std::size_t all)
{
    return static_cast<double>(done) / static_cast<double>(all);
}

} // namespace

Cache::Cache(fs::path folder, std::uint64_t limitBytes)
    : m_folder(std::move(folder))
    , m_limitBytes(limitBytes)
{
}

Cache Cache::ofUser()
{
    const std::int64_t mib = toInteger(qgetenv("ASSAY_CACHE_MIB").toStdString()).value_or(kDefaultLimitMib);
    return {cacheFolder(), static_cast<std::uint64_t>(std::clamp<std::int64_t>(mib, 0, std::int64_t{1} << 40)) << 20};
}

fs::path Cache::pathOf(std::string_view name) const
{
    return m_folder / fmt::format("{:016x}{}", hashText(name), kExtension);
}

void Cache::write(std::string_view name, std::string_view key, std::span<const std::span<const std::byte>> parts,
                  const Progress& progress) const
{
    std::vector<std::uint64_t> sizes;
    std::ranges::transform(parts, std::back_inserter(sizes), std::ranges::size);
    std::vector<std::span<const std::byte>> pieces{std::as_bytes(std::span(sizes))};
    for (const std::span<const std::byte> part : parts) {
        appendPieces(pieces, part);
    }

    std::error_code error;
    fs::create_directories(m_folder, error);
    QTemporaryFile file(QFile::decodeName((m_folder / fmt::format("partial-XXXXXX{}", kExtension)).c_str()));
    std::atomic<bool> ok = file.open();
    const auto compress = [&](std::size_t number) { return pack(number, pieces[number], key); };
    const auto append = [&](const Record& record) {
        ok = ok && !progress.isCancelled() &&
             file.write(reinterpret_cast<const char*>(&record.header), sizeof record.header) >= 0 &&
             file.write(record.frame.data(), std::ssize(record.frame)) >= 0 &&
             std::cmp_less_equal(file.pos(), m_limitBytes);
        progress.report("Writing the cache", fractionOf(record.number, pieces.size()));
    };
    tbb::parallel_pipeline(piecesInFlight(),
                           numbers(0, pieces.size(), ok) &
                               tbb::make_filter<std::size_t, Record>(tbb::filter_mode::parallel, compress) &
                               tbb::make_filter<Record, void>(tbb::filter_mode::serial_in_order, append));
    if (ok && file.flush()) {
        fs::rename(QFile::encodeName(file.fileName()).toStdString(), pathOf(name), error);
    }
    file.remove();
    prune();
}

bool Cache::read(std::string_view name, std::string_view key, std::span<const Allocate> parts,
                 const Progress& progress) const
{
    const auto file = InputFile::open(pathOf(name), progress);
    std::vector<std::uint64_t> sizes(parts.size());
    if (!file || !unpack(readRecord(**file, 0), std::as_writable_bytes(std::span(sizes)), key)) {
        return false;
    }
    // What is built on an entry needs as much again. A miss leaves the refusal to the reader, which can explain it.
    if (std::reduce(sizes.begin(), sizes.end()) > availableMemory() / 2) {
        return false;
    }
    std::vector<std::span<std::byte>> pieces(1);
    for (std::size_t part = 0; part < parts.size(); ++part) {
        const std::span<std::byte> room = parts[part](sizes[part]);
        if (room.size() != sizes[part]) {
            return false;
        }
        appendPieces(pieces, room);
    }

    std::atomic<bool> ok = true;
    const auto fetch = [&](std::size_t number) {
        progress.report("Reading the cache", fractionOf(number, pieces.size()));
        return readRecord(**file, number);
    };
    const auto decompress = [&](const Record& record) {
        if (!unpack(record, pieces[record.number], key)) {
            ok = false;
        }
    };
    tbb::parallel_pipeline(piecesInFlight(),
                           numbers(1, pieces.size(), ok) &
                               tbb::make_filter<std::size_t, Record>(tbb::filter_mode::serial_in_order, fetch) &
                               tbb::make_filter<Record, void>(tbb::filter_mode::parallel, decompress));
    std::error_code error;
    fs::last_write_time(pathOf(name), fs::file_time_type::clock::now(), error);
    return ok;
}

void Cache::prune() const
{
    struct Entry {
        fs::file_time_type usedAt;
        std::uint64_t bytes;
        fs::path path;
    };
    std::vector<Entry> entries;
    std::error_code error;
    for (fs::directory_iterator at(m_folder, error); !error && at != fs::directory_iterator(); at.increment(error)) {
        std::error_code gone; // another run may be pruning too
        Entry entry{at->last_write_time(gone), at->file_size(gone), at->path()};
        if (!gone && entry.path.extension() == kExtension) {
            entries.push_back(std::move(entry));
        }
    }
    std::ranges::sort(entries, std::greater(), &Entry::usedAt);
    std::uint64_t keptBytes = 0;
    for (const Entry& entry : entries) {
        keptBytes += entry.bytes;
        if (keptBytes > m_limitBytes) {
            fs::remove(entry.path, error);
        }
    }
}

} // namespace assay
