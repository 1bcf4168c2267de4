// Extraction: an ACU report, its raw CSV and their collection become checked counters.
#pragma once

#include "analysis/ppu/acu/sheets.h"
#include "analysis/ppu/evidence/provenance.h"

namespace assay::ppu {

inline constexpr std::size_t kFewestSamples = 10;

struct Extraction final : EvidenceOf<Kind::Extraction> {
    [[nodiscard]] Json body(const std::filesystem::path& folder) const override;
    [[nodiscard]] std::vector<SideOutput> sideOutputs() const override;

    Descriptor report;
    Descriptor rawCsv;
    Descriptor collection;
    Descriptor producer;
    std::optional<Descriptor> correctness;
    Provenance provenance;

    AcuLaunch launch;
    Counters counters;
    std::optional<std::vector<std::string>> requested;
    std::vector<std::string> missing;         ///< of those
    std::vector<std::string> uninterpretable; ///< present, and with no usable sample
    std::vector<Nanoseconds> intervalsNs;     ///< the distinct usable ones, sorted
};

struct AcuFiles {
    std::filesystem::path report;
    std::filesystem::path rawCsv;
    std::filesystem::path collection;
};

/// Fills in what a collection declares, and returns the report that it names.
std::filesystem::path readCollection(Examiner& examiner, const Document& collection, Extraction& extraction);

[[nodiscard]] std::shared_ptr<Extraction> extract(Examiner& examiner, const AcuFiles& files);

/// How many samples have each validity.
[[nodiscard]] Json validityCounts(std::span<const Stream> streams);

} // namespace assay::ppu
