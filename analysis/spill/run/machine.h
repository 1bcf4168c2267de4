// What a run finds out about the machine and its tools, to record as the study's environment.
#pragma once

#include "analysis/spill/run/plan.h"

namespace assay::spill {

struct Machine {
    bool hasGpu = false;
    Settings environment; ///< by the keys of a study's
    std::vector<Diagnostic> remarks;
};

/// Those that the plan's steps call for, and whose programs are here.
[[nodiscard]] std::vector<Probe> probesFor(const RunPlan& plan);
/// A probe that fails leaves its keys out.
[[nodiscard]] Machine ask(std::span<const Probe> probes, const Progress& progress);
/// That of the GPU, from nvidia-smi; empty without one.
[[nodiscard]] std::string archOfThisMachine();

} // namespace assay::spill
