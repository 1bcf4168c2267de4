// Closure: how much of each parent range its components account for. Overlaps count once, and what stays uncovered is
// given no cause.
#pragma once

#include "analysis/ppu/critical_path/plan.h"
#include "analysis/ppu/timeline/receipt.h"

namespace assay::ppu {

using ReceiptPtr = std::shared_ptr<const Receipt>;

struct ComponentTime {
    std::size_t component = 0; ///< of the plan
    Nanoseconds totalNs = 0;
    std::size_t count = 0;
};

/// One parent range of one owner.
struct Instance {
    std::size_t capture = 0;
    std::uint32_t owner = 0;
    std::size_t occurrence = 0;
    std::size_t event = 0; ///< the parent's, in its timeline
    Nanoseconds parentNs = 0;
    Nanoseconds sumNs = 0;
    Nanoseconds unionNs = 0;
    std::vector<ComponentTime> components; ///< those that occur, in the plan's order

    [[nodiscard]] Nanoseconds overlapNs() const { return sumNs - unionNs; }
    [[nodiscard]] Nanoseconds uncoveredNs() const { return parentNs - unionNs; }
    [[nodiscard]] double unionFraction() const { return static_cast<double>(unionNs) / static_cast<double>(parentNs); }
};

struct OwnerSpread {
    std::vector<double> mediansNs; ///< of each owner's parents
    std::uint32_t slowest = 0;
    double spreadNs = 0;
    double relativeSpread = 0;
};

struct CriticalPath final : EvidenceOf<Kind::CriticalPath> {
    [[nodiscard]] Json body(const std::filesystem::path& folder) const override;
    void completePayload(Json& payload) const override;

    [[nodiscard]] std::span<const Instance> instancesOf(std::size_t capture) const;
    [[nodiscard]] std::span<const Instance> instancesOf(std::size_t capture, std::uint32_t owner) const;
    [[nodiscard]] const Owner& slowestOwnerOf(std::size_t capture) const;
    /// Whether one block and thread is the slowest in all captures; unknown for one capture.
    [[nodiscard]] std::optional<bool> isSlowestOwnerStable() const;
    /// Unknown if the plan sets no threshold.
    [[nodiscard]] std::optional<bool> hasMaterialSpread() const;
    /// For each component, over the instances that hold it.
    [[nodiscard]] std::vector<Stats> componentStatistics() const;

    Descriptor planFile;
    Plan plan;
    std::vector<ReceiptPtr> captures; ///< by the hashes of their receipts
    std::vector<Instance> instances;  ///< by capture, owner and time
    std::vector<OwnerSpread> spreads; ///< by capture
};

/// For a plan that need not be saved yet.
[[nodiscard]] std::shared_ptr<CriticalPath> closeOver(Plan plan, const Descriptor& planFile,
                                                      std::vector<ReceiptPtr> captures);

[[nodiscard]] std::shared_ptr<CriticalPath> criticalPath(Examiner& examiner, const std::filesystem::path& plan,
                                                         std::span<const std::filesystem::path> receipts);

} // namespace assay::ppu
