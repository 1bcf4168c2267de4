// The labels of a call's dimensions. Dimensions with one label must be sharded alike, and that is all that the
// derivation knows of an operator.
#pragma once

#include "analysis/plan/ops/operator.h"

namespace assay::plan {

enum class Role : std::uint8_t {
    Free,    ///< reaches an output
    Whole,   ///< may not be sharded
    Reduced, ///< its axes make the outputs that lack it Partial
};

struct Label {
    std::string name;
    Role role = Role::Free;
    Reduction reduction = Reduction::Sum;
    /// For reshape: the size of the output dimension that it moves to, or 1 if there is none.
    std::optional<std::int64_t> movesToSize;
    bool needsExpand = false; ///< once it is sharded
};

using LabelId = std::size_t;
/// For each dimension. One of size 1 has no label: it cannot be sharded, and it broadcasts.
using TensorLabels = std::vector<std::optional<LabelId>>;

struct Labelling {
    std::vector<Label> labels;
    std::vector<TensorLabels> inputs;
    std::vector<TensorLabels> outputs;
    std::vector<Shape> outputShapes;

    /// Adds it if it is new.
    LabelId labelNamed(std::string_view name);
    /// A label that no other dimension has yet.
    LabelId newLabel(Role role = Role::Free);
};

/// Fails with L03 if the call is illegal on one device.
[[nodiscard]] Result<Labelling> labelsOf(const Call& call);

/// For the families whose labels depend on attributes or sizes. `labelling` has its output shapes and nothing else.
void labelByFamily(const Call& call, Labelling& labelling);

} // namespace assay::plan
