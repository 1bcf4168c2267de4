// Decoding: a buffer, its manifest and its event dictionary become a timeline, and the receipt that binds them.
#pragma once

#include "analysis/ppu/evidence/provenance.h"
#include "analysis/ppu/timeline/buffer.h"

namespace assay::ppu {

enum class CaptureMode : std::uint8_t { Coarse, Fine };
inline constexpr auto kCaptureModeWords = std::to_array<std::string_view>({"coarse", "fine"});

/// The one owner, and the part of it, that a merge looks at.
struct Analysis {
    std::uint32_t owner = 0;
    std::optional<SiteId> window;
    std::vector<SiteId> sites; ///< sorted

    [[nodiscard]] bool covers(const Event& event) const
    {
        return event.kind == SiteKind::Range && std::ranges::binary_search(sites, event.site);
    }
};

struct InstrumentedLaunch {
    std::uint64_t cuCount = 0;
    std::uint64_t blocksPerCu = 0;
    Descriptor evidence;
};

struct BlockCoverage {
    bool hasAllBlocks = false;
    std::optional<SiteId> site;
    std::optional<InstrumentedLaunch> launch;
};

struct Receipt final : EvidenceOf<Kind::Receipt> {
    [[nodiscard]] Json body(const std::filesystem::path& folder) const override;
    void completePayload(Json& payload) const override;
    [[nodiscard]] std::vector<SideOutput> sideOutputs() const override;
    /// As the Perfetto file and a joint summary give it.
    [[nodiscard]] Json displayedCoverage() const;

    Document manifest;
    Document dictionary;
    Document correctness;
    Descriptor raw;
    std::optional<Descriptor> timerSanity;
    Provenance provenance;

    CaptureMode mode = CaptureMode::Coarse;
    Launch launch;
    double durationNs = 0; ///< of the whole kernel, from device events
    std::optional<Analysis> analysis;
    BlockCoverage coverage;
    Records records;
    Timeline timeline;
};

struct TimelineFiles {
    std::filesystem::path raw;
    std::filesystem::path manifest;
    std::filesystem::path dictionary;
};

[[nodiscard]] std::shared_ptr<Receipt> decode(Examiner& examiner, const TimelineFiles& files);

} // namespace assay::ppu
