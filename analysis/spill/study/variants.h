// What each variant's files and timings show: K001, K004, K005 and the state of its timings.
#pragma once

#include "analysis/spill/study/statistics.h"
#include "analysis/spill/study/study.h"

namespace assay::spill {

/// K001: whether the backend that was asked for is the one that ran.
enum class Provenance : std::uint8_t {
    Verified,
    Static,
    Audited,
    Unaudited,
    Unknown,
    Mixed,
    Fallback,
    Conflict,
    BinaryMismatch,
    Failed,
};
constexpr auto wordsOf(Provenance /*tag*/)
{
    return wordList("verified", "static", "audited", "unaudited", "unknown", "mixed", "fallback", "conflict",
                    "binary_mismatch", "failed");
}

/// K004.
enum class Numerics : std::uint8_t { Unrecorded, Unchecked, Fail, FtzMismatch, Pass };
constexpr auto wordsOf(Numerics /*tag*/)
{
    return wordList("unrecorded", "unchecked", "fail", "ftz_mismatch", "pass");
}

enum class TimingState : std::uint8_t { Untimed, TooFew, NoWarmup, Unchecked, Noisy, Drift, Ok };
constexpr auto wordsOf(TimingState /*tag*/)
{
    return wordList("untimed", "too_few", "no_warmup", "unchecked", "noisy", "drift", "ok");
}

/// K009, for a variant.
enum class HardwareNote : std::uint8_t { HardwareMismatch, TileUnsupported };
constexpr auto wordsOf(HardwareNote /*tag*/)
{
    return wordList("hardware_mismatch", "tile_unsupported");
}

template <typename Enum>
struct Reasoned {
    Enum verdict{};
    std::string reason;
};

struct Device {
    std::string name;
    Value smCount;
};

struct VariantResult {
    Evidence evidence;
    Measures measures;
    ModelsSeen cache;
    Device device;                      ///< as its export says
    std::optional<Diagnostic> ncuError; ///< why its export could not be read
    bool hasFailedToCompile = false;
    std::vector<Diagnostic> remarks; ///< on its files

    Reasoned<Provenance> provenance{Provenance::Unknown};
    std::optional<Backend> backendUsed;
    Reasoned<Numerics> numerics;
    Reasoned<TimingState> timing;
    std::optional<Samples> samples;
    std::vector<Reasoned<HardwareNote>> hardwareNotes;

    /// The rest stay visible and feed no conclusion.
    [[nodiscard]] bool isAdmitted() const { return provenance.verdict <= Provenance::Audited; }
    [[nodiscard]] std::optional<LocalClass> localClass() const
    {
        return isAdmitted() ? std::optional(measures.local.kind) : std::nullopt;
    }
    /// Null unless its timings may be compared.
    [[nodiscard]] const Samples* goodSamples() const
    {
        return samples && timing.verdict == TimingState::Ok ? &*samples : nullptr;
    }
};

/// Reads each file once, on all cores, and fills all of each result up to its `remarks`. A file that cannot be read
/// only leaves its values missing.
[[nodiscard]] Result<std::vector<VariantResult>> gatherEvidence(const Study& study, const Progress& progress);

/// Fills the rest.
void judgeVariants(const Study& study, std::span<VariantResult> results);

/// Compares the numbers of two versions in turn. False if `version` has none.
[[nodiscard]] bool isOlder(std::string_view version, std::string_view than);

} // namespace assay::spill
