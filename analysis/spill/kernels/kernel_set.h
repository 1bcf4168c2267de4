// The kernels of some files, with the compiler's and the profiler's records of each joined by name and architecture.
#pragma once

#include "analysis/spill/kernels/evidence.h"

namespace assay::spill {

/// For occupancy, where no file says how a kernel is launched.
inline constexpr double kAssumedThreads = 256;

struct ReadOptions {
    std::optional<Decimal> decimal;
    std::string arch; ///< these three serve where the files do not say
    Value threads;
    Value dynamicSmem;
};

/// Launches that differ in registers or block size are kernels of their own, as those of an autotuner are.
struct Kernel {
    std::string symbol; ///< as its first file has it
    std::string name;   ///< demangled
    bool isDeviceFunction = false;
    bool hasAssumedThreads = false;
    Evidence evidence;
    Measures measures;
    std::shared_ptr<const NcuExport> ncu;
    std::vector<const Launch*> launches; ///< in `ncu`

    /// Nothing if its files cannot tell.
    [[nodiscard]] std::optional<bool> spills() const;
};

struct KernelSet {
    std::vector<std::filesystem::path> files;
    std::vector<Kernel> kernels;
    std::vector<BenchResult> bench;
    std::string collectedBy;
    std::vector<Diagnostic> problems;
};

using KernelSetPtr = std::shared_ptr<const KernelSet>;

[[nodiscard]] KernelSet joinCaptures(std::span<const ToolFile> captures, const ReadOptions& options = {});
/// A folder stands for the cubins below it.
[[nodiscard]] Result<KernelSetPtr> readKernels(const std::vector<std::filesystem::path>& paths,
                                               const ReadOptions& options = {}, const Progress& progress = {});

} // namespace assay::spill
