// What was repaired, set aside or found odd in a trace. Each kind has a stable code, a count and a first place.
#pragma once

#include "analysis/core/column.h"
#include "analysis/core/diagnostic.h"

#include <array>

namespace assay::trace {

enum class Notice : std::uint8_t {
    // Repairs: the outcome is "recovered".
    InvalidUtf8,
    ControlChar,
    BadEscape,
    UnescapedQuote,
    Nonfinite,
    MissingValue,
    StrayComma,
    BadEvent,
    Truncated,
    TrailingData,
    BadTime,
    NegativeDuration,
    ZeroTimestamp,
    Unmatched,
    DataLoss,
    OwnerLocal,
    // Advisories: they never change the outcome.
    Overlap,
    SuspectDuration,
    ZeroDuration,
    GraphLaunch,
    Unlinked,
    EarlyKernel,
    MultiDevice,
    NoGpu,
    GraphOpaque,
    // Remarks on events that were read well but play no part in something.
    Straddling,
    NotDrawn,
};

[[nodiscard]] std::string_view codeOf(Notice notice);

class NoticeLog {
public:
    static constexpr std::uint64_t kNoOffset = std::numeric_limits<std::uint64_t>::max();

    void add(Notice notice, SliceId event, std::uint64_t byteOffset = kNoOffset, std::uint64_t count = 1);

    [[nodiscard]] std::uint64_t count(Notice notice) const { return m_tallies[static_cast<std::size_t>(notice)].count; }
    /// Whether events were lost.
    [[nodiscard]] bool hasLoss() const
    {
        return count(Notice::Truncated) + count(Notice::BadEvent) + count(Notice::DataLoss) > 0;
    }
    /// One for each kind that occurred, in the order of the enum.
    [[nodiscard]] std::vector<Diagnostic> diagnostics(const std::filesystem::path& file) const;

    static void storedFields(auto& self, auto& archive) { archive(self.m_tallies, self.m_listed); }

private:
    struct Tally {
        std::uint64_t count = 0;
        std::uint64_t firstOffset = kNoOffset;
        SliceId firstEvent = SliceId::None;
        std::uint32_t listed = 0;
    };
    struct Listed {
        std::uint32_t notice;
        SliceId event;
    };

    std::array<Tally, static_cast<std::size_t>(Notice::NotDrawn) + 1> m_tallies{};
    Column<Listed> m_listed;
};

} // namespace assay::trace
