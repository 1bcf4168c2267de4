// How far one value of a kernel is from a measured bound.
#pragma once

#include "analysis/ppu/acu/extraction.h"
#include "analysis/ppu/bounds/calibration.h"

namespace assay::ppu {

/// A value of an extraction that a bound can apply to.
struct Reading {
    std::string pointer;
    std::string name;
    BoundKind kind = BoundKind::Compute;
    std::string_view unit;
    double value = 0;
};

[[nodiscard]] std::vector<Reading> readingsOf(const Extraction& extraction);

struct Envelope final : EvidenceOf<Kind::Envelope> {
    [[nodiscard]] Json body(const std::filesystem::path& folder) const override;
    [[nodiscard]] double headroomPercent() const;

    std::shared_ptr<const Extraction> current;
    Descriptor calibration;
    Reading reading;
    Bound limit;
};

struct EnvelopeRequest {
    std::filesystem::path current;
    std::filesystem::path calibration;
    BoundKind kind = BoundKind::Compute;
    std::string pointer;
    std::string boundName;
};

[[nodiscard]] std::shared_ptr<Envelope> envelop(Examiner& examiner, const EnvelopeRequest& request);

} // namespace assay::ppu
