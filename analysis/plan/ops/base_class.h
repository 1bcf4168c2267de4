// Which of HyperParallel's classes an operator builds on, and how much must be written for it.
#pragma once

#include "analysis/plan/ops/operator.h"

namespace assay::plan {

inline constexpr std::string_view kRootClass = "DistributedOp";

enum class Path : std::uint8_t {
    Yaml,    ///< only a registration
    Inherit, ///< a subclass of a specialised class
    New,     ///< a subclass of DistributedOp
};

[[nodiscard]] std::string_view nameOf(Path path);

struct BaseClass {
    Path path = Path::New;
    std::string_view name = kRootClass;
};

/// `needsRouting`: both platforms are in scope, and their keyword-only parameters differ.
[[nodiscard]] BaseClass baseClassOf(const Operator& op, bool needsRouting = false);
[[nodiscard]] bool isElementwise(const Operator& op);

} // namespace assay::plan
