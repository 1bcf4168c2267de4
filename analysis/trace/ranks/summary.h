// All that the analysis of a cluster needs of one file. It grows with the collectives, not with the events, and can be
// sent to another process.
#pragma once

#include "analysis/trace/gpu/collective_calls.h"

namespace assay::trace::ranks {

/// How sure it is that a rank's list of collectives is whole.
enum class Damage : std::uint8_t {
    None,
    Cut,   ///< the last may be missing
    Holes, ///< any may be missing
};

/// Shares of the time that one slot of a profile spans, in 65535ths.
struct Shares {
    std::uint16_t compute = 0;
    std::uint16_t exposedComm = 0;
    std::uint16_t busy = 0;
};

inline constexpr std::size_t kProfileSlots = 512;

struct RecordedCall {
    Interval span; ///< in the trace's own time
    CollectiveCall call;
};

struct RankFacts {
    std::optional<std::int64_t> rank;
    std::optional<std::int64_t> worldSize;
    Nanoseconds baseTimeNs = 0;
    std::size_t describedGpuCount = 0;
    /// Which of the file's devices this is, if each is taken for a rank.
    std::optional<std::size_t> device;
    Damage damage = Damage::None;
    Breakdown time;
    Interval window = Interval::nothing(); ///< of all its GPU work, in the trace's own time
};

struct RankSummary {
    RankFacts facts;
    std::string host;
    CollectiveSignatures signatures;
    Column<RecordedCall> calls; ///< in time order
    Column<Shares> profile;     ///< equal slots across the window; empty without GPU work
};

struct FileSummary {
    std::filesystem::path file;
    std::string identity; ///< when it was read
    std::uint64_t bytes = 0;
    /// One; or one for each device, where a file that names no rank has collectives on several; or none, if the file
    /// was refused.
    std::vector<RankSummary> ranks;
    std::vector<Diagnostic> problems; ///< the refusal, or the repairs
};

[[nodiscard]] FileSummary summarise(const TraceAnalysis& analysis);
/// Those that each count as a rank. None if the trace is one rank.
[[nodiscard]] std::vector<std::size_t> devicesAsRanks(const TraceAnalysis& analysis);
[[nodiscard]] FileSummary summaryOfRefusal(const std::filesystem::path& file, const Diagnostic& refusal);

/// The device whose time stands for the rank's: its own, or else the one with most communication. Null if it has none.
[[nodiscard]] const Device* deviceOf(const TraceAnalysis& analysis, const RankFacts& facts);

// For another process of the same build, on the same kind of machine.
[[nodiscard]] std::string pack(const FileSummary& summary);
[[nodiscard]] FileSummary unpack(std::string_view bytes);

} // namespace assay::trace::ranks
