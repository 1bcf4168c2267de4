// Where the derivation meets the simulator: one sharding case with its verdict, and all legal cases of a call.
#pragma once

#include "analysis/core/table.h"
#include "analysis/plan/derive/derive.h"
#include "analysis/plan/simulate/simulate.h"

namespace assay::plan {

inline constexpr std::int64_t kMostCandidates = 1'000'000;

struct Case {
    Claim claim;
    Proof verdict;
};

/// What the rules and the simulator say of some input layouts.
struct Assessment {
    Derivation derivation;
    /// Of the user's claim if there is one, or else of the derivation's. Absent if there is neither.
    std::optional<Case> tried;
};

/// Outputs that come from elsewhere, such as the user's own `infer_layout`.
struct OwnClaim {
    std::vector<Layout> outputs;
    Expand expand = Expand::None;
};

[[nodiscard]] Result<Assessment> assess(const Call& call, const Mesh& mesh, const std::vector<Layout>& inputs,
                                        const std::optional<OwnClaim>& own = {}, const Progress& progress = {});

/// Whether one of `claims` has the same inputs, on a mesh of the same shape.
[[nodiscard]] bool hasCase(std::span<const Claim> claims, const Claim& claim);

struct Enumeration {
    std::int64_t candidateCount = 0;
    std::map<RefusalId, std::int64_t> refused;
    std::vector<Case> legal;
};

/// Tries Replicate and every Shard for each input on each mesh axis, in lexicographic order.
[[nodiscard]] Result<Enumeration> enumerate(const Call& call, const Mesh& mesh, const Progress& progress = {});

/// "5 of 27 candidates are legal; refused: 19 by L05 sharded_dim."
[[nodiscard]] std::string summaryOf(const Enumeration& enumeration);
/// "proved", "proved (scale_bias)" or "not_simulated (too_large)".
[[nodiscard]] std::string verdictText(const Case& tried);
/// A row for each case, with the placements of each tensor.
[[nodiscard]] Table tableOf(const Call& call, std::vector<Case> cases);

} // namespace assay::plan
