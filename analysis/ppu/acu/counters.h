// Counters as ACU samples them: in windows from the kernel's start, and always of the whole device. Packets are
// separate replays of the kernel, so they are never merged or called simultaneous.
#pragma once

#include "analysis/core/diagnostic.h"
#include "analysis/core/interval.h"

#include <array>

namespace assay::ppu {

enum class Validity : std::uint8_t { Valid, ActivityPositive, NoActivity, NoActivityCounter, UnknownSemantics };
inline constexpr auto kValidityWords =
    std::to_array<std::string_view>({"valid", "valid_activity_positive", "no_activity_hit_rate_not_interpretable",
                                     "unknown_no_activity_counter", "unknown_semantics"});

/// "no requests were made", for a chart.
[[nodiscard]] std::string_view meaningOf(Validity validity);

struct Sample {
    Interval window;
    double value = 0;
    Validity validity = Validity::Valid;

    /// Others never enter a mean, and are never drawn as 0.
    [[nodiscard]] bool isUsable() const { return validity <= Validity::ActivityPositive; }
};

struct MetricTraits {
    std::string_view group = "unclassified";
    std::string_view unit = "unknown";
    std::string_view scope = "unknown";

    [[nodiscard]] bool isKnown() const { return scope != "unknown"; }
};

[[nodiscard]] MetricTraits traitsOf(std::string_view metric);

/// Of the usable samples of a stream.
struct Usable {
    std::size_t count = 0; ///< the others mean nothing if this is 0
    Nanoseconds endNs = 0;
    Nanoseconds totalNs = 0;
    Nanoseconds shortestNs = kLatest;
    Nanoseconds longestNs = 0;
    double mean = 0; ///< weighted by time
    double least = 0;
    double greatest = 0;
};

/// One metric in one packet.
struct Stream {
    std::size_t packet = 0;
    std::string metric;
    std::vector<Sample> samples; ///< in the order of the report
    MetricTraits traits;
    Usable usable;

    /// "packet_0:NAME".
    [[nodiscard]] std::string key() const;
    [[nodiscard]] std::optional<double> mean() const
    {
        return usable.count > 0 ? std::optional(usable.mean) : std::nullopt;
    }
    [[nodiscard]] std::vector<Sample> samplesByTime() const;
};

inline constexpr std::array kPacketHeaderFields{1U, 2U, 4U, 5U};
using PacketHeader = std::array<std::optional<std::uint64_t>, kPacketHeaderFields.size()>;

struct Counters {
    std::vector<PacketHeader> packets;
    std::vector<Stream> streams; ///< in the order of the report

    /// By packet and name.
    [[nodiscard]] std::vector<const Stream*> sorted() const;
    /// Null if there is none.
    [[nodiscard]] const Stream* find(std::string_view key) const;
};

/// Gives each stream its traits and summary, and each sample its validity. ACU-DUPLICATE.
void interpret(Counters& counters, const std::filesystem::path& file);

/// The packets of a `.acurep` file, interpreted. ACU-REPORT.
[[nodiscard]] Counters readReport(std::string_view bytes, const std::filesystem::path& file);

} // namespace assay::ppu
