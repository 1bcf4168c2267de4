// How many blocks of a kernel fit on one SM, and what stops there being more. Clusters and tensor memory are not
// modelled.
#pragma once

#include "analysis/core/figure.h"
#include "analysis/core/words.h"

namespace assay::spill {

inline constexpr std::int64_t kRegistersOfSm = 65536;
inline constexpr std::int64_t kMostRegisters = 255;
inline constexpr std::int64_t kMostThreads = 1024;
/// From sm_80 on, the system takes this much of each block's shared memory.
inline constexpr std::int64_t kReservedSmemBytes = 1024;

struct Architecture {
    std::int64_t sm = 0;
    std::int64_t warps = 0;
    std::int64_t blocks = 0;
    std::int64_t smemBytes = 0;
    std::int64_t barriers = 0; ///< 0 if they are no limit

    [[nodiscard]] std::string name() const { return "sm_" + std::to_string(sm); }
};

/// 90 for "sm_90" and "sm_90a".
[[nodiscard]] std::optional<std::int64_t> smNumberOf(std::string_view arch);
[[nodiscard]] const std::vector<Architecture>& architectures();
/// Fails with `unknown_arch`.
[[nodiscard]] Result<Architecture> findArchitecture(std::string_view arch);

struct BlockNeeds {
    std::int64_t regs = 0; ///< of a thread
    std::int64_t threads = 1;
    std::int64_t smemBytes = 0; ///< static and dynamic
    std::int64_t barriers = 0;
    std::optional<std::int64_t> smemConfigBytes; ///< replaces the architecture's
};

enum class Limiter : std::uint8_t { Barriers, Blocks, Registers, Smem, Warps };
constexpr auto wordsOf(Limiter /*tag*/)
{
    return wordList("barriers", "blocks", "registers", "smem", "warps");
}

struct Occupancy {
    std::int64_t blocks = 0; ///< 0 means that it cannot launch
    double percent = 0;
    std::vector<std::pair<Limiter, std::int64_t>> limits; ///< the blocks that each resource alone would allow

    /// Those that allow no more than `blocks`: "registers, warps".
    [[nodiscard]] std::string limiters(std::string_view separator = ", ") const;
};

[[nodiscard]] double toHundredths(double percent);
[[nodiscard]] Occupancy occupancyOf(const Architecture& architecture, const BlockNeeds& needs);
/// In one or two sentences, with what it would take to fit another block.
[[nodiscard]] std::string explainOccupancy(const Architecture& architecture, const BlockNeeds& needs);
/// Occupancy against registers, block size and shared memory, each with the other two held.
[[nodiscard]] std::array<Figure, 3> occupancyFigures(const Architecture& architecture, const BlockNeeds& needs);

} // namespace assay::spill
