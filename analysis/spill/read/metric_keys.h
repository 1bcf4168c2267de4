// The Nsight Compute metrics that spill studies use, under short keys that outlast their renamings.
#pragma once

#include "analysis/core/words.h"

#include <cstdint>
#include <string>

namespace assay::spill {

enum class Key : std::uint8_t {
    Model,
    Regs,
    DurationNs,
    Block,
    SmemStatic,
    SmemDynamic,
    SmemConfig,
    Cluster,
    OccTheory,
    OccAchieved,
    LocalLd,
    LocalSt,
    SpillInst,
    SpillReq,
    SpillPct, ///< 0 or 100 from ncu 2025.4 on: it is shown, and never computed with
    SpillShared,
};
constexpr auto wordsOf(Key /*tag*/)
{
    return wordList("model", "regs", "duration_ns", "block", "smem_static", "smem_dynamic", "smem_config", "cluster",
                    "occ_theory", "occ_achieved", "local_ld", "local_st", "spill_inst", "spill_req", "spill_pct",
                    "spill_shared");
}

template <typename T>
struct PerKey {
    std::array<T, kWords<Key>.size()> all{};

    T& operator[](Key key) { return all[static_cast<std::size_t>(key)]; }
    const T& operator[](Key key) const { return all[static_cast<std::size_t>(key)]; }
};

enum class Model : std::uint8_t { Simt, Tile };
constexpr auto wordsOf(Model /*tag*/)
{
    return wordList("SIMT", "Tile");
}

enum class Quantity : std::uint8_t { Word, Count, Number, Time, Bytes };

inline constexpr int kHighestTier = 2;

struct KeyInfo {
    Quantity quantity = Quantity::Number;
    std::optional<int> tier;                 ///< the lowest capability tier that needs it
    std::array<std::string_view, 2> metrics; ///< the first that has a value counts
    std::string_view label;                  ///< on the details page
};

[[nodiscard]] const KeyInfo& infoOf(Key key);

struct KeyMatch {
    Key key = Key::Model;
    std::uint8_t rank = 0; ///< among the key's metrics
};

/// For a metric's name, its label, or "label (name)", in any case.
[[nodiscard]] std::optional<KeyMatch> findKey(std::string_view name);
/// The first metric of each key up to that tier, joined by commas.
[[nodiscard]] std::string metricsUpTo(int tier);

} // namespace assay::spill
