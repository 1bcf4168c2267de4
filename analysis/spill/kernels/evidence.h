// All that the files say of one kernel, and the figures that follow from it.
#pragma once

#include "analysis/spill/occupancy.h"
#include "analysis/spill/read/capture.h"

namespace assay::spill {

/// The launches of one kernel in one export.
struct Profile {
    PerKey<Value> medians;
    PerKey<bool> isMentioned;
    ModelsSeen models;
    std::size_t launchCount = 0;
    std::size_t withoutModel = 0;
    std::size_t spilling = 0; ///< launches that spill, which a median can hide
    std::vector<std::int64_t> sms;

    [[nodiscard]] bool has(Key key) const
    {
        return key == Key::Model ? withoutModel < launchCount : medians[key].has_value();
    }
};

[[nodiscard]] Profile profileOf(std::span<const Launch* const> launches);

/// Where a record is.
struct Origin {
    Role role = Role::Ncu;
    std::filesystem::path file;
    std::uint64_t line = 0;
};

struct Evidence {
    std::optional<Profile> profile;
    std::optional<LoggedFunction> logged;
    bool logHasSpills = false; ///< in any of its functions
    std::optional<DumpedFunction> dumped;
    std::optional<SassFunction> sass;
    std::string arch;
    LaunchShape shape; ///< serves where there is no profile
    std::vector<Origin> origins;

    [[nodiscard]] Value metric(Key key) const { return profile ? profile->medians[key] : Value(); }
    /// Null if no file plays that role.
    [[nodiscard]] const Origin* origin(Role role) const;
};

/// Nsight Compute reports at least 16 registers, whatever the compiler used.
[[nodiscard]] bool areOfOneBinary(Value profiledRegs, Value compiledRegs);

/// K005. `ArrayDominant` covers all use of local memory that is not spilling.
enum class LocalClass : std::uint8_t {
    None,
    SpillDominant,
    ArrayDominant,
    Mixed,
    SharedSpill,
    Unattributed,
    Inconsistent,
    Unknown,
};
constexpr auto wordsOf(LocalClass /*tag*/)
{
    return wordList("none", "spill_dominant", "array_dominant", "mixed", "shared_spill", "unattributed", "inconsistent",
                    "unknown");
}

enum class Confidence : std::uint8_t { Low, Medium, High };
constexpr auto wordsOf(Confidence /*tag*/)
{
    return wordList("low", "medium", "high");
}

struct LocalUse {
    LocalClass kind = LocalClass::Unknown;
    Confidence confidence = Confidence::Low;
    std::string reason;
};

struct Measures {
    Value regs;
    Value threads;
    Value smem;             ///< static and dynamic bytes of a block
    Value stack;            ///< bytes of a thread
    Value spillRequests;    ///< P: instructions run that spill to local memory
    Value sharedRequests;   ///< the same, to shared memory
    Value localRequests;    ///< L: local loads and stores run
    Value spillBytes;       ///< B: the compiler's spill stores and loads
    Value sassBytes;        ///< of all local loads and stores in the code
    Value occupancyPercent; ///< the measured one, or else the model's
    std::optional<BlockNeeds> needs;
    std::optional<Occupancy> modelled;
    LocalUse local;

    /// To local and to shared memory.
    [[nodiscard]] Value allSpillRequests() const { return plus(spillRequests, sharedRequests.value_or(0)); }
};

[[nodiscard]] Measures measure(const Evidence& evidence);

/// S, which is only comparable among kernels that have it in one unit.
struct SpillAmounts {
    enum class Source : std::uint8_t { Requests, Bytes };
    friend constexpr auto wordsOf(Source /*tag*/) { return wordList("requests", "bytes"); }

    Source source = Source::Bytes;
    std::vector<double> amounts;
};

/// From the counters if all have them, or else from the logs if all have those.
[[nodiscard]] std::optional<SpillAmounts> spillAmountsOf(std::span<const Measures* const> kernels);

} // namespace assay::spill
