#include "analysis/ppu/timeline/buffer.h"

#include "analysis/core/text.h"

#include <fmt/format.h>

#include <bit>
#include <cstring>
#include <unordered_map>

namespace assay::ppu {

static_assert(std::endian::native == std::endian::little);

namespace {

struct Header {
    std::array<char, 8> magic;
    std::array<std::uint16_t, 4> abi; ///< major, minor, and the sizes of the header and of a record
    std::uint32_t capacity;
    std::uint32_t ownerCount;
    std::uint32_t recordsPerOwner;
    std::uint32_t status;
    std::array<std::uint32_t, 3> grid;
    std::array<std::uint32_t, 3> block;
    std::uint64_t launchId;
};
static_assert(sizeof(Header) == 64);

constexpr std::size_t kRecordBytes = 16;
constexpr std::size_t kClaimBytes = 8;
constexpr std::array<std::uint16_t, 4> kAbi{1, 0, sizeof(Header), kRecordBytes};

template <typename T>
T valueAt(std::string_view bytes, std::size_t offset)
{
    T value;
    std::memcpy(&value, bytes.data() + offset, sizeof(T));
    return value;
}

std::string statusText(std::uint32_t status)
{
    constexpr auto kMeanings = std::to_array<std::string_view>({"overflow (raise records_per_owner)", "bad_header",
                                                                "bad_owner (an id is not below the owner count)",
                                                                "duplicate_owner (two threads wrote as one owner)"});
    std::vector<std::string> names;
    for (; status != 0; status &= status - 1) {
        const auto bit = static_cast<std::size_t>(std::countr_zero(status));
        names.push_back(bit < kMeanings.size() ? std::string(kMeanings[bit]) : fmt::format("unknown bit {}", bit));
    }
    return fmt::format("{}", fmt::join(names, ", "));
}

Header headerOf(std::string_view bytes, const std::filesystem::path& file)
{
    if (bytes.size() < sizeof(Header) || !bytes.starts_with(kBufferMagic)) {
        reject("TL-MAGIC", file, "The file does not start with the 64-byte header of a timeline buffer, \"PPUTL1\".");
    }
    const auto header = valueAt<Header>(bytes, 0);
    if (header.abi != kAbi) {
        reject("TL-ABI", file,
               fmt::format(R"("abi_major", "abi_minor", "header_bytes" and "record_bytes" are {}, and must be {}.)",
                           fmt::join(header.abi, ", "), fmt::join(kAbi, ", ")));
    }
    if (header.capacity == 0 || header.capacity != std::uint64_t{header.ownerCount} * header.recordsPerOwner) {
        reject("TL-CAPACITY", file,
               fmt::format("\"capacity\" is {}, and must be above 0 and equal {} owners times {} records.",
                           header.capacity, header.ownerCount, header.recordsPerOwner));
    }
    const std::uint64_t size = sizeof(Header) + (kRecordBytes * header.capacity) + (kClaimBytes * header.ownerCount);
    if (bytes.size() != size) {
        reject("TL-SIZE", file,
               fmt::format("The file has {}, and its header calls for {}. Save the whole buffer, claims included.",
                           countOf(bytes.size(), "byte"), formatCount(size)));
    }
    if (header.status != 0) {
        reject("TL-STATUS", file, fmt::format("The recorder set \"status\": {}.", statusText(header.status)));
    }
    return header;
}

} // namespace

struct Buffer::Record {
    enum class Type : std::uint8_t { Begin, End, Instant, Counter };

    std::uint64_t timestamp;
    std::uint32_t payload;
    std::uint32_t tag;

    [[nodiscard]] SiteId site() const { return static_cast<SiteId>(tag & 0xFFFFU); }
    [[nodiscard]] Type type() const { return static_cast<Type>((tag >> 16U) & 3U); }
    [[nodiscard]] std::uint16_t flags() const { return static_cast<std::uint16_t>((tag >> 18U) & 0x1FFFU); }
    [[nodiscard]] bool isCommitted() const { return tag >> 31U != 0; }
    [[nodiscard]] SiteKind kind() const
    {
        constexpr std::array kKinds{SiteKind::Range, SiteKind::Range, SiteKind::Instant, SiteKind::Counter};
        return kKinds[static_cast<std::size_t>(type())];
    }
};

Buffer::Buffer(std::string_view bytes, std::filesystem::path file)
    : m_bytes(bytes)
    , m_file(std::move(file))
{
    const Header header = headerOf(bytes, m_file);
    m_ownerCount = header.ownerCount;
    m_launch = {.id = header.launchId, .recordsPerOwner = header.recordsPerOwner};
    std::ranges::copy(header.grid, m_launch.grid.xyz.begin());
    std::ranges::copy(header.block, m_launch.block.xyz.begin());
}

std::optional<Owner> Buffer::claimOf(std::uint32_t owner) const
{
    const auto [thread, block] =
        valueAt<std::array<std::uint32_t, 2>>(m_bytes, m_bytes.size() - (kClaimBytes * (m_ownerCount - owner)));
    return thread == 0 || block == 0 ? std::nullopt : std::optional(Owner{block - 1, thread - 1});
}

Buffer::Record Buffer::recordAt(std::uint32_t owner, std::uint32_t sequence) const
{
    return valueAt<Record>(m_bytes, sizeof(Header) + (kRecordBytes * ((owner * m_launch.recordsPerOwner) + sequence)));
}

void Buffer::rejectSlot(std::string_view rule, std::uint32_t owner, std::uint32_t sequence,
                        std::string_view complaint) const
{
    const std::uint64_t slot = (owner * m_launch.recordsPerOwner) + sequence;
    reject(rule, m_file, fmt::format("Owner {}, record {} (slot {}): {}.", owner, sequence, slot, printable(complaint)),
           {.byteOffset = sizeof(Header) + (slot * kRecordBytes)});
}

std::uint32_t Buffer::checkRecords(const Timeline& timeline, std::uint32_t owner) const
{
    std::uint32_t count = 0;
    std::uint64_t earliest = 1;
    for (std::uint32_t sequence = 0; sequence < m_launch.recordsPerOwner; ++sequence) {
        const Record record = recordAt(owner, sequence);
        const auto fail = [&](std::string_view rule, std::string_view why) { rejectSlot(rule, owner, sequence, why); };
        if (!record.isCommitted()) {
            if ((record.timestamp | record.payload | record.tag) != 0) {
                fail("TL-TORN", "it is partly written, and not committed");
            }
            continue;
        }
        if (count++ != sequence) {
            fail("TL-HOLE", "it follows an empty slot");
        }
        const Site* site = timeline.findSite(record.site());
        if (site == nullptr) {
            fail("TL-RECORD", fmt::format("the dictionary has no site {}", numberOf(record.site())));
        } else if (!site->allows(owner) || (site->kind != record.kind() && site->kind != SiteKind::Any)) {
            fail("TL-RECORD", fmt::format("site \"{}\" does not allow this owner, or this kind of record", site->name));
        }
        if (record.timestamp < std::exchange(earliest, record.timestamp)) {
            fail("TL-TIME", "its timestamp is 0 or goes back. Write saved timestamps in the order they were taken");
        }
    }
    return count;
}

void Buffer::pairRecords(Timeline& timeline, std::uint32_t owner, std::uint32_t count) const
{
    // Keeps the display bands of all owners, one after the other, within 64 bits.
    const std::uint64_t longestNs = (std::uint64_t{1} << 62U) / m_ownerCount;
    const std::uint64_t origin = recordAt(owner, 0).timestamp;
    const auto first = std::ssize(timeline.events);
    std::unordered_map<SiteId, std::vector<Event>> open;
    for (std::uint32_t sequence = 0; sequence < count; ++sequence) {
        const Record record = recordAt(owner, sequence);
        if (record.timestamp - origin > longestNs) {
            rejectSlot("too_large", owner, sequence, "it lies too long after its owner's first");
        }
        const auto timeNs = static_cast<Nanoseconds>(record.timestamp - origin);
        const Event event{{timeNs, timeNs}, {sequence, record.payload, record.flags()}, {}, owner, record.site(),
                          record.kind()};
        if (record.type() == Record::Type::Begin) {
            open[event.site].push_back(event);
        } else if (record.type() != Record::Type::End) {
            timeline.events.push_back(event);
        } else if (std::vector<Event>& begun = open[event.site]; begun.empty()) {
            rejectSlot("TL-BALANCE", owner, sequence,
                       fmt::format("\"{}\" ends, and has not begun", timeline.siteOf(event).name));
        } else {
            Event& range = timeline.events.emplace_back(begun.back());
            range.time.endNs = timeNs;
            range.end = event.begin;
            begun.pop_back();
        }
    }
    for (const auto& [site, begun] : open) {
        if (!begun.empty()) {
            rejectSlot("TL-BALANCE", owner, begun.front().begin.sequence,
                       fmt::format("\"{}\" begins, and never ends", timeline.siteOf(begun.front()).name));
        }
    }
    std::stable_sort(timeline.events.begin() + first, timeline.events.end(), [](const Event& a, const Event& b) {
        return std::pair(a.time.startNs, a.site) < std::pair(b.time.startNs, b.site);
    });
}

Records Buffer::decodeInto(Timeline& timeline) const
{
    std::vector<std::uint32_t> counts;
    for (std::uint32_t owner = 0; owner < m_ownerCount; ++owner) {
        const Owner& declared = timeline.owners[owner];
        if (const std::optional<Owner> claim = claimOf(owner);
            !claim || claim->block != declared.block || claim->thread != declared.thread) {
            reject("TL-CLAIM", m_file,
                   fmt::format("Owner {} is declared as block {}, thread {}, but {} claimed it.", owner, declared.block,
                               declared.thread,
                               claim ? fmt::format("block {}, thread {}", claim->block, claim->thread) : "no thread"));
        }
        counts.push_back(checkRecords(timeline, owner));
    }
    Records records;
    for (std::uint32_t owner = 0; owner < m_ownerCount; ++owner) {
        if (counts[owner] == 0) {
            reject("TL-EMPTY", m_file, fmt::format("Owner {} wrote no record.", owner));
        }
        pairRecords(timeline, owner, counts[owner]);
        records.count += counts[owner];
        records.origins.push_back(recordAt(owner, 0).timestamp);
    }
    return records;
}

} // namespace assay::ppu
