// The files that a manifest or a collection declares: the kernel, its sources, binaries and workload, and the check of
// its results.
#pragma once

#include "analysis/ppu/evidence/examiner.h"

namespace assay::ppu {

struct Provenance {
    Descriptor kernel; ///< free of probes
    std::vector<Descriptor> sources;
    std::vector<Descriptor> binaries;
    std::vector<Descriptor> workloads;
};

/// `{path, identity}`. `evidence` binds it.
[[nodiscard]] Descriptor declaredFile(Examiner& examiner, const Field& declaration, Evidence& evidence);

/// Also sets the grade and the kernel's hash.
[[nodiscard]] Provenance provenanceIn(Examiner& examiner, const Field& object, std::string_view sourcesKey,
                                      std::string_view binariesKey, Evidence& evidence);

/// EV-CORRECT: it is accepted, and of this kernel, workload and device. A timeline's also names the kernel.
[[nodiscard]] Document correctnessOf(Examiner& examiner, const std::filesystem::path& file, const Evidence& evidence);

} // namespace assay::ppu
