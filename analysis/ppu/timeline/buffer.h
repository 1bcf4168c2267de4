// The recorder's buffer, ABI 1.0: a header, a fixed number of slots for each owner, then each owner's claim.
#pragma once

#include "analysis/core/progress.h"
#include "analysis/ppu/timeline/timeline.h"

namespace assay::ppu {

inline constexpr std::string_view kBufferMagic{"PPUTL1\0\0", 8};

struct Launch {
    Extent grid;
    Extent block;
    std::uint64_t id = 0;
    std::uint64_t recordsPerOwner = 0;
};

/// What is known of the records besides their events.
struct Records {
    std::uint64_t count = 0;
    std::vector<std::uint64_t> origins; ///< each owner's first timestamp
};

class Buffer {
public:
    /// Checks the header and the size. The bytes must outlive it.
    Buffer(std::string_view bytes, std::filesystem::path file);

    [[nodiscard]] const Launch& launch() const { return m_launch; }
    [[nodiscard]] std::uint32_t ownerCount() const { return m_ownerCount; }
    /// The block and thread that claimed it; nothing if none did.
    [[nodiscard]] std::optional<Owner> claimOf(std::uint32_t owner) const;

    /// Checks every claim and record against the owners and sites of `timeline`, and gives it its events.
    Records decodeInto(Timeline& timeline) const;

private:
    struct Record;

    [[nodiscard]] Record recordAt(std::uint32_t owner, std::uint32_t sequence) const;
    /// How many it has.
    [[nodiscard]] std::uint32_t checkRecords(const Timeline& timeline, std::uint32_t owner) const;
    void pairRecords(Timeline& timeline, std::uint32_t owner, std::uint32_t count) const;
    [[noreturn]] void rejectSlot(std::string_view rule, std::uint32_t owner, std::uint32_t sequence,
                                 std::string_view complaint) const;

    std::string_view m_bytes;
    std::filesystem::path m_file;
    Launch m_launch;
    std::uint32_t m_ownerCount = 0;
};

} // namespace assay::ppu
