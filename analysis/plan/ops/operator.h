// What Assay knows of an operator, from its catalogue or from a user's description, and a call of one.
#pragma once

#include "analysis/core/words.h"
#include "analysis/plan/layout/layout.h"
#include "analysis/plan/ops/attributes.h"

#include <memory>

namespace assay::plan {

/// Operators of one family check their arguments and shape their results alike.
enum class Family : std::uint8_t {
    Elementwise,
    Matmul,
    Linear,
    Reduce,
    Pick,  ///< one element along `dim`
    Along, ///< as many elements along `dim`
    TopK,
    LayerNorm,
    RmsNorm,
    Permute,
    Transpose,
    Unsqueeze,
    Squeeze,
    Reshape,
    Expand,
    Concat,
    Split,
    Unbind,
    Slice,
    Pad,
    Tile,
    Repeat,
    IndexSelect,
    Gather,
    Scatter,
    GatherNd,
    Embedding,
    IsIn,
    Attention,
    Rope,
    Einsum, ///< only as a step of a description
    Described,
};

/// The `get_expand_impl` that a case needs, because the plain local call would be wrong.
enum class Expand : std::uint8_t { None, ScaleBias, ScaleOperand, LocalShape, MaskRows, CausalOffset };
constexpr auto wordsOf(Expand /*tag*/)
{
    return wordList("", "scale_bias", "scale_operand", "local_shape", "mask_rows", "causal_offset");
}

/// Which Partial inputs an operator takes.
enum class PartialRule : std::uint8_t {
    Refuse,
    Pass,    ///< any, as it only moves data
    Addend,  ///< sums, on operands that are not broadcast
    Product, ///< the same, but no axis on both operands
};

/// The values that an input may hold.
enum class Domain : std::uint8_t { Real, Positive, Boolean, MostlyTrue, SmallInteger, Indices };

struct Parameter {
    std::string name;
    Domain domain = Domain::Real;
    bool isOptional = false;
    bool isDerived = false; ///< computed by the prelude
};

struct Operator;

struct Call {
    std::shared_ptr<const Operator> op;
    Attributes attributes; ///< those that were given
    std::vector<Shape> shapes;

    [[nodiscard]] std::string inputName(std::size_t input) const;
    [[nodiscard]] std::string outputName(std::size_t output) const;
    /// As given, or else its default. Null if it has neither.
    [[nodiscard]] const Attribute* attribute(std::string_view name) const;

    /// An attribute that is left out is the same as its default.
    [[nodiscard]] bool operator==(const Call& other) const;
};

/// Assigns the results of a call to names. The call's shapes are those of the full tensors.
struct Step {
    std::vector<std::string> results;
    std::vector<std::string> arguments;
    Call call;
};

/// Which label each dimension has, as the catalogue's pattern or a description spells it.
struct LabelRule {
    /// The words of each tensor. The last list serves for any further tensors. None if the family has code instead.
    std::vector<std::vector<std::string>> inputs;
    std::vector<std::vector<std::string>> outputs;
    std::vector<std::string> whole;
    std::map<std::string, Reduction> reduced;
};

struct Operator {
    std::string name;
    Family family = Family::Elementwise;
    std::vector<std::string> torchNames;
    std::vector<std::string> overloadOf; ///< torch names of which only some overloads mean this operator
    std::vector<std::string> primitives;

    std::vector<Parameter> inputs;
    bool isVariadic = false;
    std::vector<std::string> outputs; ///< a name that ends in `*` stands for any number of tensors
    std::vector<std::string> attributeNames;
    Attributes defaults;

    LabelRule labels;
    PartialRule partial = PartialRule::Refuse;
    Expand expand = Expand::None;    ///< the one that some of its cases need
    std::vector<std::string> cached; ///< what `cache_values` holds after the layouts

    std::vector<Shape> exampleShapes;
    Attributes exampleAttributes;

    // Only a description has these.
    std::vector<Shape> outputShapes;
    std::vector<Step> prelude;
    std::optional<std::vector<Step>> body;
    std::string json; ///< the description on one line
};

[[nodiscard]] std::vector<std::string> derivedInputs(const Operator& op);
[[nodiscard]] Call exampleCall(std::shared_ptr<const Operator> op);
/// With those attributes set, and those shapes if there are any. Refuses an attribute that the operator does not have.
[[nodiscard]] Result<Call> changed(Call call, const Attributes& attributes, std::vector<Shape> shapes);
/// Refuses the first attribute that the operator does not have.
[[nodiscard]] Result<> checkAttributeNames(const Operator& op, const Attributes& attributes);
/// "linear(x [4, 6], w [8, 6])".
[[nodiscard]] std::string callText(const Call& call);

} // namespace assay::plan
