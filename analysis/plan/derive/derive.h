// From the layouts of a call's inputs to those of its outputs, or to the first reason why there are none.
#pragma once

#include "analysis/plan/derive/labels.h"

namespace assay::plan {

/// L01 to L08, in the order in which they are checked.
enum class RefusalId : std::uint8_t {
    BadLayout,
    Uneven,
    BadArgument,
    PartialInput,
    ShardedDim,
    Mismatch,
    AxisConflict,
    ReshapeSplit,
};

/// "L05".
[[nodiscard]] std::string ruleOf(RefusalId id);
/// "sharded_dim".
[[nodiscard]] std::string_view nameOf(RefusalId id);

/// A dimension of an input, or the input as a whole.
struct Spot {
    std::size_t input = 0;
    std::optional<std::size_t> dimension;

    friend bool operator==(const Spot&, const Spot&) = default;
};

struct Refusal {
    RefusalId id = RefusalId::BadLayout;
    std::optional<Spot> spot;
    std::optional<Spot> rival; ///< what `spot` disagrees with
    Axis axis = 0;             ///< the one that they both use
    std::string message;
};

struct Derived {
    std::vector<Layout> outputs;
    Expand expand = Expand::None;
};

using Derivation = tl::expected<Derived, Refusal>;

/// Labels a call once, for any number of input layouts. The call and the mesh must outlive it.
class Deriver {
public:
    Deriver(const Call& call, const Mesh& mesh);

    /// `inputs` has a layout for each of the call's shapes.
    [[nodiscard]] Derivation derive(std::span<const Layout> inputs) const;
    /// Quicker, as the refusal has no message. The layouts must not use an axis of size 1.
    [[nodiscard]] std::optional<Refusal> refuse(std::span<const Layout> inputs) const;

    [[nodiscard]] const Result<Labelling>& labelling() const { return m_labelling; }

private:
    using Inputs = std::span<const Layout>;

    [[nodiscard]] std::optional<Refusal> checkLayouts(Inputs inputs) const;
    [[nodiscard]] std::optional<Refusal> checkPartials(Inputs inputs) const;
    [[nodiscard]] std::optional<Refusal> checkLabels(Inputs inputs) const;
    [[nodiscard]] std::optional<Refusal> checkAxes(Inputs inputs) const;
    [[nodiscard]] Derived outputsOf(Inputs inputs) const;
    [[nodiscard]] std::string explain(const Refusal& refusal, Inputs inputs) const;
    [[nodiscard]] std::string explainPartial(const Refusal& refusal, const Spot& spot, Inputs inputs) const;

    struct Labelled {
        std::size_t input = 0;
        std::size_t dimension = 0;
        LabelId label = 0;
        std::size_t first = 0; ///< where in m_dimensions its label first occurs

        [[nodiscard]] Spot spot() const { return {input, dimension}; }
        [[nodiscard]] const Axes& axesIn(Inputs inputs) const { return inputs[input].map[dimension]; }
    };

    const Call& m_call;
    const Mesh& m_mesh;
    Result<Labelling> m_labelling;
    std::vector<Labelled> m_dimensions;
};

[[nodiscard]] Derivation derive(const Call& call, const Mesh& mesh, std::span<const Layout> inputs);

} // namespace assay::plan
