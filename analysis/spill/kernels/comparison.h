// Two sets of kernels side by side, and the gates that a build can ask for.
#pragma once

#include "analysis/spill/kernels/kernel_set.h"

namespace assay::spill {

/// The pointers are into the two sets, and one of them is null for a kernel that only the other has.
struct KernelChange {
    enum class Kind : std::uint8_t { Worse, Added, Removed, Better, Changed, Same };
    friend constexpr auto wordsOf(Kind /*tag*/)
    {
        return wordList("worse", "added", "removed", "better", "changed", "same");
    }

    const Kernel* before = nullptr;
    const Kernel* after = nullptr;
    Kind kind = Kind::Same;
    std::optional<SpillAmounts> spills; ///< before and after
    Value regs;                         ///< these are after less before
    Value spillAmount;
    Value stack;
    Value occupancy;

    [[nodiscard]] const Kernel& kernel() const { return after != nullptr ? *after : *before; }
};

/// Kernels pair up by name and architecture, or by name alone if that leaves no choice. The worst come first.
[[nodiscard]] std::vector<KernelChange> compareKernels(const KernelSet& before, const KernelSet& after);

/// A sentence for each kernel that spills, or whose files cannot rule that out.
[[nodiscard]] std::vector<std::string> spillObjections(const KernelSet& set);
/// A sentence for each kernel that spills more than in the baseline, or has less occupancy.
[[nodiscard]] std::vector<std::string> baselineObjections(const KernelSet& baseline, const KernelSet& set);

} // namespace assay::spill
